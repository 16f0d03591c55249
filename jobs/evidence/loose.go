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
		nearby = nearChanges(rows, nearLine, open, changed)
	}
	if !file.Outline.Parsed() {
		reach := nearInFile
		if outline.IsLocalised(file.Path) {
			reach = nearLine
		}
		nearby = nearChanges(rows, reach, func(at int) bool { return rows[at].function == nil }, changed)
	}
	var keys keysAround
	var runs [][]row
	inRun := false
	for at, r := range rows {
		near := around[at] || nearby[at]
		if near && !inRun {
			runs = append(runs, keys.above(r))
		}
		if file.Outline == nil {
			keys.pass(r)
		}
		if inRun = near; near {
			runs[len(runs)-1] = append(runs[len(runs)-1], r)
		}
	}
	return runs
}

// keysAround holds the lines that a place in a file with no outline is indented
// under: the keys of YAML and JSON, or the elements of XML.
type keysAround []row

// maxKeys bounds how many are shown.
const maxKeys = 8

func (k *keysAround) pass(r row) {
	if code := withoutComment(r.Text); r.Mark != Removed && strings.ContainsFunc(code, outline.IsIdentifierRune) && !strings.HasPrefix(code, "</") {
		*k = append(k.outside(r), r)
	}
}

func (k *keysAround) outside(r row) []row {
	keys := *k
	for len(keys) > 0 && textdiff.Indent(keys[len(keys)-1].Text) >= textdiff.Indent(r.Text) {
		keys = keys[:len(keys)-1]
	}
	return keys
}

// above returns the keys of a run's first row, as background.
func (k *keysAround) above(first row) (rows []row) {
	keys := k.outside(first)
	if strings.TrimSpace(first.Text) == "" { // which tells nothing by its indentation
		keys = (*k)[:max(len(*k)-1, 0)]
	}
	for _, key := range keys[max(len(keys)-maxKeys, 0):] {
		rows = append(rows, row{Line: Line{key.Number, Kept, key.Text}})
	}
	if len(rows) > 0 && rows[len(rows)-1].Number < first.Number-1 {
		rows = append(rows, row{Line: Line{Mark: Omitted}})
	}
	return rows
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
