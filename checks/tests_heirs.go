package checks

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// succession is how far new test code makes up for the tests that a file loses.
type succession int

const (
	unreplaced succession = iota
	partlyReplaced
	replacedInFull
)

// Fewer added lines hold no rewritten test.
const reworkLines = 10

// heir is a test that the change adds or adds to.
type heir struct {
	file  *index.File
	title []string // of a new test, with its file's
	words wordSet  // on its added lines
	lines int      // how many are added
}

func heirsOf(in *Input) (heirs []heir) {
	for _, file := range in.Files {
		for _, test := range file.Touched {
			if test.Kind != outline.Test {
				continue
			}
			found := heir{file: file, words: wordSet{}}
			if file.Adds(test.Line) {
				found.title = titleWords(test.Name + " " + fileTitle(file.Path))
			}
			for line := test.Start; line <= test.End; line++ {
				if file.Adds(line) && !isCommentLine(file.Outline.Comments, line) {
					found.words.add(file.New.Line(line))
					found.lines++
				}
			}
			// A test that is only brought up to date checks nothing more.
			if old := oldVersion(file, test); old == nil || test.End-test.Start > old.End-old.Start {
				heirs = append(heirs, found)
			}
		}
	}
	return heirs
}

// successionOf weighs the lost tests against the new test code on their
// subjects. How much of the product changes has no say: a large edit breaks a
// test as a small one does.
func (f *testFate) successionOf(file *index.File, lost []*outline.Decl) succession {
	var lostLines, gainedLines, orphans int
	counted := map[int]bool{}
	for _, test := range lost {
		lostLines += test.End - test.Start + 1
		title, subject := titleWords(test.Name), f.subjectOf(test)
		orphaned := true
		for i, other := range f.heirs() {
			if family(other.file.Path) != family(file.Path) {
				continue
			}
			shared := sharedWords(title, other.title)
			if other.words[subject] || (shared >= 2 && (other.file == file || 2*shared >= len(title))) {
				gainedLines += other.lines * count(!counted[i])
				counted[i], orphaned = true, false
			}
		}
		orphans += count(orphaned)
	}
	switch {
	case orphans == 0 && 2*gainedLines >= lostLines: // a table of cases is shorter than the tests that it replaces
		return replacedInFull
	case gainedLines > 0 || slices.ContainsFunc(lost, func(test *outline.Decl) bool { return f.isEchoed(file, test) }):
		return partlyReplaced
	case len(f.heirs()) > 0 && f.added().lines >= reworkLines && !slices.ContainsFunc(f.in.Files, func(other *index.File) bool { return isProduct(other.Path) }):
		return partlyReplaced // the tests are reworked, and no edit to the code can have broken one
	}
	return unreplaced
}

// subjectOf returns the call that says most about a test: the one that the
// fewest files name, of those that outlive it.
func (f *testFate) subjectOf(test *outline.Decl) (subject string) {
	fewest := 0
	for _, name := range test.Calls {
		if hasWord(name, " assert expect require should to equal equals eq fatal fatalf errorf ") {
			continue
		}
		if files := len(f.in.After.Mentioning(name)); files > 0 && (subject == "" || files < fewest) {
			subject, fewest = name, files
		}
	}
	return subject
}

// isEchoed reports whether so much new test code is in a lost test's words
// that the test may go on there, in a form that cannot be told.
func (f *testFate) isEchoed(file *index.File, test *outline.Decl) bool {
	words := wordSet{}.add(strings.Replace(sourceOf(file.Old.Lines, test), test.Name, "", 1))
	return f.added().lines >= reworkLines && words.shareIn(f.added().words) >= 0.6
}
