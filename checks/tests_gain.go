package checks

import (
	"maps"
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// testGain is what a change adds to tests, their helpers and their data.
type testGain struct {
	arrivals arrivals
	revised  []*outline.Decl // the tests that stay and have lines replaced
	lines    int
	// added are the topics of the new lines, and reached those of the declarations around them too.
	added, reached wordSet
}

// arrival is a test whose name stands on an added line.
type arrival struct {
	*outline.Decl

	file          *index.File
	title, topics wordSet
}

// arrivals are looked up for each vanished test, and there may be thousands of both.
type arrivals struct {
	byName, byTitleWord map[string][]arrival
	byFile              map[*index.File][]arrival
	bodies              map[uint64]bool
}

func (a arrivals) add(test arrival) {
	a.byName[test.Name] = append(a.byName[test.Name], test)
	a.byFile[test.file] = append(a.byFile[test.file], test)
	a.bodies[test.Body] = true
	for word := range test.title {
		a.byTitleWord[word] = append(a.byTitleWord[word], test)
	}
}

func gainOf(in *Input) *testGain {
	gain := &testGain{added: wordSet{}, reached: wordSet{}, arrivals: arrivals{
		byName: map[string][]arrival{}, byTitleWord: map[string][]arrival{}, byFile: map[*index.File][]arrival{}, bodies: map[uint64]bool{},
	}}
	for _, file := range in.Files {
		if !outline.IsFixture(file.Path) && outline.IsDocument(file.Path) {
			continue // prose about tests
		}
		isTestFile := servesTests(in, file.File, 0) || hasWord(file.Path, " smoke e2e ")
		comments := commentsOf(file)
		var holder *outline.Decl
		counts := isTestFile
		for _, number := range gainedLines(file) {
			if decl := file.Outline.At(number); decl != holder {
				holder, counts = decl, isTestFile
				if decl != nil {
					counts = (isTestFile || decl.Testing) && gain.addHolder(file, decl)
				}
			}
			if counts && !outline.IsCommentLine(comments, number) {
				gain.added.addTopics(file.New.Line(number))
				gain.lines += count(strings.TrimSpace(file.New.Line(number)) != "")
			}
		}
	}
	maps.Copy(gain.reached, gain.added)
	return gain
}

// gainedLines returns the added lines, and those that a vanished test leaves
// behind: a diff may show a fold as the removal of only a test's first line.
func gainedLines(file *index.File) (lines []int) {
	for number := range file.AddedLines() {
		lines = append(lines, number)
	}
	for _, test := range vanishedTests(file) {
		for number := test.Start; number <= test.End; number++ {
			if now, kept := textdiff.MapLine(file.Hunks, number); kept {
				lines = append(lines, now)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// addHolder records a declaration with new lines, unless they check nothing more.
func (g *testGain) addHolder(file *index.File, decl *outline.Decl) bool {
	if !decl.IsFunc() {
		return true
	}
	old := oldVersion(file, decl)
	topics := wordSet{}.addTopics(sourceOf(file.New.Lines, decl))
	if decl.Kind == outline.Test && file.Adds(decl.Line) {
		g.arrivals.add(arrival{decl, file, wordSet{}.addTopics(decl.Name), topics})
	} else if decl.Kind == outline.Test && old != nil && old.Body != decl.Body && losesLines(file, old) {
		g.revised = append(g.revised, decl)
	}
	if isUncalled(file, decl) || (old != nil && decl.End-decl.Start <= old.End-old.Start && decl.Tokens <= old.Tokens) {
		return false
	}
	maps.Copy(g.reached, topics)
	return true
}

// isUncalled spots a test that was switched off by losing its prefix or annotation.
func isUncalled(file *index.File, decl *outline.Decl) bool {
	return decl.Kind != outline.Test && !decl.Implicit && (len(decl.Asserts) > 0 || decl.MayFail) &&
		!slices.ContainsFunc(file.Outline.Decls, func(other outline.Decl) bool {
			if !other.IsFunc() || other.Name == decl.Name {
				return false
			}
			return outline.Mentions(sourceOf(file.New.Lines, &other), decl.Name)
		})
}

func losesLines(file *index.File, old *outline.Decl) bool {
	return slices.ContainsFunc(file.Hunks, func(hunk textdiff.Hunk) bool {
		return hunk.OldCount > 0 && hunk.OldStart <= old.End && hunk.OldEnd() > old.Start
	})
}

// renames looks for a new test with the same name, or with a similar name
// that does not turn to another subject. Any may succeed a test without a title.
func (g *testGain) renames(t *trace) bool {
	succeeds := func(other arrival) bool {
		return len(t.title) == 0 || strings.HasPrefix(t.test.Name, "{") || strings.TrimRight(other.Name, "0123456789") == t.test.Name
	}
	isSimilar := func(other arrival) bool {
		shared := t.title.countIn(other.title)
		return (3*shared >= len(t.title)+len(other.title) || shared == min(len(t.title), len(other.title))) && t.suits(other.topics)
	}
	for word := range t.title {
		if slices.ContainsFunc(g.arrivals.byTitleWord[word], isSimilar) {
			return true
		}
	}
	return len(g.arrivals.byName[t.test.Name]) > 0 || slices.ContainsFunc(g.arrivals.byFile[t.file], succeeds)
}

func earlierGains(in *Input) (gains []*testGain) {
	for _, change := range earlierChanges(in, adjacentCommits, outline.IsTest) {
		gains = append(gains, gainOf(&Input{Change: change}))
	}
	return gains
}

// addedCode returns the lines of code that a change adds, without their indentation.
func addedCode(in *Input) wordSet {
	lines := wordSet{"": true}
	for file := range in.codeFiles() {
		comments := commentsOf(file)
		for number, line := range file.AddedLines() {
			if !outline.IsCommentLine(comments, number) {
				lines[strings.TrimSpace(line)] = true
			}
		}
	}
	return lines
}
