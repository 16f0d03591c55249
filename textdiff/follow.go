package textdiff

import (
	"slices"
	"sort"
	"strings"
)

// Added reports whether the hunks add the new line.
func Added(hunks []Hunk, line int) bool { return Touches(hunks, line, line) }

// Touches reports whether the hunks add any of the new lines first to last, or
// remove lines from between them.
func Touches(hunks []Hunk, first, last int) bool {
	_, found := Touching(hunks, first, last)
	return found
}

// Touching returns the first hunk that Touches the lines, or else an empty one.
func Touching(hunks []Hunk, first, last int) (hunk Hunk, found bool) {
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].NewEnd() > first })
	if i == len(hunks) || hunks[i].NewStart > last {
		return Hunk{}, false
	}
	return hunks[i], true
}

// MapLine returns where an old line is in the new text. If the hunks remove
// it, kept is false and the result is where its replacement starts.
func MapLine(hunks []Hunk, oldLine int) (newLine int, kept bool) {
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].OldEnd() > oldLine })
	if i < len(hunks) && hunks[i].OldStart <= oldLine {
		return hunks[i].NewStart, false
	}
	if i == 0 {
		return oldLine, true
	}
	return oldLine + hunks[i-1].NewEnd() - hunks[i-1].OldEnd(), true
}

// Find returns each line at which the snippet's lines occur whole and in
// order, whatever their indentation.
func Find(lines, snippet []string) []int {
	var found []int
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	for i := 0; len(snippet) > 0 && i+len(snippet) <= len(lines); i++ {
		if slices.EqualFunc(lines[i:i+len(snippet)], snippet, same) {
			found = append(found, i+1)
		}
	}
	return found
}
