package index_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"review/cache"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/index"
)

func historyOf(t *testing.T, repo *gittest.Repo, store *cache.Store) (ids []string, past []*gitsrc.Past) {
	t.Helper()
	change := repo.Resolve(gitsrc.Spec{})
	library := &index.Library{Repo: change.Repo, Store: store}
	past = library.Describe(change).History()
	if err := library.Err(); err != nil {
		t.Fatal(err)
	}
	library.Save()
	for _, commit := range past {
		ids = append(ids, commit.ID)
	}
	return ids, past
}

func TestHistoryIsWhatGitLists(t *testing.T) {
	repo, store := gittest.New(t), cache.Open(t.TempDir()).Index
	check := func() {
		t.Helper()
		want := strings.Fields(repo.Git("rev-list", "--no-merges", "HEAD"))
		for _, store := range []*cache.Store{nil, store, store} {
			if got, _ := historyOf(t, repo, store); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
	if ids, _ := historyOf(t, repo, store); len(ids) > 0 {
		t.Fatalf("an empty repository has the history %v", ids)
	}
	repo.Commit("Start", gittest.Files{"a": "1"})
	check()
	repo.Git("checkout", "-qb", "side")
	repo.Commit("Add b", gittest.Files{"b": "1"})
	repo.Commit("Change b", gittest.Files{"b": "2"})
	check()
	repo.Git("checkout", "-q", "main")
	repo.Commit("Change a", gittest.Files{"a": "2"})
	repo.Git("merge", "-q", "--no-edit", "side")
	repo.Commit("Change both\n\nIt was time.\n\nSigned-off-by: A <a@example.com>", gittest.Files{"a": "3", "b": "3"})
	check()
	if _, past := historyOf(t, repo, store); past[0].Subject != "Change both" || past[0].BodyWords != 3 || !slices.Equal(past[0].Files, []string{"a", "b"}) {
		t.Errorf("the newest commit is %+v", past[0])
	}
}

func TestStoredHistoryIsNotReadAgain(t *testing.T) {
	repo, store := gittest.New(t), cache.Open(t.TempDir()).Index
	for i := range 4 {
		repo.Commit("Count", gittest.Files{"a": fmt.Sprint(i)})
	}
	ids, _ := historyOf(t, repo, store)
	repo.Commit("Count on", gittest.Files{"a": "4"})
	if err := os.Remove(filepath.Join(repo.Dir, ".git", "objects", ids[2][:2], ids[2][2:])); err != nil {
		t.Fatal(err)
	}
	if got, _ := historyOf(t, repo, store); !slices.Equal(got[1:], ids) {
		t.Errorf("got %v after %v", got, ids)
	}
}

func TestHistoryOfAShallowCloneGrowsWithIt(t *testing.T) {
	origin, clone, store := gittest.New(t), gittest.New(t), cache.Open(t.TempDir()).Index
	for i := range 5 {
		origin.Commit("Count", gittest.Files{"a": fmt.Sprint(i)})
	}
	clone.Git("pull", "-q", "--depth=3", origin.Dir, "main")
	if ids, _ := historyOf(t, clone, store); len(ids) != 2 {
		t.Errorf("three commits deep, two have known changes; got %d", len(ids))
	}
	clone.Git("fetch", "-q", "--unshallow", origin.Dir, "main")
	if ids, _ := historyOf(t, clone, store); len(ids) != 5 {
		t.Errorf("got %d of 5 commits", len(ids))
	}
}
