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
func (s *Source) WithExits(ref index.Ref, limit int) Excerpt {
	lines := s.Lines(s.After, ref.Path)
	var exits []int
	for line := min(ref.End, len(lines)); ref.IsFunc() && ref.End >= ref.Line+limit && line >= ref.Line+limit-maxExits && len(exits) < maxExits; line-- {
		code := strings.TrimSpace(lines[line-1])
		same := func(other int) bool { return strings.TrimSpace(lines[other-1]) == code }
		if Exits(withoutComment(withoutStrings(code))) && !isComment(ref.Outline, line, code) && !slices.ContainsFunc(exits, same) {
			exits = append(exits, line)
		}
	}
	return s.declaration(s.After, ref, limit-len(exits), exits)
}
