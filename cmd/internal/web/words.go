package web

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"review/gitsrc"
	"review/textdiff"
)

// maxWordHunkLines spares rewrites, where marks are noise.
const maxWordHunkLines = 200

// span is the start and end of part of a line, in the UTF-16 units that
// JavaScript counts.
type span [2]int

// words is a run of lines cut into words, runs of space and single marks.
type words struct {
	texts []string
	lines []int
	spans []span
}

// markWords notes which words a hunk changes. It compares the hunk as a whole,
// so that an inserted or rewrapped line does not put the others out of step.
func markWords(file *gitsrc.File, hunk textdiff.Hunk, oldMarks, newMarks map[int][]span) {
	if hunk.OldCount == 0 || hunk.NewCount == 0 || hunk.OldCount+hunk.NewCount > maxWordHunkLines {
		return
	}
	before, after := cutWords(&file.Old, hunk.OldStart, hunk.OldEnd()), cutWords(&file.New, hunk.NewStart, hunk.NewEnd())
	removed, added := make([]bool, len(before.texts)), make([]bool, len(after.texts))
	for _, edit := range textdiff.Diff(before.texts, after.texts) {
		for i := edit.OldStart; i < edit.OldEnd(); i++ {
			removed[i-1] = true
		}
		for i := edit.NewStart; i < edit.NewEnd(); i++ {
			added[i-1] = true
		}
	}
	before.mark(removed, oldMarks)
	after.mark(added, newMarks)
}

func cutWords(side *gitsrc.Side, first, end int) (cut words) {
	for number := first; number < end; number++ {
		// Indentation is left out, as it would match that of any other line.
		rest := strings.TrimLeft(side.Line(number), " \t")
		for offset := len(side.Line(number)) - len(rest); rest != ""; {
			word := firstWord(rest)
			width := len(utf16.Encode([]rune(word)))
			cut.texts = append(cut.texts, word)
			cut.lines = append(cut.lines, number)
			cut.spans = append(cut.spans, span{offset, offset + width})
			rest, offset = rest[len(word):], offset+width
		}
	}
	return cut
}

func firstWord(text string) string {
	inWord := func(r rune) bool { return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	for _, alike := range []func(rune) bool{inWord, unicode.IsSpace} {
		if rest := strings.TrimLeftFunc(text, alike); len(rest) < len(text) {
			return text[:len(text)-len(rest)]
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

// mark records the changed words of each line that keeps a third of its text.
// The colour of the line says enough about the others.
func (w words) mark(changed []bool, marks map[int][]span) {
	for i := 0; i < len(w.texts); {
		line := w.lines[i]
		var spans []span
		var kept, total int
		for ; i < len(w.texts) && w.lines[i] == line; i++ {
			size := len(strings.TrimSpace(w.texts[i]))
			total += size
			switch last := len(spans) - 1; {
			case !changed[i]:
				kept += size
			case last >= 0 && w.spans[i][0]-spans[last][1] <= 1: // bridge one space or mark
				spans[last][1] = w.spans[i][1]
			default:
				spans = append(spans, w.spans[i])
			}
		}
		if len(spans) > 0 && 3*kept >= total {
			marks[line] = spans
		}
	}
}
