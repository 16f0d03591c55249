package textdiff

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func apply(before, after []string, hunks []Hunk) []string {
	var result []string
	next := 1
	for _, h := range hunks {
		result = append(result, before[next-1:h.OldStart-1]...)
		result = append(result, after[h.NewStart-1:h.NewEnd()-1]...)
		next = h.OldEnd()
	}
	return append(result, before[next-1:]...)
}

func TestHunksTurnOldIntoNew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.OneOf(rapid.SampledFrom([]string{"", "}", "\tx"}), rapid.StringMatching(`[a-z]{1,2}`))
		before := rapid.SliceOfN(line, 0, 400).Draw(t, "before")
		after := slices.Clone(before)
		for range rapid.IntRange(0, 30).Draw(t, "edits") {
			from := rapid.IntRange(0, len(after)).Draw(t, "from")
			to := rapid.IntRange(from, min(from+9, len(after))).Draw(t, "to")
			after = slices.Replace(after, from, to, rapid.SliceOfN(line, 0, 9).Draw(t, "lines")...)
		}
		hunks := Diff(before, after)
		if got := apply(before, after, hunks); !slices.Equal(got, after) {
			t.Fatalf("hunks %v give %q", hunks, got)
		}
		for i, text := range before {
			if line, kept := MapLine(hunks, i+1); kept && (after[line-1] != text || Added(hunks, line)) {
				t.Fatalf("line %d maps to %d through %v", i+1, line, hunks)
			}
		}
	})
}

func TestInsertionCoversWholeFunction(t *testing.T) {
	const a, b, c = "// Doc.\nfunc a() {\n\treturn\n}\n", "// Doc.\nfunc b() {\n\treturn\n}\n", "// Doc.\nfunc c() {\n\treturn\n}\n"
	for after, want := range map[string]Hunk{
		a + "\n" + b + "\n" + c: {6, 0, 6, 5},
		b + "\n" + a + "\n" + c: {1, 0, 1, 5},
		a + "\n" + c + "\n" + b: {10, 0, 10, 5},
	} {
		if got := Diff(Lines(a+"\n"+c), Lines(after)); !slices.Equal(got, []Hunk{want}) {
			t.Errorf("got %v, want %v for\n%s", got, want, after)
		}
	}
}

func TestManyEditsInALongFileStayExact(t *testing.T) {
	var before, after []string
	for i := range 100_000 {
		before = append(before, fmt.Sprint("line ", i), "}")
		after = append(after, fmt.Sprint("line ", i), "}")
		if i%100 == 0 {
			after[2*i] += " edited"
		}
	}
	hunks := Diff(before, after)
	if len(hunks) != 1000 || slices.ContainsFunc(hunks, func(h Hunk) bool { return h.NewCount != 1 }) {
		t.Errorf("got %d hunks, want 1000 of one line", len(hunks))
	}
}

func TestTouchesSeesRemovalsInsideOnly(t *testing.T) {
	removedAbove5 := []Hunk{{5, 2, 5, 0}}
	if !Touches(removedAbove5, 4, 5) || Touches(removedAbove5, 5, 9) || Touches(removedAbove5, 1, 4) {
		t.Error("a removal touches exactly the ranges that span it")
	}
}

func TestFindIgnoresIndentation(t *testing.T) {
	got := Find(Lines("a\n\tb\nc\n  a\nb\n"), []string{"a", "b"})
	if !slices.Equal(got, []int{1, 4}) {
		t.Errorf("got %v", got)
	}
}

func TestDecodeReadsFilesAsPeopleSaveThem(t *testing.T) {
	for _, raw := range []string{"a\nb\n", "a\r\nb\r\n", "\xef\xbb\xbfa\nb", "\xff\xfea\x00\r\x00\n\x00b\x00"} {
		if got := Lines(Decode([]byte(raw))); !slices.Equal(got, []string{"a", "b"}) {
			t.Errorf("%q reads as %q", raw, got)
		}
	}
}
