package index

import (
	"slices"
	"strings"
	"sync"

	"review/gitsrc"
	"review/gitsrc/outline"
	"review/textdiff"
)

// Change is a change with its outlines, and the indexes of both its sides. It
// is what checks, analysers and jobs read.
type Change struct {
	*gitsrc.Change
	Library *Library
	// Files are the files to review. Change.Files has the skipped ones too.
	Files         []*File
	Before, After *Index
	// Parts are Change.Parts, outlined.
	Parts []*Change

	historyOnce sync.Once
	history     []*gitsrc.Past
}

// File is a changed file to review.
type File struct {
	*gitsrc.File
	// Outline and OldOutline are nil where the file is absent or has no parser.
	Outline, OldOutline *outline.Outline
	// Touched are the declarations with a changed line, their doc comment apart.
	Touched []*outline.Decl
	// Declared are the declarations whose symbols are new: added or renamed,
	// but not moved here from another file of the change.
	Declared []*outline.Decl
	// Removed are the old declarations whose symbols have left this file.
	Removed []*outline.Decl
}

// Describe outlines a change and its parts.
func (l *Library) Describe(change *gitsrc.Change) *Change {
	described := &Change{Change: change, Library: l, Before: l.Index(change.Old), After: l.Index(change.New)}
	for _, file := range change.Files {
		if file.Skipped == "" {
			described.Files = append(described.Files, &File{File: file})
		}
	}
	l.outlineFiles(described.Files, false)
	for _, part := range change.Parts {
		if part == change {
			described.Parts = append(described.Parts, described)
		} else {
			described.Parts = append(described.Parts, l.Describe(part))
			l.ExpectHistory([]string{part.Base})
		}
	}
	return described
}

// WithSketches returns the change as model jobs see it: a file with no parser,
// in it or in its trees, has a sketch for an outline. No check may rest on one.
func (c *Change) WithSketches() *Change {
	sketched := &Change{Change: c.Change, Library: c.Library, Files: slices.Clone(c.Files), Before: c.Before.withSketches(), After: c.After.withSketches(), Parts: c.Parts}
	var unparsed []*File
	for i, file := range c.Files {
		if file.Outline == nil && file.OldOutline == nil {
			sketched.Files[i] = &File{File: file.File}
			unparsed = append(unparsed, sketched.Files[i])
		}
	}
	c.Library.outlineFiles(unparsed, true)
	return sketched
}

func (l *Library) outlineFiles(files []*File, sketches bool) {
	var sides []gitsrc.Entry
	for _, file := range files {
		sides = append(sides, file.Old.Entry, file.New.Entry)
	}
	outlines := l.outlinesOf(sides, sketches)
	for i, file := range files {
		file.OldOutline, file.Outline = outlines[2*i].Outline, outlines[2*i+1].Outline
		file.compareDecls()
	}
	forgetMoves(files)
}

// File returns the reviewed file at a path, or nil.
func (c *Change) File(path string) *File {
	at, found := slices.BinarySearchFunc(c.Files, path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return nil
	}
	return c.Files[at]
}

// Whole returns a side with its text, even if that is shelved. If it cannot be
// read, Library.Err says so.
func (c *Change) Whole(side gitsrc.Side) gitsrc.Side {
	side, err := c.Repo.Unshelve(side)
	c.Library.fail(err)
	return side
}

func (f *File) compareDecls() {
	reversed := make([]textdiff.Hunk, len(f.Hunks))
	for i, h := range f.Hunks {
		reversed[i] = textdiff.Hunk{OldStart: h.NewStart, OldCount: h.NewCount, NewStart: h.OldStart, NewCount: h.OldCount}
	}
	f.Touched = touchedBy(f.Hunks, f.Outline, f.OldOutline)
	f.Declared = surplus(f.Touched, f.Hunks, f.Outline, f.OldOutline)
	f.Removed = surplus(touchedBy(reversed, f.OldOutline, f.Outline), reversed, f.OldOutline, f.Outline)
}

func touchedBy(hunks []textdiff.Hunk, side, other *outline.Outline) (touched []*outline.Decl) {
	for i := 0; side != nil && i < len(side.Decls); i++ {
		if decl := &side.Decls[i]; textdiff.Touches(hunks, decl.Start, decl.End) || losesTail(hunks, decl, other) {
			touched = append(touched, decl)
		}
	}
	return touched
}

// losesTail reports whether a function's last lines are cut, which shows on
// none of its own where no bracket closes it, as in Python.
func losesTail(hunks []textdiff.Hunk, decl *outline.Decl, other *outline.Outline) bool {
	at, found := slices.BinarySearchFunc(hunks, decl.End+1, func(h textdiff.Hunk, line int) int { return h.NewStart - line })
	if !found || !decl.IsFunc() {
		return false
	}
	was := other.At(hunks[at].OldStart)
	return was != nil && was.Start < hunks[at].OldStart && was.Symbol() == decl.Symbol()
}

// surplus returns the touched declarations whose symbols one side has more
// often than the other. Among overloads, that is those whose first line changed.
func surplus(touched []*outline.Decl, hunks []textdiff.Hunk, side, other *outline.Outline) (extra []*outline.Decl) {
	if len(touched) == 0 {
		return nil
	}
	here, there := countSymbols(side), countSymbols(other)
	for _, decl := range touched {
		if symbol := decl.Symbol(); there[symbol] == 0 || here[symbol] > there[symbol] && textdiff.Added(hunks, decl.Start) {
			extra = append(extra, decl)
			here[symbol]--
		}
	}
	return extra
}

func countSymbols(o *outline.Outline) map[string]int {
	counts := map[string]int{}
	for i := 0; o != nil && i < len(o.Decls); i++ {
		counts[o.Decls[i].Symbol()]++
	}
	return counts
}

func forgetMoves(files []*File) {
	removed := map[string]int{}
	for _, file := range files {
		for _, decl := range file.Removed {
			removed[decl.Symbol()]++
		}
	}
	for _, file := range files {
		file.Declared = slices.DeleteFunc(file.Declared, func(decl *outline.Decl) bool {
			removed[decl.Symbol()]--
			return removed[decl.Symbol()] >= 0
		})
	}
}

// Ref places a declaration of the file's new side.
func (f *File) Ref(decl *outline.Decl) Ref { return Ref{Path: f.Path, Outline: f.Outline, Decl: decl} }
