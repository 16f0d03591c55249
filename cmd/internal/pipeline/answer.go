package pipeline

import (
	"context"

	"review/cache"
	"review/cmd/internal/settings"
	"review/gitsrc"
	"review/jobs/provider"
)

// Answer keeps the calling agent's answer to an open ask, for the next review
// of the repository at dir.
func Answer(ctx context.Context, dir, id, text string) error {
	cacheDir, err := settings.CacheDir()
	if err != nil {
		repo, err := gitsrc.Open(ctx, dir)
		if err != nil {
			return err
		}
		defer repo.Close()
		cacheDir = CacheDir(repo)
	}
	return provider.Answer(cache.Open(cacheDir).Answers, id, text)
}
