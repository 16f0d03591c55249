package github

import (
	"fmt"
	"strings"

	"review/report"
)

// changedFile is a file of the pull request. A binary or huge one has no patch.
type changedFile struct{ Filename, Patch string }

// shownLines maps the number of each line that takes a comment, which is an
// added or context line of a hunk, to its text.
func shownLines(patch string) map[int]string {
	lines, next := map[int]string{}, 0
	for line := range strings.Lines(patch) {
		switch line[0] {
		case '@':
			_, after, _ := strings.Cut(line, " +")
			if _, err := fmt.Sscanf(after, "%d", &next); err != nil {
				next = 0
			}
		case '+', ' ':
			if next > 0 {
				lines[next] = strings.TrimSpace(line[1:])
				next++
			}
		}
	}
	return lines
}

// lineFor returns where to comment on a finding, or 0. A review of GitHub's
// merge commit numbers lines differently, so a snippet that occurs once decides.
func lineFor(f report.Finding, shown map[int]string) int {
	text, isShown := shown[f.Line]
	if f.Line > 0 && f.Snippet != "" && !strings.Contains(text, f.Snippet) {
		var same []int
		for number, text := range shown {
			if text == f.Snippet {
				same = append(same, number)
			}
		}
		if len(same) == 1 {
			return same[0]
		}
	}
	if !isShown {
		return 0
	}
	return f.Line
}
