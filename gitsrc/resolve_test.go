package gitsrc_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

type files = gittest.Files

// summary lists each file with its added lines, or why it is skipped.
func summary(change *gitsrc.Change) string {
	var parts []string
	for _, file := range change.Files {
		var added []int
		for line := range file.AddedLines() {
			added = append(added, line)
		}
		switch {
		case file.Skipped != "":
			parts = append(parts, fmt.Sprintf("%s(%s)", file.Path, file.Skipped))
		case file.Deleted():
			parts = append(parts, "-"+file.Path)
		default:
			parts = append(parts, fmt.Sprint(file.Path, added))
		}
	}
	return strings.Join(parts, " ")
}

func expect(t *testing.T, change *gitsrc.Change, want string) {
	t.Helper()
	if got := summary(change); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func resolveIn(t *testing.T, dir string, spec gitsrc.Spec) (*gitsrc.Change, error) {
	t.Helper()
	repo, err := gitsrc.Open(t.Context(), dir)
	if err != nil {
		return nil, err
	}
	t.Cleanup(repo.Close)
	return repo.Resolve(spec)
}

const tenLines = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"

func TestEveryFormOfChange(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		repo := gittest.New(t, "--object-format="+format)
		repo.Stage(files{"a": "1\n"})
		expect(t, repo.Resolve(gitsrc.Spec{}), "a[1]")
		repo.Commit("First", nil)
		repo.Git("switch", "-qc", "topic")
		repo.Commit("Second", files{"b": "1\n"})
		repo.Commit("Third", files{"sub/c": "1\n"})
		repo.Git("switch", "-q", "main")
		repo.Commit("Trunk", files{"a": "1\n2\n"})
		repo.Git("switch", "-q", "topic")
		repo.Stage(files{"staged": "1\n", ".gitignore": ".env\n"})
		repo.Write(files{"b": "1\n2\n", "sub/untracked": "1\n", ".env": "ignored\n", "a": "1\n"})
		for want, spec := range map[string]gitsrc.Spec{
			".gitignore[1] staged[1]": {},
			"a[1]":                    {Revision: "main~^!"},
			"a[] b[1] sub/c[1]":       {Revision: "main..topic"},
			"b[1] sub/c[1]":           {Revision: "main..."},
			"sub/c[1]":                {Base: "main", Paths: []string{"sub"}},
			".gitignore[1] b[2] staged[1] sub/untracked[1]":            {Worktree: true},
			".gitignore[1] b[1 2] staged[1] sub/c[1] sub/untracked[1]": {Base: "main", Worktree: true},
		} {
			expect(t, repo.Resolve(spec), want)
		}
		if parts := repo.Resolve(gitsrc.Spec{Base: "main"}).Parts; len(parts) != 2 || parts[0].Message.Subject != "Second" || summary(parts[1]) != "sub/c[1]" {
			t.Errorf("a range has each commit as a part, got %v", parts)
		}
		for want, paths := range map[string][]string{"sub/untracked[1]": {"."}, "b[2]": {"../b"}, ".gitignore[1] b[2] staged[1] sub/untracked[1]": nil} {
			change, err := resolveIn(t, filepath.Join(repo.Dir, "sub"), gitsrc.Spec{Worktree: true, Paths: paths})
			if err != nil {
				t.Fatal(err)
			}
			expect(t, change, want)
		}
		repo.Git("switch", "-qf", "main")
		repo.Git("switch", "-q", "--orphan", "orphan")
		repo.Write(files{"z": "1\n"})
		repo.Git("add", "z")
		expect(t, repo.Resolve(gitsrc.Spec{}), "z[1]")
	}
}

func TestSettingsDoNotDistortTheChange(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"old.go": tenLines, ".gitattributes": "*.go -diff\n*.txt diff=upper\n", "sub/a.txt": "a\n"})
	for _, setting := range []string{
		"diff.external=false", "diff.upper.textconv=false", "diff.noprefix=true", "color.ui=always", "diff.renames=false",
		"diff.relative=true", "log.showSignature=true", "core.quotePath=true", "core.autocrlf=true", "core.abbrev=4",
	} {
		name, value, _ := strings.Cut(setting, "=")
		repo.Git("config", name, value)
	}
	repo.Stage(files{"old.go": "", "new.go": tenLines + "eleven\n", "sub/a.txt": "\xef\xbb\xbfa\r\ncaf\xe9", `-é "x".go`: "1\n"})
	const want = `-é "x".go[1] new.go[11] sub/a.txt[2]`
	expect(t, repo.Resolve(gitsrc.Spec{}), want)
	repo.Commit("Second", nil)
	expect(t, repo.Resolve(gitsrc.Spec{Revision: "HEAD"}), want)
	expect(t, repo.Resolve(gitsrc.Spec{Revision: "HEAD", Paths: []string{"new.go"}}), "new.go[11]")
	repo.Write(files{"new.go": strings.ReplaceAll(tenLines+"eleven\n", "\n", "\r\n")})
	expect(t, repo.Resolve(gitsrc.Spec{Worktree: true}), "")
}

func TestAFileMovedOnDiskIsNotNew(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"a/x": tenLines, "y": "y\n"})
	repo.Write(files{"a/x": "", "b/x": tenLines + "eleven\n", "y": "", "c/z": "y\n"})
	expect(t, repo.Resolve(gitsrc.Spec{Worktree: true}), "b/x[11] c/z[]")
}

func TestAFileMovedOnDiskToAnotherNameAndFolderIsNotNew(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"a/x.py": tenLines})
	repo.Write(files{"a/x.py": "", "b/y.py": tenLines + "eleven\n"})
	expect(t, repo.Resolve(gitsrc.Spec{Worktree: true}), "b/y.py[11]")
}

func TestAChangeOfLineEndingsIsNamed(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"a.sh": "echo\n"})
	repo.Stage(files{"a.sh": "echo\r\n"})
	expect(t, repo.Resolve(gitsrc.Spec{}), "a.sh(only its line endings or encoding changed)")
}

func TestAMergeThatDropsBothSidesShowsBoth(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"a": "1\n2\n3\n"})
	repo.Git("switch", "-qc", "topic")
	repo.Commit("Theirs", files{"a": "1\ntheirs\n3\n"})
	repo.Git("switch", "-q", "main")
	repo.Commit("Ours", files{"a": "1\nours\n3\n"})
	repo.Git("merge", "-q", "--no-commit", "-s", "ours", "topic")
	repo.Stage(files{"a": "1\n3\n"})
	change := repo.Resolve(gitsrc.Spec{})
	if len(change.Files) != 1 || change.Files[0].Old.Text != "1\nours\ntheirs\n3\n" {
		t.Errorf("the change is %s", summary(change))
	}
}

func TestALineThatEachSideDropsElsewhereIsNotTheMergers(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"a": ")\n" + tenLines + ")\n"})
	repo.Git("switch", "-qc", "topic")
	repo.Commit("Theirs", files{"a": tenLines + ")\n"})
	repo.Git("switch", "-q", "main")
	repo.Commit("Ours", files{"a": ")\n" + tenLines})
	repo.Git("merge", "-q", "--no-commit", "topic")
	expect(t, repo.Resolve(gitsrc.Spec{}), "")
	repo.Stage(files{"a": strings.Replace(tenLines, strings.Split(tenLines, "\n")[4]+"\n", "", 1)})
	if change := repo.Resolve(gitsrc.Spec{}); len(change.Files) != 1 || change.Files[0].Old.Text != tenLines {
		t.Errorf("a line that both sides have is dropped, and the change is %q", summary(change))
	}
}

func TestAFileThatIsEditedAfterGitMvIsRead(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"long": tenLines, "short": "1\n"})
	repo.Git("mv", "long", "moved")
	repo.Git("mv", "short", "rewritten")
	repo.Stage(files{"added": "1\n"})
	repo.Write(files{"moved": tenLines + "eleven\n", "rewritten": "2\n", "added": "one\ntwo\n"})
	expect(t, repo.Resolve(gitsrc.Spec{Worktree: true}), "added[1 2] moved[11] rewritten[1] -short")
}

func TestWhatAFilterEncryptsIsNotReadFromDisk(t *testing.T) {
	repo := gittest.New(t)
	repo.Git("config", "filter.git-crypt.clean", "tr a-z n-za-m")
	repo.Commit("First", files{".gitattributes": "*.py filter=git-crypt\n*.sh filter=crypt-not-set-up\n", "keys.py": "old\n"})
	repo.Write(files{"keys.py": "newer\n", "more.py": "new\n", "run.sh": "new\n"})
	expect(t, repo.Resolve(gitsrc.Spec{Worktree: true}), "keys.py(binary) more.py(binary) run.sh[1]")
}

func TestWhatIsNotSourceIsSkipped(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"run": "1\n", "hidden.go": "1\n", "marked.go": "1\n", "moved.go": tenLines, "gen.go": "// Code generated by x. DO NOT EDIT.\n"})
	if err := os.Symlink("run", filepath.Join(repo.Dir, "link")); err != nil {
		t.Fatal(err)
	}
	repo.Stage(files{
		"image": "a\x00b", "lfs": "version https://git-lfs.github.com/spec/v1\n", "go.sum": "1\n", "vendor/a.go": "1\n",
		".gitattributes": "out/** linguist-generated\nmarked.go linguist-generated=true\nvendor/ours.go -linguist-vendored\n",
		"out/a.go":       "1\n", "vendor/ours.go": "1\n", "gen.go": "// Code generated by x. DO NOT EDIT.\n2\n",
		"hidden.go": "// Code generated by x. DO NOT EDIT.\n1\n", "marked.go": "1\n2\n", "moved.go": "", "vendor/moved.go": tenLines + "11\n",
	})
	repo.Git("update-index", "--chmod=+x", "run")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+repo.Git("rev-parse", "HEAD")+",module")
	change := repo.Resolve(gitsrc.Spec{})
	expect(t, change, ".gitattributes[1 2 3] gen.go(generated) go.sum(generated) hidden.go[1] image(binary) lfs(Git LFS pointer) "+
		"link(symbolic link) marked.go[2] module(submodule) out/a.go(generated) run(only its mode changed) "+
		"vendor/a.go(vendored) vendor/moved.go[11] vendor/ours.go[1]")
	if _, err := change.New.Read("link"); !os.IsNotExist(err) {
		t.Errorf("reading a link gave %v", err)
	}
}

func TestAFileThatIsRenamedFromWhereNothingIsReadIsNew(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"vendor/a.go": "a\n", "b.txt": "b\n", "old/c.go": "c\n", "d.js": "d\n", "vendor/e.go": "e\n"})
	for from, to := range map[string]string{"vendor/a.go": "a.go", "b.txt": "b.sh", "old/c.go": "c.go", "d.js": "d.ts", "vendor/e.go": "vendor/f.go"} {
		repo.Git("mv", from, to)
	}
	change := repo.Resolve(gitsrc.Spec{})
	if err := change.Exclude([]string{"old"}); err != nil {
		t.Fatal(err)
	}
	expect(t, change, "a.go[1] b.sh[1] -b.txt c.go[1] d.ts[] old/c.go(excluded by settings) vendor/a.go(vendored) vendor/f.go[]")
}

func TestLimits(t *testing.T) {
	var long strings.Builder
	for i := range 50_000 {
		fmt.Fprintln(&long, "line", i)
	}
	repo := gittest.New(t)
	repo.Commit("First", files{"long": long.String()})
	repo.Write(files{
		"long": strings.Replace(long.String(), "line 30000\n", "edited\n", 1), "many": strings.Repeat("x\n", 10_001),
		"large": strings.Repeat("x", 2<<20), "huge": strings.Repeat("x", 20<<20), "huge.bin": strings.Repeat("\x00", 20<<20),
	})
	const want = "huge(20.0 MiB (20971520 bytes) is over the limit of 1 MiB) huge.bin(binary) large(2.0 MiB (2097152 bytes) is over the limit of 1 MiB) " +
		"long[30001] many(10001 changed lines are over the limit of 10000)"
	unstaged := repo.Resolve(gitsrc.Spec{Worktree: true})
	repo.Stage(nil)
	for _, change := range []*gitsrc.Change{unstaged, repo.Resolve(gitsrc.Spec{})} {
		expect(t, change, want)
		for _, file := range change.Files {
			if file.Unread != strings.Contains(file.Skipped, "limit") {
				t.Errorf("%s: unread is %v", file.Path, file.Unread)
			}
		}
		large := change.File("large").New
		if large.Text != "" || large.Lines != nil {
			t.Error("the text of a large file is kept")
		}
		if whole, err := change.Repo.Unshelve(large); err != nil || len(whole.Line(1)) != 2<<20 {
			t.Errorf("read %d bytes again: %v", len(whole.Text), err)
		}
	}
	repo.Git("rm", "-qf", "large")
	if _, err := unstaged.Repo.Unshelve(unstaged.File("large").New); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the bytes of a large file on disk are kept: %v", err)
	}
}

func TestMerges(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"a": tenLines})
	repo.Git("switch", "-qc", "topic")
	repo.Commit("Theirs", files{"a": tenLines + "theirs\n", "b": "1\n"})
	repo.Git("switch", "-q", "main")
	repo.Commit("Ours", files{"a": "ours\n" + tenLines})
	repo.Git("merge", "-q", "--no-commit", "topic")
	expect(t, repo.Resolve(gitsrc.Spec{}), "")
	repo.Stage(files{"a": "ours\n" + tenLines + "theirs\nneither\n"})
	expect(t, repo.Resolve(gitsrc.Spec{}), "a[13]")
	repo.Commit("Bring the topic in", nil)
	merge := repo.Resolve(gitsrc.Spec{Revision: "HEAD"})
	expect(t, merge, "a[12 13] b[1]")
	if len(merge.Parts) != 0 {
		t.Error("a merge's message is judged")
	}
}

func TestBareAndShallowClones(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"a": "1\n"})
	repo.Git("switch", "-qc", "topic")
	repo.Commit("Second", files{"b": "1\n"})
	repo.Git("switch", "-q", "main")
	repo.Commit("Third", files{"c": "1\n"})
	bare, shallow := t.TempDir(), t.TempDir()
	repo.Git("clone", "-q", "--bare", ".", bare)
	repo.Git("clone", "-q", "--depth=1", "--no-single-branch", "file://"+repo.Dir, shallow)
	change, err := resolveIn(t, bare, gitsrc.Spec{Revision: "main...topic"})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, change, "b[1]")
	if _, err := resolveIn(t, bare, gitsrc.Spec{}); err == nil || !strings.Contains(err.Error(), "no working tree") {
		t.Errorf("staged in a bare repository: %v", err)
	}
	for _, spec := range []gitsrc.Spec{{Base: "origin/topic"}, {Revision: "HEAD"}} {
		if _, err := resolveIn(t, shallow, spec); err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") {
			t.Errorf("%+v in a shallow clone: %v", spec, err)
		}
	}
}

func TestAFailingGitIsAnError(t *testing.T) {
	repo := gittest.New(t)
	repo.Stage(files{"a": "1\n"})
	id := repo.Git("rev-parse", ":a")
	if err := os.Remove(filepath.Join(repo.Dir, ".git", "objects", id[:2], id[2:])); err != nil {
		t.Fatal(err)
	}
	if _, err := resolveIn(t, repo.Dir, gitsrc.Spec{}); err == nil || !strings.Contains(err.Error(), "reading a: ") {
		t.Errorf("a lost blob: %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := resolveIn(t, repo.Dir, gitsrc.Spec{}); err == nil || !strings.Contains(err.Error(), "git is not on the PATH") {
		t.Errorf("no git: %v", err)
	}
}

func TestTreesListAndCompare(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("First", files{"a/x": "1\n", "a.b": "2\n", "b": "3\n", "same/z": "4\n"})
	repo.Write(files{"a/x": "", "b": ""})
	repo.Stage(files{"b/y": "5\n", "c": "6\n"})
	staged := repo.Resolve(gitsrc.Spec{})
	repo.Commit("Second", nil)
	for _, tree := range []*gitsrc.Tree{staged.New, repo.Resolve(gitsrc.Spec{Revision: "HEAD"}).New} {
		names := func(entries []gitsrc.Entry, err error) (text string) {
			for _, entry := range entries {
				text += fmt.Sprintf("%s:%o ", entry.Path, entry.Mode>>12)
			}
			return fmt.Sprint(text, err)
		}
		if got := names(tree.Since(staged.Old.Stored)); got != "a/x:0 b:0 b/y:10 c:10 <nil>" {
			t.Errorf("Since gave %s", got)
		}
		if got := names(tree.Files()); got != "a.b:10 b/y:10 c:10 same/z:10 <nil>" {
			t.Errorf("Files gave %s", got)
		}
		if got := names(tree.List("b")); got != "b/y:10 <nil>" {
			t.Errorf("List gave %s", got)
		}
	}
}
