package checks

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

// This file holds what the checks on code share.

// codeFiles yields the changed source files, deleted ones too. Fixtures are
// left out: they are often wrong on purpose.
func (in *Input) codeFiles() iter.Seq[*index.File] {
	return func(yield func(*index.File) bool) {
		for _, file := range in.Files {
			if outline.Language(file.Path) != "" && !outline.IsFixture(file.Path) && !yield(file) {
				return
			}
		}
	}
}

// textFiles yields each changed file that has text after the change, skipped or not.
// Large texts are read one at a time, so callers should keep no part of them.
func (in *Input) textFiles() iter.Seq[*gitsrc.File] {
	return func(yield func(*gitsrc.File) bool) {
		for _, file := range in.Change.Change.Files {
			whole := *file
			if whole.New = in.Whole(file.New); whole.New.Text != "" && !yield(&whole) {
				return
			}
		}
	}
}

// newDecls yields each declaration that the change adds or renames.
func (in *Input) newDecls() iter.Seq2[*index.File, *outline.Decl] {
	return func(yield func(*index.File, *outline.Decl) bool) {
		for file := range in.codeFiles() {
			for _, decl := range file.Declared {
				if !yield(file, decl) {
					return
				}
			}
		}
	}
}

// newFuncs is newDecls for functions, without those that were only renamed.
func (in *Input) newFuncs() iter.Seq2[*index.File, *outline.Decl] {
	return func(yield func(*index.File, *outline.Decl) bool) {
		// A rename may change the names in a body too, so shapes are compared.
		removed := map[uint64]int{}
		for _, file := range in.Files {
			for _, decl := range file.Removed {
				removed[decl.Shape]++
			}
		}
		for file, decl := range in.newDecls() {
			if removed[decl.Shape]--; decl.IsFunc() && removed[decl.Shape] < 0 && !yield(file, decl) {
				return
			}
		}
	}
}

// novelty returns a test of whether a line is new: added, and not merely moved
// or spaced anew. Each removed line accounts for one added line.
func (in *Input) novelty() func(file *index.File, line int) bool {
	removed := sync.OnceValue(func() map[string]int {
		counts := map[string]int{}
		for _, file := range in.Files {
			for _, text := range file.RemovedLines() {
				counts[unspaced(text)]++
			}
		}
		return counts
	})
	return func(file *index.File, line int) bool {
		if !file.Adds(line) {
			return false
		}
		text := unspaced(file.New.Line(line))
		removed()[text]--
		return removed()[text] < 0
	}
}

func unspaced(line string) string { return strings.Join(strings.Fields(line), "") }

// oncePerEdit returns what read makes of the edit that adds a line. It gives
// read the numbers of the old lines that the edit takes away, blank ones apart.
func oncePerEdit[T any](read func(file *index.File, old []int) T) func(file *index.File, line int) T {
	type edit struct {
		file *index.File
		textdiff.Hunk
	}
	known := oncePer(func(e edit) T {
		var old []int
		for number := e.OldStart; number < e.OldEnd(); number++ {
			if strings.TrimSpace(e.file.Old.Line(number)) != "" {
				old = append(old, number)
			}
		}
		return read(e.file, old)
	})
	return func(file *index.File, line int) T {
		hunk, _ := textdiff.Touching(file.Hunks, line, line)
		return known(edit{file, hunk})
	}
}

// newMarks yields the marks of the given kinds that start on a new line.
func (in *Input) newMarks(kinds ...outline.MarkKind) iter.Seq2[*index.File, outline.Mark] {
	return func(yield func(*index.File, outline.Mark) bool) {
		isNew := in.novelty()
		for file := range in.codeFiles() {
			for _, mark := range marksOf(file.Outline, kinds...) {
				if isNew(file, mark.Start) && !yield(file, mark) {
					return
				}
			}
		}
	}
}

// oncePer remembers what a reading of a whole file or declaration gave, for its next finding.
func oncePer[K comparable, T any](read func(K) T) func(K) T {
	known := map[K]T{}
	return func(key K) T {
		value, ok := known[key]
		if !ok {
			value = read(key)
			known[key] = value
		}
		return value
	}
}

// declIn is a declaration with its file, as a key for oncePer.
type declIn struct {
	file *index.File
	*outline.Decl
}

// gainsMarks reports whether a file has more marks of these kinds than it had.
// If not, one on an added line is an old one, edited.
func gainsMarks(file *index.File, kinds ...outline.MarkKind) bool {
	return len(marksOf(file.Outline, kinds...)) > len(marksOf(file.OldOutline, kinds...))
}

func marksOf(o *outline.Outline, kinds ...outline.MarkKind) (marks []outline.Mark) {
	for i := 0; o != nil && i < len(o.Marks); i++ {
		if slices.Contains(kinds, o.Marks[i].Kind) {
			marks = append(marks, o.Marks[i])
		}
	}
	return marks
}

// commentsOf returns the comments of a file after the change, parser or none.
func commentsOf(file *index.File) []outline.Comment {
	if file.Outline != nil {
		return file.Outline.Comments
	}
	return outline.Comments(file.Path, file.New.Text)
}

// sourceOf returns a declaration's lines, without its doc comment.
func sourceOf(lines []string, decl *outline.Decl) string {
	return strings.Join(lines[min(decl.Start-1, len(lines)):min(decl.End, len(lines))], "\n")
}

// hasWord reports whether one of the words of a name or path is in the list.
func hasWord(name, list string) bool {
	return slices.ContainsFunc(outline.Words(name), func(word string) bool { return isListed(list, word) })
}

// isSample reports whether a file is there to be read or run on its own, and is
// no part of the product.
func isSample(file string) bool {
	return hasWord(file, " example examples sample samples demo demos bench benches benchmark benchmarks docs tutorial tutorials playground ")
}

// testsTypes reports whether a file is a test for the type checker, whose code never runs.
func testsTypes(file string) bool {
	if !outline.IsTest(file) || !isListed(" typescript tsx python ", outline.Language(file)) {
		return false
	}
	return strings.Contains(file, ".test-d.") || strings.Contains(file, ".tst.") ||
		isListed(" ts types ", path.Base(path.Dir(file))) || hasWord(path.Dir(file), " typing typings ")
}

// isTooling reports whether a file builds or maintains the product.
func isTooling(file string) bool {
	inFolder := slices.ContainsFunc(strings.Split(file, "/"), func(folder string) bool { return isListed(" scripts buildSrc ", folder) })
	return inFolder || strings.Contains(file, ".config.") || strings.HasPrefix(file, ".github/") || hasWord(path.Base(file), " gulpfile gruntfile noxfile ")
}

func findingAt(file *index.File, decl *outline.Decl, message, fix string) report.Finding {
	return report.Finding{File: file.Path, Line: decl.Line, Symbol: decl.Symbol(), Message: message, Fix: fix}
}
