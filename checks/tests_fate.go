package checks

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// Removed test code has two innocent fates: other test code takes it over, or
// the product loses what it checked. Both are found by following its trace.

// distinctTokens is the length from which two bodies are not alike by chance.
const distinctTokens = 40

// These are amounts of new test code.
const (
	rewriteLines = 8  // may hold a test in other words
	reworkLines  = 30 // usually does
)

// testFate reads the change, and the commits before it, only when asked.
type testFate struct {
	in      *Input
	gain    func() *testGain
	loss    func() *productLoss
	earlier func() []*productLoss // newest first
	// earlierGains are those of the adjacent commits.
	earlierGains func() []*testGain
	addedLines   func() wordSet
}

func newTestFate(in *Input) *testFate {
	return &testFate{
		in:           in,
		gain:         sync.OnceValue(func() *testGain { return gainOf(in) }),
		loss:         sync.OnceValue(func() *productLoss { return lossOf(in.Change, in.After, 0) }),
		earlier:      sync.OnceValue(func() []*productLoss { return earlierLosses(in) }),
		earlierGains: sync.OnceValue(func() []*testGain { return earlierGains(in) }),
		addedLines:   sync.OnceValue(func() wordSet { return addedCode(in) }),
	}
}

func (f *testFate) explainsTest(t *trace) bool {
	return f.gain().renames(t) || f.isMoved(t) || f.leftWithItsFiles(t) || f.wasReplacedEarlier(t) ||
		f.isTakenOver(t) || f.loss().holds(t) || f.isRespecified(t) || f.hasCopy(t) || f.hasNoSubject(t) || f.wentEarlier(t)
}

// isRespecified reports whether the change alters a behaviour on purpose. An edit
// to the code under test is no proof of that, as it may just have broken the
// test. It takes a second sign: other tests revised, a changelog or a dependency.
func (f *testFate) isRespecified(t *trace) bool {
	revisesOthers := slices.ContainsFunc(f.gain().revised, func(other *outline.Decl) bool { return other.Name != t.test.Name })
	return (revisesOthers && f.loss().edits(t)) || (f.loss().takesLines() && (upgradesDependency(f.in) || isInChangelog(f.in, t)))
}

func upgradesDependency(in *Input) bool {
	return slices.ContainsFunc(in.Change.Change.Files, func(file *gitsrc.File) bool {
		return listsDependencies(file.Path) && slices.ContainsFunc(file.Hunks, func(hunk textdiff.Hunk) bool { return hunk.OldCount > 0 && hunk.NewCount > 0 })
	})
}

// hasNoSubject reports whether a test, its suite or its file is named for something
// that it calls and the product has not got, however long ago that went.
func (f *testFate) hasNoSubject(t *trace) bool {
	suite, file := wordSet{}.addTopics(t.test.Owner), fileTopics(t.file.Path)
	decls := t.file.OldOutline.Decls
	return slices.ContainsFunc(decls, func(caller outline.Decl) bool {
		return slices.ContainsFunc(caller.Calls, func(name string) bool {
			topics := wordSet{}.addTopics(name)
			return len(topics) > 1 && (maps.Equal(topics, suite) || maps.Equal(topics, file) || outline.Mentions(t.test.Name, name)) &&
				!slices.ContainsFunc(decls, func(own outline.Decl) bool { return own.Name == name }) &&
				len(f.in.After.Declaring(name)) == 0 && !slices.ContainsFunc(f.in.After.Mentioning(name), isProduct)
		})
	})
}

// wentEarlier reports whether a commit before the change took the code away.
func (f *testFate) wentEarlier(t *trace) bool {
	isCalledObsolete := callsTests(f.in.Change, obsoleteWords)
	return slices.ContainsFunc(f.earlier(), func(loss *productLoss) bool {
		return loss.hasName(t) || (loss.age <= adjacentCommits && loss.liftsEarlier(t)) || (loss.age <= seriesCommits && loss.isTitled(t)) ||
			(loss.touches(t) && (isCalledObsolete || (loss.age <= adjacentCommits && len(loss.announced) > 0)))
	})
}

// doubt gives the reason why an unexplained deletion may be innocent, or "".
func (f *testFate) doubt(t *trace) string {
	switch {
	case countMarksOver(t.file.OldOutline, t.test, outline.Skip) > 0:
		return "it was already skipped"
	case f.hasHeir(t):
		return "the new test checks only a part of that"
	case f.gain().lines >= rewriteLines:
		return "the new test code seems to check something else"
	case upgradesDependency(f.in):
		return "a dependency may have changed its behaviour"
	case t.expectsRefusal() && f.loss().edits(t):
		return "the edit may accept on purpose what it expects to fail"
	case f.loss().reworks(t):
		return "the code under test is reworked, but seems to stay"
	case callsTests(f.in.Change, obsoleteWords+needlessWords) && slices.ContainsFunc(f.earlier(), (*productLoss).takesLines):
		return "only the message says that it is not needed"
	}
	return ""
}

// explainsAssertions asks more of a takeover, as one assertion is much like the next.
func (f *testFate) explainsAssertions(t *trace) bool {
	body := t.body.shareIn(f.gain().added)
	isSplit := body >= 0.5 && slices.ContainsFunc(f.gain().arrivals.byFile[t.file], func(other arrival) bool { return other.Name != t.test.Name })
	return isSplit || body >= 0.8 || t.own.shareIn(f.gain().added) >= 0.5 ||
		f.loss().holds(t) || f.loss().reworks(t) || f.isRespecified(t) || f.wentEarlier(t)
}

// isMoved reports whether nearly all of a test's lines are added again, even where
// no test is recognised, as in a source file that holds its own.
func (f *testFate) isMoved(t *trace) bool {
	lines := wordSet{}
	for number := t.test.Line; number <= t.test.End; number++ {
		lines[strings.TrimSpace(t.file.Old.Line(number))] = true
	}
	return f.addedLines()[strings.TrimSpace(t.file.Old.Line(t.test.Line))] && lines.shareIn(f.addedLines()) >= 0.8
}

// leftWithItsFiles reports whether a test file goes with all of the product beside
// it, or with the test helper that it is named for.
func (f *testFate) leftWithItsFiles(t *trace) bool {
	hasProduct := func(tree *gitsrc.Tree) bool {
		entries, _ := tree.List(path.Dir(t.file.Path)) // a folder that is gone has none
		return slices.ContainsFunc(entries, func(entry gitsrc.Entry) bool { return isProduct(entry.Path) })
	}
	isItsHelper := func(file *index.File) bool {
		return file.Deleted() && len(testsOf(file.OldOutline)) == 0 && isNamedFor(t.file.Path, file.Path)
	}
	return t.file.Deleted() && (slices.ContainsFunc(f.in.Files, isItsHelper) || (hasProduct(f.in.Old) && !hasProduct(f.in.New)))
}

// wasReplacedEarlier reports whether an adjacent commit put a successor beside the test.
func (f *testFate) wasReplacedEarlier(t *trace) bool {
	return slices.ContainsFunc(f.earlierGains(), func(gain *testGain) bool {
		wroteIt := slices.ContainsFunc(gain.arrivals.byName[t.test.Name], func(other arrival) bool { return other.file.Path == t.file.Path })
		return !wroteIt && gain.renames(t) && t.body.shareIn(gain.added) >= 0.8
	})
}

// isTakenOver reports whether new test code has a fair part of a test's words.
// A little code on another subject needs most of them. Much code needs none if
// the product is untouched: the tests are being reworked, and no edit broke one.
func (f *testFate) isTakenOver(t *trace) bool {
	own, body := t.own.shareIn(f.gain().added), t.body.shareIn(f.gain().added)
	if f.gain().lines >= reworkLines && len(f.loss().files) == 0 {
		return true
	}
	if f.gain().lines >= rewriteLines && (f.hasHeir(t) || (own > 0 && f.loss().edits(t)) || max(own, body, t.title.shareIn(f.gain().added)) >= 0.25) {
		return true
	}
	if f.hasHeir(t) && 2*f.gain().lines > t.test.End-t.test.Start { // a table of cases is shorter than what it replaces
		return true
	}
	if t.suits(f.gain().reached) {
		return own >= 0.33 || body >= 0.4
	}
	return len(t.body) >= longTest && body >= 0.7
}

// hasHeir reports whether the file gains a test that calls the same subject.
func (f *testFate) hasHeir(t *trace) bool {
	return slices.ContainsFunc(f.gain().arrivals.byFile[t.file], func(other arrival) bool {
		return slices.Contains(other.Calls, t.subject) && oldVersion(other.file, other.Decl) == nil
	})
}

// hasCopy reports whether the very same test stays, as after a move in two commits.
func (f *testFate) hasCopy(t *trace) bool {
	return slices.ContainsFunc(f.in.After.SameShape(t.test), func(twin index.Ref) bool {
		return twin.Body == t.test.Body && twin.Kind == outline.Test && (twin.Name == t.test.Name || (twin.Path == t.file.Path && twin.Tokens >= distinctTokens))
	})
}
