package evidence

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// looseRuns groups the changes outside the outline's functions. In source, context
// takes in the statement around a change, such as a route with its handler or a
// method that no parser found, and stops at a blank line after that, so that
// edits elsewhere leave it unchanged.
func looseRuns(file *index.File, rows []row) [][]row {
	changed := func(r row) bool { return r.function == nil && r.changed() }
	around, nearby := make([]bool, len(rows)), make([]bool, len(rows))
	if outline.Language(file.Path) != "" {
		between := betweenStatements(rows, file.Outline == nil)
		around = nearChanges(rows, nearInCode, func(at int) bool { return rows[at].function == nil && !between[at] }, changed)
	}
	if file.Outline == nil {
		nearby = nearChanges(rows, nearInFile, func(int) bool { return true }, changed)
	}
	var runs [][]row
	inRun := false
	for at, r := range rows {
		near := around[at] || nearby[at]
		if near && !inRun {
			runs = append(runs, nil)
		}
		if inRun = near; near {
			runs[len(runs)-1] = append(runs[len(runs)-1], r)
		}
	}
	return runs
}

// memberOpenings begin a class's members, and no statement, in most languages
// that have no parser.
var memberOpenings = []string{"///", "/**", "@", "public ", "private ", "protected ", "internal ", "static ", "override ", "func ", "function ", "def "}

// betweenStatements marks the old blank lines that come before a line at the
// margin or, if members are unparsed, before one of them.
func betweenStatements(rows []row, unparsed bool) []bool {
	between, opens := make([]bool, len(rows)), true
	for at, r := range slices.Backward(rows) {
		text := strings.TrimSpace(r.Text)
		if text == "" {
			between[at] = r.Mark == Kept && opens
			continue
		}
		opens = textdiff.Indent(r.Text) == 0 ||
			unparsed && slices.ContainsFunc(memberOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) })
	}
	return between
}
