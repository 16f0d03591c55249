package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

func open(t *testing.T, change *gitsrc.Change, cacheDir string, need Need) *Folder {
	t.Helper()
	folder, err := Open(t.Context(), change.Repo, change.New, Options{CacheDir: cacheDir}, need)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(folder.Close)
	return folder
}

func expect(t *testing.T, dir string, want gittest.Files) {
	t.Helper()
	got := gittest.Files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			got[name] = string(data)
		}
		return err
	})
	if err != nil || !maps.Equal(got, want) {
		t.Fatalf("the copy holds %v (%v), want %v", got, err, want)
	}
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

func TestWorkingTreeIsUsedOnlyWhenItHoldsTheContent(t *testing.T) {
	python := Need{Reads: func(file string) bool { return strings.HasSuffix(file, ".py") }}
	for name, test := range map[string]struct {
		unstaged gittest.Files
		inPlace  bool
	}{
		"all staged":           {nil, true},
		"rewritten the same":   {gittest.Files{"a.py": "2\n", "b.py": "b\n"}, true},
		"other files differ":   {gittest.Files{"notes.txt": "x"}, true},
		"partly staged":        {gittest.Files{"a.py": "3\n"}, false},
		"put back as it was":   {gittest.Files{"a.py": "1\n"}, false},
		"an untracked source":  {gittest.Files{"c.py": "c\n"}, false},
		"an unstaged deletion": {gittest.Files{"b.py": ""}, false},
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t)
			repo.Commit("start", gittest.Files{"a.py": "1\n", "b.py": "b\n", "README": "r"})
			repo.Stage(gittest.Files{"a.py": "2\n"})
			repo.Write(test.unstaged)
			change := repo.Resolve(gitsrc.Spec{})
			folder := open(t, change, t.TempDir(), python)
			if inPlace := folder.Dir == change.Repo.Root; inPlace != test.inPlace {
				t.Fatalf("in place: %v", inPlace)
			}
			if !test.inPlace {
				expect(t, folder.Dir, gittest.Files{"a.py": "2\n", "b.py": "b\n"})
			}
			work := repo.Resolve(gitsrc.Spec{Worktree: true})
			if dir := open(t, work, t.TempDir(), python).Dir; dir != work.Repo.Root {
				t.Errorf("--worktree is read from %s", dir)
			}
		})
	}
}

func TestCopyFollowsTreesAndLeavesOtherFilesAlone(t *testing.T) {
	repo, cacheDir := gittest.New(t), t.TempDir()
	repo.Commit("start", gittest.Files{"same": "s", "x": "file", "gone/deep/f": "f"})
	var written time.Time
	want := gittest.Files{"same": "s", "x": "file", "gone/deep/f": "f"}
	for _, steps := range [][]gittest.Files{
		{{"new": "1"}},
		{{"x": "", "gone/deep/f": ""}, {"x/y": "folder"}},
		{{"new": ""}},
		{{"x/y": ""}},
	} {
		for _, files := range steps {
			repo.Stage(files)
			maps.Copy(want, files)
		}
		maps.DeleteFunc(want, func(_, text string) bool { return text == "" })
		folder := open(t, repo.Resolve(gitsrc.Spec{}), cacheDir, Need{Writes: true})
		expect(t, folder.Dir, want)
		info, _ := os.Stat(filepath.Join(folder.Dir, "same"))
		if !written.IsZero() && !info.ModTime().Equal(written) {
			t.Error("an unchanged file was written again")
		}
		written = info.ModTime()
		folder.Close()
	}
}

func TestNoWriteLeavesTheCopy(t *testing.T) {
	repo, outside := gittest.New(t), t.TempDir()
	repo.Commit("start", gittest.Files{".gitignore": "/built/\n", "built/kept": "mine"})
	link(t, outside, filepath.Join(repo.Dir, "out"))
	repo.Commit("link", nil)
	folder := open(t, repo.Resolve(gitsrc.Spec{}), t.TempDir(), Need{Writes: true, Borrows: func(string) bool { return true }})
	if text, _ := os.ReadFile(filepath.Join(folder.Dir, "built/kept")); string(text) != "mine" {
		t.Fatalf("the ignored folder was not borrowed: %q", text)
	}
	repo.Write(gittest.Files{"out": ""})
	repo.Stage(gittest.Files{"out/f": "f", ".gitignore": "#\n", "built/kept": "staged"})
	repo.Write(gittest.Files{"built/kept": "mine"})
	if err := folder.Switch(t.Context(), repo.Resolve(gitsrc.Spec{}).New); err != nil {
		t.Fatal(err)
	}
	expect(t, folder.Dir, gittest.Files{"out/f": "f", ".gitignore": "#\n", "built/kept": "staged"})
	expect(t, outside, gittest.Files{})
	expect(t, filepath.Join(repo.Dir, "built"), gittest.Files{"kept": "mine"})
}

func TestWorkspacePackagesLeadToTheCopy(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("start", gittest.Files{".gitignore": "node_modules\n", "lib/i.ts": "staged", "node_modules/@a/dep/i.ts": "installed"})
	link(t, "../../lib", filepath.Join(repo.Dir, "node_modules/@a/lib"))
	repo.Write(gittest.Files{"lib/i.ts": "unstaged"})
	folder := open(t, repo.Resolve(gitsrc.Spec{}), t.TempDir(), Need{Borrows: func(string) bool { return true }})
	for name, want := range map[string]string{"dep": "installed", "lib": "staged"} {
		if text, _ := os.ReadFile(filepath.Join(folder.Dir, "node_modules/@a", name, "i.ts")); string(text) != want {
			t.Errorf("%s holds %q, want %q", name, text, want)
		}
	}
}

func TestRunsAtOnceGetCopiesOfTheirOwnAndSweepSparesThem(t *testing.T) {
	repo, cacheDir := gittest.New(t), t.TempDir()
	repo.Commit("start", gittest.Files{"a": "1"})
	busy := open(t, repo.Resolve(gitsrc.Spec{}), cacheDir, Need{Writes: true})
	repo.Stage(gittest.Files{"a": "2"})
	idle := open(t, repo.Resolve(gitsrc.Spec{}), cacheDir, Need{Writes: true})
	expect(t, idle.Dir, gittest.Files{"a": "2"})
	idle.Close()
	sweep(filepath.Join(cacheDir, Subfolder), 0)
	expect(t, busy.Dir, gittest.Files{"a": "1"})
	if _, err := os.Stat(idle.Dir); err == nil {
		t.Error("the idle copy is still there")
	}
}

func TestUnusableCacheFolderGivesATemporaryCopy(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("start", gittest.Files{"a": "1"})
	folder := open(t, repo.Resolve(gitsrc.Spec{}), filepath.Join(repo.Dir, "a"), Need{Writes: true})
	expect(t, folder.Dir, gittest.Files{"a": "1"})
	folder.Close()
	if _, err := os.Stat(folder.Dir); err == nil {
		t.Error("the copy outlived the run")
	}
}
