package evidence

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

func editsBetween(path, before, after string) (*index.File, []Edit) {
	side := func(id, text string) gitsrc.Side {
		return gitsrc.Side{Entry: gitsrc.Entry{Path: path, Mode: gitsrc.Regular, ID: id}, Text: text, Lines: textdiff.Lines(text)}
	}
	file := &index.File{
		File:       &gitsrc.File{Path: path, Old: side("old", before), New: side("new", after)},
		OldOutline: outline.Parse(path, before), Outline: outline.Parse(path, after),
	}
	file.Hunks = textdiff.Diff(file.Old.Lines, file.New.Lines)
	return file, Of(&index.Change{Files: []*index.File{file}}, nil).Edits(file)
}

func TestEveryAddedLineIsInExactlyOneEdit(t *testing.T) {
	source := rapid.SliceOfN(rapid.SampledFrom([]string{
		"func a() {", "func b() {", "func c() { x() }", "}", "\tx()", "\ty()", "", "// note", "var v = 1", "type T struct {", "\tz(" + strings.Repeat("1, ", 600) + ")",
	}), 0, 40)
	rapid.Check(t, func(t *rapid.T) {
		file, edits := editsBetween("a.go", "package a\n"+strings.Join(source.Draw(t, "before"), "\n"), "package a\n"+strings.Join(source.Draw(t, "after"), "\n"))
		var got, want []int
		for number, text := range file.AddedLines() {
			if text != "" {
				want = append(want, number)
			}
		}
		for _, edit := range edits {
			if sizeOf(edit.Lines) > maxEditBytes+100 {
				t.Errorf("an edit has %d bytes", sizeOf(edit.Lines))
			}
			for _, line := range edit.Lines {
				if line.Mark == Added {
					got = append(got, line.Number)
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("edits add lines %v, want %v", got, want)
		}
	})
}

func TestARenamedFunctionIsShownWithWhatItReplaced(t *testing.T) {
	_, edits := editsBetween("a.go", "package a\n\nfunc old() {\n\tguard()\n\twork()\n}\n", "package a\n\nfunc fresh() {\n\twork()\n}\n")
	const want = "## item a.go fresh\n-func old() {\n-\tguard()\n3+func fresh() {\n4|\twork()\n5|}\n"
	if len(edits) != 1 || edits[0].Render("item", true) != want {
		t.Errorf("edits = %+v", edits)
	}
}

func TestAHugeFunctionIsShownNearItsChanges(t *testing.T) {
	var body strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&body, "\tstep(%d)\n", i)
	}
	before := "package a\n\nfunc huge(n int) {\n" + body.String() + "}\n"
	_, edits := editsBetween("a.go", before, strings.Replace(before, "step(900)", "skip(900)", 1))
	shown := edits[0].Render("item", true)
	if len(edits) != 1 || len(edits[0].Lines) > 3*nearInCode || !strings.Contains(shown, "func huge(n int)") || !strings.Contains(shown, "904+\tskip(900)") {
		t.Errorf("%d edits, the first:\n%s", len(edits), shown)
	}
}

func FuzzNewAndRetiredNames(f *testing.F) {
	f.Add(uint8(0), "package a\nconst (\n\tA T = iota\n\tB\n)\n", "package a\nconst (\n\tA T = iota\n\tB\n\tC\n)\n")
	f.Add(uint8(1), "class A:\n  x: int\n  y = 'old_key'\n", "class A:\n  x: int\n  y = 'new_key'\n  z: int\n")
	f.Add(uint8(2), "enum E\n{\n  A,\n  B\n}", "enum E\n{\n  A,\n  B,\n  C\n}")
	f.Add(uint8(3), "dry-run: 1\n", "no-run: 1\n")
	f.Fuzz(func(t *testing.T, kind uint8, before, after string) {
		before, after = textdiff.Decode([]byte(before)), textdiff.Decode([]byte(after))
		_, edits := editsBetween([]string{"a.go", "a.py", "a.cs", "a.yml"}[kind%4], before, after)
		for _, edit := range edits {
			for _, m := range Of(nil, nil).newMembers(edit) {
				if m.name == "" || len(m.siblings) < 2 || slices.Contains(m.siblings, m.name) {
					t.Errorf("member %+v", m)
				}
			}
			for _, name := range edit.retired() {
				if slices.ContainsFunc(edit.code(), func(line Line) bool { return line.Mark == Added && keyEnd(line.Text, name) > 0 }) {
					t.Errorf("%s is retired, and added", name)
				}
			}
		}
	})
}
