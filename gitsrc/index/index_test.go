package index

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"review/cache"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/outline"
)

// describe reads the staged change as one run would, and counts the blobs that
// the look-ups made it study.
func describe(t *testing.T, repo *gittest.Repo, store *cache.Store, look func(*Change)) (studied int64) {
	t.Helper()
	change := repo.Resolve(gitsrc.Spec{})
	var count atomic.Int64
	library := &Library{Repo: change.Repo, Store: store, Progress: func(int, int) { count.Add(1) }}
	look(library.Describe(change))
	library.Save()
	if err := library.Err(); err != nil {
		t.Fatal(err)
	}
	return count.Load()
}

func numbered(from, to int, word string) gittest.Files {
	files := gittest.Files{}
	for n := from; n < to; n++ {
		files[fmt.Sprintf("p%d/f%d.go", n%7, n)] = fmt.Sprintf("package p\n\nconst limit%d = %d // %s\n", n, n, word)
	}
	return files
}

func TestLookUpsFollowTheTree(t *testing.T) {
	repo, store := gittest.New(t), cache.Open(t.TempDir()).Index
	repo.Stage(gittest.Files{"vendor/v.go": "package v\n\nconst limit3 = 3\n", "notes.md": "See café and limit3.\n"})
	repo.Commit("First", numbered(0, 300, "first"))
	repo.Stage(gittest.Files{"p3/f3.go": "", "new.go": "package p\n\nfunc parseLimit() int { return limit3 }\n"})
	look := func(c *Change) {
		valued := c.After.Valued("299")[0]
		for _, test := range []struct{ got, want []string }{
			{c.Before.Mentioning("limit3"), []string{"notes.md", "p3/f3.go", "vendor/v.go"}},
			{c.After.Mentioning("limit3"), []string{"new.go", "notes.md", "vendor/v.go"}},
			{c.After.Mentioning("café"), []string{"notes.md"}},
			{c.Before.Declaring("limit3"), []string{"p3/f3.go"}},
			{c.After.Naming("parse"), []string{"new.go"}},
			{c.After.Lines(valued.Path)[valued.DocStart-1 : valued.End], []string{"const limit299 = 299 // first"}},
		} {
			if !slices.Equal(test.got, test.want) {
				t.Errorf("got %q, want %q", test.got, test.want)
			}
		}
	}
	describe(t, repo, nil, look)
	if cold, warm := describe(t, repo, store, look), describe(t, repo, store, look); cold < 300 || warm != 0 {
		t.Errorf("studied %d blobs, then %d", cold, warm)
	}
}

func TestOnlyWhatDiffersIsStudied(t *testing.T) {
	repo, store := gittest.New(t), cache.Open(t.TempDir()).Index
	expect := func(word string, files int, studied int64) {
		t.Helper()
		got := 0
		if count := describe(t, repo, store, func(c *Change) { got = len(c.After.Mentioning(word)) }); got != files || count != studied {
			t.Errorf("%s is in %d files and %d were studied, want %d and %d", word, got, count, files, studied)
		}
	}
	repo.Commit("First", numbered(0, 300, "first"))
	expect("first", 300, 300)
	repo.Git("switch", "-qc", "topic")
	repo.Commit("A little", numbered(0, 5, "second"))
	expect("first", 295, 5)
	repo.Commit("Past the drift limit", numbered(0, 250, "second"))
	expect("second", 250, 245)
	repo.Git("switch", "-q", "main")
	expect("first", 300, 0)
}

func TestAnEvictedShardIsRebuilt(t *testing.T) {
	repo, store := gittest.New(t), cache.Open(t.TempDir()).Index
	repo.Commit("First", numbered(0, 3, "first"))
	describe(t, repo, store, func(c *Change) {
		// A list of snapshots whose parts are all gone.
		store.Put(cache.Encode(c.Library.snapshotsKey(), []manifest{{Tree: c.Old.Stored, Files: 3, ShardBits: 2}}))
		if got := c.After.Mentioning("first"); len(got) != 3 {
			t.Errorf("got %v", got)
		}
	})
}

func TestDeclarationsOfAChange(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", gittest.Files{"a.go": "package p\n\nfunc init() {}\n\nfunc kept() {\n}\n\nfunc moved() {}\n\nfunc oldName() {}\n"})
	repo.Stage(gittest.Files{
		"a.go": "package p\n\nfunc init() {}\n\nfunc kept() {\n\tprintln()\n}\n\nfunc newName() {}\n\nfunc init() { kept() }\n",
		"b.go": "package p\n\nfunc moved() {}\n\nfunc added() {}\n",
	})
	names := func(decls []*outline.Decl) (names []string) {
		for _, decl := range decls {
			names = append(names, fmt.Sprint(decl.Name, ":", decl.Start))
		}
		return names
	}
	describe(t, repo, nil, func(c *Change) {
		a, b := c.File("a.go"), c.File("b.go")
		got := fmt.Sprint(names(a.Touched), names(a.Declared), names(a.Removed), names(b.Declared))
		if want := "[kept:5 newName:9 init:11] [newName:9 init:11] [moved:8 oldName:10] [added:5]"; got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	})
}
