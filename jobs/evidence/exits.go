package evidence

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

const maxExits = 4

// Exits reports whether a line may end its function, or hand out a result.
func Exits(line string) bool {
	return slices.ContainsFunc(outline.Words(line), func(word string) bool {
		return slices.Contains([]string{"return", "throw", "raise", "panic", "yield"}, word)
	})
}

// WithExits returns at most limit lines of a declaration in the reviewed tree.
// Callers rely on how a function ends, so a long one shows its last exits too.
func (s *Source) WithExits(ref index.Ref, limit int) Excerpt { return s.shortened(ref, limit, nil) }

// shortened is WithExits with some more lines that must survive the cut.
func (s *Source) shortened(ref index.Ref, limit int, kept []int) Excerpt {
	if ref.IsFunc() && ref.End >= ref.Line+limit {
		kept = append(kept, lastExits(ref, s.Lines(s.After, ref.Path), ref.Line+limit-maxExits)...)
	}
	return s.declaration(s.After, ref, limit-len(kept), kept)
}

// lastExits returns the lines of a function's last different exits, from first on.
func lastExits(ref index.Ref, lines []string, first int) (numbers []int) {
	var seen []string
	last := min(ref.End, len(lines))
	wantsValue := endsInValue.isOf(ref.Path)
	for line := last; line >= first && len(seen) < maxExits; line-- {
		text := strings.TrimSpace(lines[line-1])
		code := codeOf(text)
		isValue := wantsValue && strings.Trim(code, "})];, ") != "" && code != "end"
		if isComment(ref.Outline, line, text) || !isValue && !Exits(code) || slices.Contains(seen, text) {
			continue
		}
		numbers, seen, wantsValue = append(numbers, line), append(seen, text), false
		if line < last && strings.TrimRight(code, "([{") != code { // its value starts on the next line
			numbers = append(numbers, line+1)
		}
	}
	return numbers
}
