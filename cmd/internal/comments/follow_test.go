package comments

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/textdiff"
)

// numbered returns lines "word 1" to "word n".
func numbered(word string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, word, i+1)
	}
	return text.String()
}

// branch is a repository with "topic" checked out. It has changed a.txt, added
// b.txt and removed the first line of c.txt.
type branch struct {
	*gittest.Repo
	Store
	t *testing.T
}

var changedA = numbered("a", 20) + "tail\n"

func newBranch(t *testing.T) branch {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"a.txt": numbered("a", 20), "c.txt": "gone\n" + numbered("c", 9), "same.txt": "one\ntwo\n"})
	repo.Git("switch", "-qc", "topic")
	repo.Commit("Work", gittest.Files{"a.txt": changedA, "b.txt": numbered("b", 10), "c.txt": numbered("c", 9)})
	return branch{repo, StoreIn(repo.Open().CommonDir), t}
}

func (b branch) change() *gitsrc.Change {
	return b.Resolve(gitsrc.Spec{Base: "main", Worktree: true})
}

func (b branch) add(draft Draft) Comment {
	b.t.Helper()
	draft.Body += "Why?"
	comment, err := b.Add("topic", b.change(), draft)
	if err != nil {
		b.t.Fatal(err)
	}
	return comment
}

func (b branch) notes() Notes {
	b.t.Helper()
	notes, err := b.Read("topic", b.change())
	if err != nil {
		b.t.Fatal(err)
	}
	return notes
}

func (b branch) onTrunk(files gittest.Files) {
	b.Git("switch", "-q", "main")
	b.Commit("Trunk", files)
	b.Git("rebase", "-q", "main", "topic")
}

func TestCommentsFollowTheCode(t *testing.T) {
	editA := func(from, to string) func(branch) {
		return func(b branch) { b.Write(gittest.Files{"a.txt": strings.Replace(changedA, from, to, 1)}) }
	}
	onA := Draft{File: "a.txt", Line: 5, EndLine: 6}
	for name, test := range map[string]struct {
		draft Draft
		then  func(branch)
		want  Place
	}{
		"edit below":        {onA, editA("a 9\n", "nine\n"), Place{Current, "a.txt", New, 5, 6}},
		"insert above":      {onA, editA("a 1\n", "x\ny\na 1\n"), Place{Moved, "a.txt", New, 7, 8}},
		"insert inside":     {onA, editA("a 5\n", "a 5\nx\n"), Place{Moved, "a.txt", New, 5, 7}},
		"indent":            {onA, editA("a 5\na 6\n", "if {\n\ta 5\n\ta 6\n}\n"), Place{Moved, "a.txt", New, 6, 7}},
		"rewrite":           {onA, editA("a 6\n", "six\n"), Place{Outdated, "a.txt", New, 6, 6}},
		"two matches":       {onA, editA("a 5\na 6\n", " a 5\n a 6\n a 5\n a 6\n"), Place{Outdated, "a.txt", New, 5, 5}},
		"file not in diff":  {Draft{File: "./same.txt", Line: 2}, func(branch) {}, Place{Current, "same.txt", New, 2, 2}},
		"whole file edited": {Draft{File: "a.txt"}, editA("a 6\n", "six\n"), Place{Current, "a.txt", New, 0, 0}},
		"CRLF and BOM": {onA, func(b branch) {
			b.Write(gittest.Files{"a.txt": "\ufeff" + strings.ReplaceAll(changedA, "\n", "\r\n")})
		}, Place{Current, "a.txt", New, 5, 6}},
		"move within the file": {onA, func(b branch) {
			b.Write(gittest.Files{"a.txt": strings.Replace(changedA, "a 5\na 6\n", "", 1) + "a 5\na 6\n"})
		}, Place{Moved, "a.txt", New, 20, 21}},
		"rename": {onA, func(b branch) {
			b.Commit("Move", gittest.Files{"a.txt": "", "dir/z.txt": "top\n" + changedA})
		}, Place{Moved, "dir/z.txt", New, 6, 7}},
		"rename of an added file": {Draft{File: "b.txt", Line: 3}, func(b branch) {
			b.Commit("Move", gittest.Files{"b.txt": "", "y.txt": "top\n" + numbered("b", 10)})
		}, Place{Moved, "y.txt", New, 4, 4}},
		"rename on the trunk": {onA, func(b branch) {
			b.onTrunk(gittest.Files{"a.txt": "", "z.txt": numbered("a", 20)})
		}, Place{Moved, "z.txt", New, 5, 6}},
		"rebase, then git forgets": {onA, func(b branch) {
			b.onTrunk(gittest.Files{"a.txt": "top\n" + numbered("a", 20)})
			b.Git("reflog", "expire", "--expire=now", "--all")
			b.Git("gc", "-q", "--prune=now")
		}, Place{Moved, "a.txt", New, 6, 7}},
		"delete": {onA, func(b branch) { b.Write(gittest.Files{"a.txt": ""}) }, Place{Outdated, "a.txt", New, 0, 0}},
		"old side, renamed": {Draft{File: "c.txt", Side: "OLD", Line: 1}, func(b branch) {
			b.Commit("Move", gittest.Files{"c.txt": "", "d.txt": numbered("c", 9)})
		}, Place{Current, "d.txt", Old, 1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBranch(t)
			b.add(test.draft)
			test.then(b)
			if got := b.notes().Threads[0].Place; got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestOutdatedIsNotStored(t *testing.T) {
	b := newBranch(t)
	b.Write(gittest.Files{"new.txt": "untracked\n"})
	b.add(Draft{File: "new.txt", Line: 1})
	for text, want := range map[string]State{"other\n": Outdated, "untracked\n": Current, "top\nuntracked\n": Moved} {
		b.Commit("Edit", gittest.Files{"new.txt": text})
		if got := b.notes().Threads[0].State; got != want {
			t.Errorf("with %q the comment is %s, want %s", text, got, want)
		}
	}
}

func TestADeletedLineIsNotTakenForItsTwin(t *testing.T) {
	before, after := []string{"a", "return", "b", "c", "return"}, []string{"a", "b", "c", "return"}
	if line, _, found := followLines(Anchor{Line: 2, EndLine: 2, Snippet: "return"}, textdiff.Diff(before, after), after); found {
		t.Errorf("it moved to line %d", line)
	}
}

func TestAFollowedRangeKeepsItsEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", " b", "c", "d", ""}), 1, 12)
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		at := Anchor{Line: rapid.IntRange(1, len(before)).Draw(t, "line")}
		at.EndLine = rapid.IntRange(at.Line, len(before)).Draw(t, "end")
		at.Snippet = strings.Join(before[at.Line-1:at.EndLine], "\n")
		first, last, found := followLines(at, textdiff.Diff(before, after), after)
		if first < 1 || last < first || last > len(after) {
			t.Fatalf("%d to %d is no range in %d lines", first, last, len(after))
		}
		same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
		if found && (!same(after[first-1], before[at.Line-1]) || !same(after[last-1], before[at.EndLine-1])) {
			t.Fatalf("moved to other code, at %d to %d", first, last)
		}
	})
}

func TestATickHoldsWhileTheContentDoes(t *testing.T) {
	b := newBranch(t)
	for _, file := range b.change().Files[:2] {
		if err := b.SetReviewed("topic", file, true); err != nil {
			t.Fatal(err)
		}
	}
	b.onTrunk(gittest.Files{"other.txt": "x\n"})
	b.Write(gittest.Files{"a.txt": changedA + "more\n"})
	if got := b.notes().Reviewed; !slices.Equal(got, []string{"b.txt"}) {
		t.Errorf("reviewed: %q", got)
	}
}

func TestANameThatIsNotUTF8(t *testing.T) {
	b := newBranch(t)
	if err := os.WriteFile(filepath.Join(b.Dir, "caf\xe9.txt"), []byte("one\n"), 0o644); err != nil {
		t.Skip("this file system refuses such names")
	}
	b.add(Draft{File: "caf\ufffd.txt", Line: 1})
	if err := b.SetReviewed("topic", ChangedFile(b.change(), "caf\ufffd.txt"), true); err != nil {
		t.Fatal(err)
	}
	if notes := b.notes(); notes.Threads[0].State != Current || len(notes.Reviewed) != 1 {
		t.Errorf("notes: %+v", notes)
	}
}
