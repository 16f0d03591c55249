package checks

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// An ordinary edit rewrites a function or two, or drops a statement or a guard.
// From these sizes on, most tests that real commits delete go with a behaviour.
const (
	featureLines  = 3 // cut out of declarations that stay
	reworkedDecls = 3 // that stay and lose a topic
)

// recentCommits is how far back a test's code may have gone. A test that
// outlives its code fails, so the same series of commits removes it.
const (
	recentCommits   = 30
	seriesCommits   = 10 // whose subjects may name a test's behaviour by chance, if more are read
	adjacentCommits = 2  // whose subjects need not say what goes
)

// productLoss is what a change takes out of the code that tests are for.
type productLoss struct {
	now       *index.Index
	declared  wordSet // the names of declarations that are gone
	dropped   wordSet // the identifiers that a changed file no longer has
	removed   wordSet // the topics of removed lines that no added line has
	files     []*fileLoss
	age       int      // how many commits before the change it is
	subjects  wordSet  // the topics of its messages' subjects
	announced []string // the subjects that say that something is taken away
}

// fileLoss is what goes from the declarations that one file keeps.
type fileLoss struct {
	*index.File

	cut      wordSet // the topics of lines with little in their place
	lines    int     // how many lines of code are removed or replaced
	cutLines int     // how many have nothing new in their place
	cutFrom  []*outline.Decl
	reworked map[*outline.Decl]bool
}

func lossOf(change *index.Change, now *index.Index, age int) *productLoss {
	loss := &productLoss{now: now, age: age, subjects: wordSet{}, declared: wordSet{}, dropped: wordSet{}, removed: wordSet{}}
	added, surplus := wordSet{}, map[string]int{}
	for _, file := range change.Files {
		if !isProduct(file.Path) {
			continue
		}
		for _, decl := range file.Removed {
			surplus[decl.Name] += count(!decl.Testing)
		}
		for _, decl := range file.Touched {
			surplus[decl.Name] -= count(!decl.Testing && file.Adds(decl.Line))
		}
		lost, kept := &fileLoss{File: file, cut: wordSet{}, reworked: map[*outline.Decl]bool{}}, wordSet{}.addNames(file.New.Text)
		for _, hunk := range file.Hunks {
			before, after := productText(&file.Old, file.OldOutline, hunk.OldStart, hunk.OldEnd()), productText(&file.New, file.Outline, hunk.NewStart, hunk.NewEnd())
			maps.Copy(loss.dropped, wordSet{}.addNames(before).without(kept))
			loss.removed.addTopics(before)
			added.addTopics(after)
			lost.addHunk(hunk, before, after)
		}
		loss.files = append(loss.files, lost)
	}
	for name, removed := range surplus {
		if removed > 0 {
			loss.declared[name] = true
		}
	}
	loss.removed = loss.removed.without(added)
	for _, part := range change.Parts {
		loss.subjects.addTopics(part.Message.Subject)
		if announcesRemoval(part.Message.Subject) && slices.ContainsFunc(part.Files, losesMoreThanTests) {
			loss.announced = append(loss.announced, part.Message.Subject)
		}
	}
	return loss
}

// losesMoreThanTests reports whether a file of the product, or of its build, loses a line.
func losesMoreThanTests(file *index.File) bool {
	if outline.IsTest(file.Path) || outline.IsFixture(file.Path) || isDocumentation(path.Base(file.Path)) {
		return false
	}
	return slices.ContainsFunc(file.Hunks, func(hunk textdiff.Hunk) bool {
		return strings.TrimSpace(productText(&file.Old, file.OldOutline, hunk.OldStart, hunk.OldEnd())) != ""
	})
}

// productText returns the lines from start up to end, without comments and inline tests.
func productText(side *gitsrc.Side, o *outline.Outline, start, end int) string {
	var lines []string
	for number := start; number < end; number++ {
		if holder := o.At(number); o == nil || ((holder == nil || !holder.Testing) && !outline.IsCommentLine(o.Comments, number)) {
			lines = append(lines, side.Line(number))
		}
	}
	return strings.Join(lines, "\n")
}

func (l *fileLoss) addHunk(hunk textdiff.Hunk, before, after string) {
	replacement := wordSet{}.addTopics(after)
	l.lines += hunk.OldCount * count(strings.TrimSpace(before) != "")
	// A rewrite brings words of its own.
	isCut := hunk.OldCount > hunk.NewCount && len(replacement.without(wordSet{}.addTopics(before))) == 0
	lines := 0
	for number := hunk.OldStart; number < hunk.OldEnd(); number++ {
		holder := l.OldOutline.At(number)
		if holder == nil || (slices.Contains(l.Removed, holder) && !isCut) {
			continue
		}
		topics := wordSet{}.addTopics(productText(&l.Old, l.OldOutline, number, number+1))
		lines += count(len(topics) > 0)
		if isCut && len(topics) > 0 && !slices.Contains(l.cutFrom, holder) {
			l.cutFrom = append(l.cutFrom, holder)
		}
		if topics = topics.without(replacement).without(wordSet{}.addTopics(holder.Name)); len(topics) > 0 {
			l.reworked[holder] = true
			if isCut {
				maps.Copy(l.cut, topics)
			}
		}
	}
	l.cutLines += count(isCut) * max(0, lines-hunk.NewCount)
}

func earlierLosses(in *Input) (losses []*productLoss) {
	for age, change := range earlierChanges(in, recentCommits, isProduct) {
		losses = append(losses, lossOf(change, in.After, age))
	}
	return losses
}

// earlierChanges yields, with their ages, those of the last commits that touch a kind of file.
func earlierChanges(in *Input, last int, isOfKind func(file string) bool) iter.Seq2[int, *index.Change] {
	return func(yield func(int, *index.Change) bool) {
		var ids []string
		ages := map[string]int{}
		for i, commit := range in.History()[:min(len(in.History()), last)] {
			if slices.ContainsFunc(commit.Files, isOfKind) {
				ids, ages[commit.ID] = append(ids, commit.ID), i+1
			}
		}
		for change, err := range in.Repo.Changes(ids) {
			// A commit that the clone lacks excuses nothing.
			if err == nil && !yield(ages[change.Head], in.Library.Describe(change)) {
				return
			}
		}
	}
}

// holds reports whether the loss may include what the code checked.
func (l *productLoss) holds(t *trace) bool {
	return l.hasName(t) || l.hasMember(t) || l.hasTopic(t) || l.hasBehaviour(t) || l.liftsGuard(t) || len(l.announced) > 0 && !l.passesBy(t)
}

// passesBy reports whether a removal takes other declarations out of the one
// file that it changes, and leaves the test's own subject there as it was.
func (l *productLoss) passesBy(t *trace) bool {
	if len(l.files) != 1 || len(l.declared) == 0 || l.isTitled(t) || l.files[0].Outline == nil {
		return false
	}
	file := l.files[0]
	return !slices.ContainsFunc(file.Touched, func(decl *outline.Decl) bool { return decl.IsFunc() && !decl.Testing }) &&
		slices.ContainsFunc(file.Outline.Decls, func(decl outline.Decl) bool { return decl.IsFunc() && decl.Name == t.subject })
}

func (l *productLoss) takesLines() bool {
	return slices.ContainsFunc(l.files, func(file *fileLoss) bool { return file.lines > 0 })
}

// liftsGuard reports whether a test of a refusal goes as the code under test is cut.
func (l *productLoss) liftsGuard(t *trace) bool {
	return t.expectsRefusal() && l.sumUnderTest(t, func(file *fileLoss) int { return file.cutLines }) > 0
}

// liftsEarlier reports whether a test of a refusal follows a commit on its topic.
func (l *productLoss) liftsEarlier(t *trace) bool {
	return t.expectsRefusal() && l.takesLines() && (l.touches(t) || t.about.countIn(l.subjects) > 0)
}

// edits reports whether the files under test lose a line.
func (l *productLoss) edits(t *trace) bool {
	return l.sumUnderTest(t, func(file *fileLoss) int { return file.lines }) > 0
}

// touches reports whether the files under test lose lines, and the product a word that the code is about.
func (l *productLoss) touches(t *trace) bool {
	return t.about.countIn(l.removed) > 0 && l.edits(t)
}

// isTitled reports whether an announced removal is in the words of the test's title.
func (l *productLoss) isTitled(t *trace) bool {
	return slices.ContainsFunc(l.announced, t.isToldBy)
}

// hasName reports whether the code uses a name that the product has nowhere any
// more, or its file is named for one that is gone.
func (l *productLoss) hasName(t *trace) bool {
	for name := range t.names {
		if (l.declared[name] || (l.dropped[name] && len(name) > 3)) && len(wordSet{}.addTopics(name)) > 0 && !slices.ContainsFunc(l.now.Mentioning(name), isProduct) {
			return true
		}
	}
	return l.declared[t.subject] || slices.ContainsFunc(l.files, func(file *fileLoss) bool {
		return file.Deleted() && isNamedFor(t.file.Path, file.Path) && !l.now.Tree.Has(file.Path)
	})
}

// hasMember reports whether a name goes that the code uses or its title spells
// out, whatever else bears that name.
func (l *productLoss) hasMember(t *trace) bool {
	isInTitle := func(name string) bool { return wordSet{}.addTopics(name).shareIn(t.title) == 1 }
	for name := range l.declared {
		if (t.names[name] && len(wordSet{}.addTopics(name)) > 0) || isInTitle(name) {
			return true
		}
	}
	for name := range t.names {
		if l.dropped[name] && isInTitle(name) {
			return true
		}
	}
	return false
}

// hasTopic reports whether the product loses what the code was about: one word
// of it in a cut, or two in any removed lines.
func (l *productLoss) hasTopic(t *trace) bool {
	return t.about.countIn(l.removed) >= 2 || slices.ContainsFunc(l.files, func(file *fileLoss) bool { return t.about.countIn(file.cut) > 0 })
}

// hasBehaviour reports whether the files under test lose so much that what the
// code checked may be among it, in other words.
func (l *productLoss) hasBehaviour(t *trace) bool {
	return l.sumUnderTest(t, func(file *fileLoss) int { return file.cutWithinReach(t) * count(!l.isMoved(file)) }) >= featureLines
}

// isMoved reports whether added lines have most of the words that a file has cut.
func (l *productLoss) isMoved(file *fileLoss) bool {
	return len(file.cut) > 0 && file.cut.shareIn(l.removed) < 0.33
}

// reworks reports whether several declarations change in the files under test, or code moves out of them.
func (l *productLoss) reworks(t *trace) bool {
	return l.sumUnderTest(t, func(file *fileLoss) int { return len(file.reworked) }) >= reworkedDecls ||
		l.sumUnderTest(t, func(file *fileLoss) int { return file.cutWithinReach(t) }) >= featureLines
}

func (l *productLoss) sumUnderTest(t *trace, size func(*fileLoss) int) (sum int) {
	for _, file := range l.files {
		if file.isTestedBy(t) {
			sum += size(file)
		}
	}
	return sum
}

// cutWithinReach is cutLines, or 0 if the test is of a function in this file and
// its calls lead to none of those that are cut.
func (l *fileLoss) cutWithinReach(t *trace) int {
	reached, holdsSubject := slices.Clone(t.test.Calls), false
	for i := 0; i < len(reached); i++ {
		for _, decl := range l.OldOutline.Decls {
			if decl.Name == reached[i] {
				holdsSubject = holdsSubject || decl.IsFunc() && decl.Name == t.subject
				reached = append(reached, slices.DeleteFunc(slices.Clone(decl.Calls), func(name string) bool { return slices.Contains(reached, name) })...)
			}
		}
	}
	isReached := func(decl *outline.Decl) bool {
		return !decl.IsFunc() || decl.Implicit || slices.Contains(reached, decl.Name)
	}
	return l.cutLines * count(!holdsSubject || slices.ContainsFunc(l.cutFrom, isReached))
}

func (l *fileLoss) isTestedBy(t *trace) bool {
	return l.OldOutline != nil && outline.Family(l.Path) == outline.Family(t.file.Path) &&
		(isNamedFor(t.file.Path, l.Path) || slices.ContainsFunc(l.OldOutline.Decls, func(decl outline.Decl) bool { return t.names[decl.Name] }))
}

func isNamedFor(tests, product string) bool {
	own := fileTopics(tests)
	return len(own) > 0 && outline.Family(tests) == outline.Family(product) && maps.Equal(own, fileTopics(product))
}
