package checks

import (
	"path"
	"slices"
	"strings"
	"sync"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// testFate finds out where test code went. It reads the change only when asked.
type testFate struct {
	in    *Input
	kept  map[*index.File]map[string]int
	added func() testGain
	loss  func() *productLoss
	// arrivals are the tests whose names stand on added lines.
	arrivals func() []arrival
	heirs    func() []heir
}

type wordSet map[string]bool

func (s wordSet) add(text string) wordSet {
	for word := range outline.Identifiers(text) {
		s[word] = true
	}
	return s
}

// shareIn returns the share of the words that another set has too.
func (s wordSet) shareIn(others ...wordSet) float64 {
	shared := 0
	for word := range s {
		shared += count(slices.ContainsFunc(others, func(other wordSet) bool { return other[word] }))
	}
	return float64(shared) / float64(max(1, len(s)))
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

type arrival struct {
	*outline.Decl

	file  *index.File
	title []string
}

func newTestFate(in *Input) *testFate {
	return &testFate{
		in:    in,
		kept:  map[*index.File]map[string]int{},
		added: sync.OnceValue(func() testGain { return gainOf(in) }),
		loss:  sync.OnceValue(func() *productLoss { return lossOf(in) }),
		heirs: sync.OnceValue(func() []heir { return heirsOf(in) }),
		arrivals: sync.OnceValue(func() (arrivals []arrival) {
			for _, file := range in.Files {
				for _, test := range file.Touched {
					if test.Kind == outline.Test && file.Adds(test.Line) {
						arrivals = append(arrivals, arrival{test, file, titleWords(test.Name)})
					}
				}
			}
			return arrivals
		}),
	}
}

func (f *testFate) explains(file *index.File, test *outline.Decl) bool {
	if file.Outline != nil && file.Outline.Damaged && strings.Contains(file.New.Text, test.Name) {
		return true // the parser lost it, not the author
	}
	text := sourceOf(file.Old.Lines, test)
	return f.hasSuccessor(file, test, text) || f.usesRemovedCode(test.Owner+" "+borrowedWords(file, test)) || f.passesRemovedParameter(text) || f.namesRemovedCode(file, test) ||
		f.isCarriedOver(file, test, text) || f.hasTwin(file, test) || f.outlivedItsCode(file, test)
}

// hasSuccessor looks for a new test with the same body or a similar name, or
// one written in its place on the same subject.
func (f *testFate) hasSuccessor(file *index.File, test *outline.Decl, text string) bool {
	title, words := titleWords(test.Name), wordSet{}.add(text)
	place, _ := textdiff.MapLine(file.Hunks, test.Line)
	return slices.ContainsFunc(f.arrivals(), func(other arrival) bool {
		if other.Name == test.Name || (other.file == file && strings.TrimRight(other.Name, "0123456789") == test.Name) || other.Body == test.Body || areSimilar(title, other.title) {
			return true
		}
		if other.file != file || place < other.Start-1 || place > other.End+1 {
			return false
		}
		if sharedWords(title, other.title) >= 2 {
			return true
		}
		calls := wordSet{}.add(strings.Join(test.Calls, " "))
		return calls.shareIn(wordSet{}.add(strings.Join(other.Calls, " "))) > 0.8 && words.shareIn(wordSet{}.add(sourceOf(file.New.Lines, other.Decl))) >= 0.5
	})
}

// hasTwin reports whether the test was a copy of one that stays.
func (f *testFate) hasTwin(file *index.File, test *outline.Decl) bool {
	return slices.ContainsFunc(f.in.After.SameShape(test), func(twin index.Ref) bool {
		return twin.Body == test.Body && twin.Kind == outline.Test && (twin.Path == file.Path || twin.Name == test.Name)
	})
}

func titleWords(name string) []string {
	words := slices.DeleteFunc(outline.Words(name), func(word string) bool {
		return isListed(" test tests spec should it a an the to for with of in on is and when if ", word)
	})
	for i, word := range words {
		words[i] = stem(word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// areSimilar reports whether two titles share half of their words, or one holds the other.
func areSimilar(a, b []string) bool {
	shared := sharedWords(a, b)
	return shared > 0 && (2*shared >= len(a)+len(b)-shared || shared == min(len(a), len(b)))
}

func sharedWords(a, b []string) (shared int) {
	for _, word := range a {
		shared += count(slices.Contains(b, word))
	}
	return shared
}

// isCarriedOver reports whether other tests now have nearly all the words of
// text, which is part of an old test, or half of those that were its own.
func (f *testFate) isCarriedOver(file *index.File, test *outline.Decl, text string) bool {
	words, own, adopted := wordSet{}.add(text), wordSet{}, wordSet{}
	inside := map[string]int{}
	for number := test.Start; number <= test.End; number++ {
		now, kept := textdiff.MapLine(file.Hunks, number)
		if !kept {
			continue
		}
		for word := range outline.Identifiers(file.Old.Line(number)) {
			inside[word]++
		}
		// A diff may show a fold as the removal of only a test's first line.
		if holder := file.Outline.At(now); holder != nil && holder.Kind == outline.Test && holder.Name != test.Name && !isCommentLine(file.Outline.Comments, now) {
			adopted.add(file.Old.Line(number))
		}
	}
	for word := range words {
		if f.keptWords(file)[word] == inside[word] {
			own[word] = true
		}
	}
	return words.shareIn(f.added().words, adopted) >= 0.8 || own.shareIn(f.added().words, adopted) >= 0.5
}

// keptWords counts the words on the lines of a file that the change leaves alone.
func (f *testFate) keptWords(file *index.File) map[string]int {
	if f.kept[file] == nil {
		var lines []string
		for i, line := range file.New.Lines {
			if !file.Adds(i + 1) {
				lines = append(lines, line)
			}
		}
		f.kept[file] = usesIn(lines, nil)
	}
	return f.kept[file]
}

// testGain is what a change adds to tests and their data.
type testGain struct {
	words wordSet
	lines int
}

func gainOf(in *Input) testGain {
	gain := testGain{words: wordSet{}}
	for _, file := range in.Files {
		comments := commentsOf(file)
		var last *outline.Decl
		var switchedOff bool
		isTestFile := servesTests(in, file.File, 0) || hasWord(file.Path, " smoke e2e ")
		if !outline.IsFixture(file.Path) && strings.EqualFold(path.Ext(file.Path), ".md") {
			continue // prose about tests
		}
		for number, line := range file.AddedLines() {
			if decl := file.Outline.At(number); decl != last {
				last, switchedOff = decl, isUncalled(file.Outline, decl)
			}
			if !switchedOff && !isCommentLine(comments, number) && (isTestFile || (last != nil && last.Testing)) {
				gain.words.add(line)
				gain.lines++
			}
		}
	}
	return gain
}

// isUncalled spots a test that was switched off by losing its prefix or annotation.
func isUncalled(o *outline.Outline, decl *outline.Decl) bool {
	return decl != nil && decl.IsFunc() && decl.Kind != outline.Test && !decl.Implicit && len(decl.Asserts) > 0 &&
		!slices.ContainsFunc(o.Decls, func(caller outline.Decl) bool { return slices.Contains(caller.Calls, decl.Name) })
}
