package evidence

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

const (
	// wholeBytes leaves room for context in a packet. It is some 300 lines.
	wholeBytes = 12 << 10
	// In a longer function, or in a statement outside any, only the lines this
	// near to a change are shown.
	nearInCode = 30
	// maxEditBytes is where an edit is cut into parts. That may part old lines
	// from new, so it is better to outgrow a packet first.
	maxEditBytes = 24 << 10
	// nearInFile is the least context of a change in a file with no outline.
	nearInFile = 10
	// nearLine is for a line that stands alone, as an import or a translation does.
	nearLine = 3
	// maxRemovedRun bounds what is shown of one deletion.
	maxRemovedRun = 120
	// maxAddedLine is where a very long line is continued on the next.
	maxAddedLine = 2000
)

// Edit is a changed function, or a run of changes outside any function.
type Edit struct {
	Excerpt
	File *index.File
	// Function is nil for changes outside any function.
	Function *outline.Decl
	// Gone are the old declarations that these lines remove or rename.
	Gone []*outline.Decl
	// Mechanical says that a function in a test file only has edits that are made in many places, and none to an assertion.
	Mechanical bool
}

// row is a line of a file's whole diff.
type row struct {
	Line

	function *outline.Decl
	gone     *outline.Decl // the removed declaration that this line named
	// mechanical says that its hunk is.
	mechanical bool
}

func (r row) changed() bool { return r.Mark != Kept && strings.TrimSpace(r.Text) != "" }

// Edits divides a file's changes, so that each changed line is in one edit.
func (s *Source) Edits(file *index.File) []Edit {
	var edits []Edit
	var functions []*outline.Decl
	rowsOf := map[*outline.Decl][]row{}
	rows := s.rows(file)
	for _, r := range rows {
		if rowsOf[r.function] == nil && r.function != nil {
			functions = append(functions, r.function)
		}
		rowsOf[r.function] = append(rowsOf[r.function], r)
	}
	for _, function := range functions {
		if slices.ContainsFunc(rowsOf[function], row.changed) {
			edits = append(edits, functionEdits(file, function, rowsOf[function])...)
		}
	}
	for _, run := range looseRuns(file, rows) {
		edits = append(edits, editsOf(file, nil, run)...)
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Lines[0].Number - b.Lines[0].Number })
	return edits
}

// rows interleaves the old and new lines, and gives each its function.
func (s *Source) rows(file *index.File) []row {
	before, after := s.side(&file.Old), s.side(&file.New)
	oldOwners, owners := functionsByLine(file.OldOutline, len(before)), functionsByLine(file.Outline, len(after))
	heirs := heirsOf(file, oldOwners, owners)
	named := map[int]*outline.Decl{}
	for _, decl := range file.Removed {
		named[decl.Line] = decl
	}
	rows := make([]row, 0, len(after))
	next := 1
	advance := func(end int, mark Mark, mechanical bool) {
		for ; next < end; next++ {
			rows = append(rows, row{Line: Line{next, mark, after[next-1]}, function: owners[next], mechanical: mechanical})
		}
	}
	isTest := outline.IsTest(file.Path)
	for _, hunk := range file.Hunks {
		advance(hunk.NewStart, Kept, false)
		shown, mechanical := 0, isTest && s.isMechanical(file, hunk)
		for line := hunk.OldStart; line < hunk.OldEnd(); line++ {
			was := oldOwners[line]
			r := row{Line{min(next, len(after)), Removed, before[line-1]}, heirs[was], named[line], mechanical}
			if was == nil && next < len(owners) && owners[next-1] == owners[next] { // the old side's parser lost it
				r.function = owners[next]
			}
			if r.gone == nil && (r.function == nil && onlyGoingMatters(file, was) || shown >= maxRemovedRun) {
				r.Mark, r.Text = Omitted, ""
			} else {
				shown++
			}
			rows = append(rows, r)
		}
		advance(hunk.NewEnd(), Added, mechanical)
	}
	advance(len(after)+1, Kept, false)
	return rows
}

// onlyGoingMatters reports whether an old function is deleted, and its callers will
// show the effect. An override has none, and one that a comment swallows keeps its lines.
func onlyGoingMatters(file *index.File, old *outline.Decl) bool {
	if old == nil {
		return false
	}
	_, kept := textdiff.MapLine(file.Hunks, old.Line)
	return !kept && (!old.Implicit || old.Testing)
}

// functionsByLine gives each line its outermost function, or nil.
func functionsByLine(o *outline.Outline, lines int) []*outline.Decl {
	owners := make([]*outline.Decl, lines+2)
	for i := 0; o != nil && i < len(o.Decls); i++ {
		decl := &o.Decls[i]
		if !decl.IsFunc() || decl.End > lines || owners[decl.End] != nil {
			continue
		}
		for line := decl.DocStart; line <= decl.End; line++ {
			owners[line] = decl
		}
	}
	return owners
}

// heirsOf maps each old function that loses lines to the one that succeeds it:
// the function now in its place if that is new, has its symbol or took its lines,
// or else another with its symbol.
func heirsOf(file *index.File, oldOwners, owners []*outline.Decl) map[*outline.Decl]*outline.Decl {
	bySymbol := map[string]*outline.Decl{}
	for _, decl := range slices.Compact(slices.Clone(owners)) {
		if decl != nil {
			bySymbol[decl.Symbol()] = decl
		}
	}
	heirs := map[*outline.Decl]*outline.Decl{nil: nil}
	for line := range file.RemovedLines() {
		old := oldOwners[line]
		if _, known := heirs[old]; known {
			continue
		}
		place, kept := textdiff.MapLine(file.Hunks, old.Line)
		inPlace := owners[min(place, len(owners)-1)]
		heirs[old] = bySymbol[old.Symbol()]
		if inPlace != nil && (inPlace.Symbol() == old.Symbol() || heirs[old] == nil && (kept || file.Adds(inPlace.Line))) {
			heirs[old] = inPlace
		}
	}
	return heirs
}

// Unreplaced returns the old functions of a file that nothing there succeeds, whose
// bodies its edits leave out.
func (s *Source) Unreplaced(file *index.File) []Excerpt {
	if len(file.Removed) == 0 {
		return nil
	}
	before := s.side(&file.Old)
	oldOwners := functionsByLine(file.OldOutline, len(before))
	heirs := heirsOf(file, oldOwners, functionsByLine(file.Outline, len(file.New.Lines)))
	var deleted []Excerpt
	for _, decl := range file.Removed {
		if decl.Line < len(oldOwners) && oldOwners[decl.Line] == decl && heirs[decl] == nil {
			lines := pick(before, decl.Start, decl.End, nil)
			for i := range lines {
				lines[i].Mark = Removed
			}
			deleted = append(deleted, Excerpt{Path: file.Old.Path, Symbol: decl.Symbol(), Lines: lines})
		}
	}
	return deleted
}

// functionEdits leaves a function whole, unless it is too long, it is a test with mechanical
// edits, or only its comments change, which the claims job compares with the rest.
func functionEdits(file *index.File, function *outline.Decl, rows []row) []Edit {
	size, changes, mechanical := 0, Edit{File: file}, true
	for _, r := range rows {
		if size += len(r.Text) + 4; r.changed() {
			changes.Lines, mechanical = append(changes.Lines, r.Line), mechanical && r.mechanical && !slices.Contains(function.Asserts, r.Number)
		}
	}
	switch {
	case mechanical:
		abridge(rows, function, nearLine)
	case len(changes.code()) == 0 && file.Outline.Parsed() && function.Kind != outline.Test:
		abridge(rows, function, nearInFile)
	case size > wholeBytes:
		abridge(rows, function, nearInCode)
	}
	edits := editsOf(file, function, rows)
	for i := range edits {
		edits[i].Mechanical = mechanical
	}
	return edits
}

// abridge keeps a function's opening, and what is within reach of its changes.
func abridge(rows []row, function *outline.Decl, reach int) {
	near := nearChanges(rows, reach, func(int) bool { return true }, row.changed)
	for i, r := range rows {
		if !near[i] && (r.Number < function.Start || r.Number > function.Line+2) {
			rows[i].Mark, rows[i].Text = Omitted, ""
		}
	}
}

// nearChanges marks the changed rows, and those up to reach from one, as far as
// open allows.
func nearChanges(rows []row, reach int, open func(at int) bool, changed func(row) bool) []bool {
	near := make([]bool, len(rows))
	for at, r := range rows {
		if !changed(r) {
			continue
		}
		near[at] = true
		for _, step := range []int{-1, 1} {
			for i, left := at+step, reach; left > 0 && i >= 0 && i < len(rows) && !changed(rows[i]) && open(i); i += step {
				if near[i] = true; rows[i].Mark != Omitted {
					left--
				}
			}
		}
	}
	return near
}

// editsOf makes one edit of the rows, or several if they are too many for one.
func editsOf(file *index.File, function *outline.Decl, rows []row) []Edit {
	var edits []Edit
	size := maxEditBytes
	for _, r := range rows {
		for _, line := range r.shown() {
			if size += len(line.Text) + 4; size > maxEditBytes {
				edits, size = append(edits, Edit{Excerpt: Excerpt{Path: file.Path}, File: file, Function: function}), len(line.Text)
			}
			edit := &edits[len(edits)-1]
			if line.Mark == Omitted {
				edit.Lines = omit(edit.Lines)
			} else {
				edit.Lines = append(edit.Lines, line)
			}
			if r.gone != nil {
				edit.Gone = append(edit.Gone, r.gone)
			}
		}
	}
	edits = slices.DeleteFunc(edits, func(edit Edit) bool { return !slices.ContainsFunc(edit.Lines, Line.Changed) })
	for i := range edits {
		if function != nil {
			edits[i].Symbol = function.Symbol()
		} else if around := edits[i].around(); around != nil && !around.IsFunc() {
			edits[i].Symbol = around.Symbol()
		}
		if function != nil && len(edits) > 1 {
			edits[i].Role = "part"
		}
	}
	return edits
}

// around returns the declaration of the first change, if the edit opens inside one.
func (e Edit) around() *outline.Decl {
	if e.File.Outline.At(e.Lines[0].Number) == nil {
		return nil
	}
	return e.holder(e.Lines[slices.IndexFunc(e.Lines, Line.Changed)])
}

// Changed reports whether the change adds or removes the line.
func (l Line) Changed() bool { return l.Mark == Added || l.Mark == Removed }

// shown is the row as a prompt has it: nothing if it is blank, and several
// lines if it is added and very long, as all that is added must be read.
func (r row) shown() []Line {
	switch {
	case r.Mark == Omitted:
		return []Line{r.Line}
	case strings.TrimSpace(r.Text) == "":
		return nil
	case r.Mark != Added:
		return []Line{{r.Number, r.Mark, textdiff.Clip(r.Text, maxKeptLine)}}
	}
	var lines []Line
	rest := r.Text
	for len(rest) > maxAddedLine {
		cut := len(textdiff.Prefix(rest, maxAddedLine))
		lines, rest = append(lines, Line{r.Number, Added, rest[:cut]}), rest[cut:]
	}
	return append(lines, Line{r.Number, Added, rest})
}
