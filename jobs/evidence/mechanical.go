package evidence

import (
	"slices"
	"strings"
	"unicode"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// A rename or a new argument is the same edit in many places. In a test each is
// shown with less around it. Elsewhere the line that it breaks may be far from it.

// manyPlaces is how many hunks must make an edit for it to be mechanical.
const manyPlaces = 6

// substitution is what differs between a line and the one that replaces it.
type substitution struct{ old, new string }

// substitutions returns those of a hunk that replaces line for line, or else nil.
func substitutions(file *index.File, hunk textdiff.Hunk) (made []substitution) {
	for i := 0; hunk.OldCount == hunk.NewCount && i < hunk.NewCount; i++ {
		was, now := file.Old.Line(hunk.OldStart+i), file.New.Line(hunk.NewStart+i)
		same := 0
		for same < min(len(was), len(now)) && was[same] == now[same] {
			same++
		}
		before, _ := cutLastWord(was[:same])
		was, now = was[len(before):], now[len(before):]
		for same = 0; same < min(len(was), len(now)) && was[len(was)-1-same] == now[len(now)-1-same]; {
			same++
		}
		same -= len(outline.LeadingWord(was[len(was)-same:]))
		if one := (substitution{was[:len(was)-same], now[:len(now)-same]}); !slices.Contains(made[max(len(made)-1, 0):], one) {
			made = append(made, one)
		}
	}
	return made
}

// isOfNames leaves out an operator or a number, which may be right in one place and wrong in the next.
func (s substitution) isOfNames() bool { return strings.ContainsFunc(s.old+s.new, unicode.IsLetter) }

func countSubstitutions(files []*index.File) map[substitution]int {
	counts := map[substitution]int{}
	for _, file := range files {
		for _, hunk := range file.Hunks {
			for _, made := range substitutions(file, hunk) {
				counts[made]++
			}
		}
	}
	return counts
}

// isMechanical reports whether a hunk only makes edits that many others make.
func (s *Source) isMechanical(file *index.File, hunk textdiff.Hunk) bool {
	made := substitutions(file, hunk)
	return len(made) > 0 && !slices.ContainsFunc(made, func(one substitution) bool { return !one.isOfNames() || s.substituted()[one] < manyPlaces })
}
