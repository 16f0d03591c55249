package workspace

import (
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

func TestCredentialInALargeFileIsNotCached(t *testing.T) {
	for line, want := range map[string]string{"plain": "cache", "ghp_" + "aB3dE9fG2hJ5kL8mN1pQ4rS7tU0vW6xY3zKc": ""} {
		repo := gittest.New(t)
		repo.Stage(gittest.Files{"a.txt": strings.Repeat("filler\n", 200_000) + line})
		if got := (Options{CacheDir: "cache"}).For(repo.Resolve(gitsrc.Spec{})).cacheDirFor(Need{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
