package evidence

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// looseRuns groups the changes outside the outline's functions. In source, context
// takes in the statement around a change, such as a route with its handler, and
// stops at a blank line after that, so that edits elsewhere leave it unchanged.
func looseRuns(file *index.File, rows []row) [][]row {
	changed := func(r row) bool { return r.function == nil && r.changed() }
	around, nearby := make([]bool, len(rows)), make([]bool, len(rows))
	if outline.Language(file.Path) != "" {
		between := betweenStatements(rows)
		open := func(at int) bool { return rows[at].function == nil && !between[at] }
		around = nearChanges(rows, nearInCode, open, func(r row) bool { return changed(r) && !isImport(r.Text) })
		nearby = nearChanges(rows, nearImport, open, changed)
	}
	if !file.Outline.Parsed() {
		nearby = nearChanges(rows, nearInFile, func(at int) bool { return rows[at].function == nil }, changed)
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

// betweenStatements marks the old blank lines that come before a line at the margin.
func betweenStatements(rows []row) []bool {
	between, opens := make([]bool, len(rows)), true
	for at, r := range slices.Backward(rows) {
		if strings.TrimSpace(r.Text) == "" {
			between[at] = r.Mark == Kept && opens
		} else {
			opens = textdiff.Indent(r.Text) == 0
		}
	}
	return between
}
