package jobs

import (
	"review/cache"
	"review/jobs/evidence"
)

// A finding may speak of a declaration that its item was not shown with. The
// verifier reads that too, or it would have to take the finding for a guess.
// An edit there may settle the finding, so it reopens the item.

// namedBytes bounds what such declarations add to one request.
const namedBytes = 6 << 10

func (r *run) named(it *item, found placed) []evidence.Excerpt {
	if !it.onBehaviour {
		return nil
	}
	return r.source.Named(it.Excerpt, found.Message+" "+found.Fix)
}

// namedDigest leaves line numbers out, like an item's. It is zero if nothing is named.
func (r *run) namedDigest(it *item, findings []placed) (digest cache.Key) {
	for _, found := range findings {
		for _, excerpt := range r.named(it, found) {
			digest = cache.KeyOf(string(digest[:]), excerpt.Render("context", false))
		}
	}
	return digest
}
