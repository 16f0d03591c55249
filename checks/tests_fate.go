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
	in *Input
	// added holds the words that the change adds to tests and their data.
	added func() wordSet
	// loss is what the change takes out of the product.
	loss func() productLoss
	// arrivals are the tests whose names stand on added lines.
	arrivals func() []arrival
}

type wordSet map[string]bool

func (s wordSet) add(text string) wordSet {
	for word := range identifiers(text) {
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
		added: sync.OnceValue(func() wordSet { return wordsAddedToTests(in) }),
		loss:  sync.OnceValue(func() productLoss { return lossOf(in) }),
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
	return f.hasSuccessor(file, test, text) || f.usesRemovedCode(test.Owner+" "+text) || f.namesRemovedCode(file, test) ||
		f.isCarriedOver(file, test, text) || f.hasTwin(file, test)
}

// mayBeReworked reports whether the product changes enough, with new tests in
// the file or without, for an old test to have lost its point.
func (f *testFate) mayBeReworked(file *index.File) bool {
	const rework = 10 // fewer lines are a fix, which the old tests should survive
	gainsTests := slices.ContainsFunc(f.arrivals(), func(other arrival) bool { return other.file == file })
	return f.loss().lines >= rework || (f.loss().lines > 0 && gainsTests)
}

// hasSuccessor looks for a new test with the same body or a similar name, or
// one written in its place on the same subject.
func (f *testFate) hasSuccessor(file *index.File, test *outline.Decl, text string) bool {
	title, words := titleWords(test.Name), wordSet{}.add(text)
	place, _ := textdiff.MapLine(file.Hunks, test.Line)
	return slices.ContainsFunc(f.arrivals(), func(other arrival) bool {
		if other.Name == test.Name || other.Body == test.Body || areSimilar(title, other.title) {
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
	adopted, common := wordSet{}, wordSet{}
	for number, line := range file.Old.Lines {
		switch now, kept := textdiff.MapLine(file.Hunks, number+1); {
		case !kept:
		case number+1 < test.Start || number+1 > test.End:
			common.add(line)
		default: // a diff may show a fold as the removal of only a test's first line
			if holder := file.Outline.At(now); holder != nil && holder.Kind == outline.Test && holder.Name != test.Name && !isCommentLine(file.Outline.Comments, now) {
				adopted.add(line)
			}
		}
	}
	words, own := wordSet{}.add(text), wordSet{}
	for word := range words {
		if !common[word] {
			own[word] = true
		}
	}
	return words.shareIn(f.added(), adopted) >= 0.8 || own.shareIn(f.added(), adopted) >= 0.5
}

func wordsAddedToTests(in *Input) wordSet {
	words := wordSet{}
	for _, file := range in.Files {
		comments := commentsOf(file)
		var last *outline.Decl
		var switchedOff bool
		for number, line := range file.AddedLines() {
			if decl := file.Outline.At(number); decl != last {
				last, switchedOff = decl, isUncalled(file.Outline, decl)
			}
			if !switchedOff && !isCommentLine(comments, number) && servesTests(in, file.File, number) {
				words.add(line)
			}
		}
	}
	return words
}

// isUncalled spots a test that was switched off by losing its prefix or annotation.
func isUncalled(o *outline.Outline, decl *outline.Decl) bool {
	return decl != nil && decl.IsFunc() && decl.Kind != outline.Test && !decl.Implicit && len(decl.Asserts) > 0 &&
		!slices.ContainsFunc(o.Decls, func(caller outline.Decl) bool { return slices.Contains(caller.Calls, decl.Name) })
}

// productLoss is what a change takes out of the code that tests are for.
type productLoss struct {
	declared wordSet  // the names of declarations that are gone
	dropped  wordSet  // the words that a changed file no longer has
	topics   wordSet  // the stems of the words in statements that are cut out, and not replaced
	lines    int      // how many lines of code are removed or rewritten
	files    []string // the titles of deleted files
}

func isProduct(file string) bool {
	return outline.Language(file) != "" && !outline.IsTest(file) && !outline.IsFixture(file)
}

func fileTitle(file string) string {
	return strings.Join(titleWords(strings.TrimSuffix(path.Base(file), path.Ext(file))), " ")
}

func lossOf(in *Input) productLoss {
	loss := productLoss{declared: wordSet{}, dropped: wordSet{}, topics: wordSet{}}
	for _, file := range in.Files {
		if !isProduct(file.Path) {
			continue
		}
		if file.Deleted() {
			loss.files = append(loss.files, fileTitle(file.Path))
		}
		for _, decl := range file.Removed {
			if !decl.Testing && len(in.After.Declaring(decl.Name)) < len(in.Before.Declaring(decl.Name)) {
				loss.declared[decl.Name] = true
			}
		}
		kept := wordSet{}.add(file.New.Text)
		for _, hunk := range file.Hunks {
			for number := hunk.OldStart; number < hunk.OldEnd(); number++ {
				loss.addLine(file, number, kept, hunk.OldCount > 2*hunk.NewCount)
			}
		}
	}
	return loss
}

func (l *productLoss) addLine(file *index.File, number int, kept wordSet, isCut bool) {
	line, holder := file.Old.Line(number), file.OldOutline.At(number)
	if (holder != nil && holder.Testing) || (file.OldOutline != nil && isCommentLine(file.OldOutline.Comments, number)) {
		return
	}
	l.lines++
	for word := range identifiers(line) {
		if !kept[word] {
			l.dropped[word] = true
		}
	}
	if isCut {
		for _, word := range outline.Words(line) {
			l.topics[stem(word)] = true
		}
	}
}

// usesRemovedCode reports whether the text names something that the product no longer has.
func (f *testFate) usesRemovedCode(text string) bool {
	for word := range identifiers(text) {
		if f.loss().declared[word] || (f.loss().dropped[word] && len(word) > 3 && !slices.ContainsFunc(f.in.After.Mentioning(word), isProduct)) {
			return true
		}
	}
	return false
}

// namesRemovedCode covers the tests that reach their code by way of something
// else: the test's file is named for a deleted one, or its title for what is cut out.
func (f *testFate) namesRemovedCode(file *index.File, test *outline.Decl) bool {
	loss := f.loss()
	subject := fileTitle(file.Path)
	if slices.Contains(loss.files, subject) || (file.Deleted() && loss.topics[subject]) {
		return true
	}
	if len(loss.dropped) > 0 && slices.ContainsFunc(f.in.Parts, func(part *index.Change) bool { return strings.HasPrefix(part.Message.Subject, "Revert ") }) {
		return true
	}
	named := 0
	title := titleWords(test.Name)
	for _, word := range title {
		named += count(loss.topics[word])
	}
	return named >= 2 && 3*named >= len(title)
}
