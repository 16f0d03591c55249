package checks

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

var testDeleted = &Check{
	Rule: criteria.Rule{
		ID: "test-deleted", Severity: criteria.MustFix,
		Summary: "A test is removed, and the code that it tested stays.",
		Detail: "Deleting a test is the quickest way to make it pass. There is one finding for each file. " +
			"A test is spared if it is renamed, moved, folded into another, or removed along with the code that it used.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		fate := newTestFate(in)
		for file := range in.codeFiles() {
			var lost []*outline.Decl
			for _, test := range file.Removed {
				if test.Kind == outline.Test && !fate.explains(file, test) {
					lost = append(lost, test)
				}
			}
			if len(lost) == 0 {
				continue
			}
			finding := report.Finding{
				File: file.Path, Symbol: lost[0].Symbol(), Snippet: strings.TrimSpace(file.Old.Line(lost[0].Line)),
				Message: "the change deletes " + listOfTests(lost) + ", and not the code under test",
				Fix:     "Restore it, and mend the code or the expectation.",
			}
			if !file.Deleted() {
				line, _ := textdiff.MapLine(file.Hunks, lost[0].Line)
				finding.Line = min(line, len(file.New.Lines))
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

func listOfTests(tests []*outline.Decl) string {
	const named = 3
	var names []string
	for _, test := range tests[:min(len(tests), named)] {
		names = append(names, quoted(test))
	}
	if len(tests) > named {
		return fmt.Sprintf("%s and %d more tests", strings.Join(names, ", "), len(tests)-named)
	}
	return strings.Join(names, ", ")
}

var testWeakened = &Check{
	Rule: criteria.Rule{
		ID: "test-weakened", Severity: criteria.Consider,
		Summary: "An existing test gains a skip or a focus marker, or loses assertions and gains none.",
		Detail: "The suite stays green and checks less. A focus marker, such as `it.only`, switches off every other test. " +
			"Assertions are spared if they move to a helper or another test, or go with the code that they checked.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		fate := newTestFate(in)
		for file := range in.codeFiles() {
			findings = append(findings, gainedMarkers(file)...)
			for _, test := range file.Touched {
				if test.Kind != outline.Test {
					continue
				}
				if old := oldVersion(file, test); old != nil && len(old.Asserts) > len(test.Asserts) && losesAssertions(fate, file, old, test) {
					message := fmt.Sprintf("%s goes from %d assertions to %d", quoted(test), len(old.Asserts), len(test.Asserts))
					findings = append(findings, findingAt(file, test, message, "Restore them, and mend the code or the expectation."))
				}
			}
		}
		return findings
	},
}

func gainedMarkers(file *index.File) (findings []report.Finding) {
	for _, kinds := range [][]outline.MarkKind{{outline.Skip, outline.SkipIf}, {outline.Focus}} {
		for _, mark := range marksOf(file.Outline, kinds...) {
			line := mark.Start
			for line < mark.End && !file.Adds(line) {
				line++
			}
			for i := 0; file.Adds(line) && i < len(file.Outline.Decls); i++ {
				test := &file.Outline.Decls[i]
				if test.Kind != outline.Test || test.End < mark.Start || test.Start > mark.End {
					continue
				}
				old := oldVersion(file, test)
				if old == nil || len(marksOver(file.OldOutline, old, kinds...)) >= len(marksOver(file.Outline, test, kinds...)) {
					continue
				}
				message := map[outline.MarkKind]string{
					outline.Skip: " is now skipped", outline.SkipIf: " is now skipped under a condition", outline.Focus: " is now focused, which switches off the other tests",
				}[mark.Kind]
				findings = append(findings, report.Finding{
					File: file.Path, Line: line, Symbol: test.Symbol(), Message: quoted(test) + message, Fix: "Remove the marker, and mend what made the test fail.",
				})
				break
			}
		}
	}
	return slices.CompactFunc(findings, func(a, b report.Finding) bool { return a.Symbol == b.Symbol })
}

func losesAssertions(fate *testFate, file *index.File, old, test *outline.Decl) bool {
	if slices.ContainsFunc(test.Asserts, file.Adds) {
		return false
	}
	var removed []string
	for line := old.Start; line <= old.End; line++ {
		if _, kept := textdiff.MapLine(file.Hunks, line); !kept {
			removed = append(removed, file.Old.Line(line))
		}
	}
	newCalls := slices.DeleteFunc(slices.Clone(test.Calls), func(name string) bool { return slices.Contains(old.Calls, name) })
	text := strings.Join(removed, "\n")
	return !callsAssertion(fate.in, file, newCalls) && !fate.usesRemovedCode(text) && !fate.isCarriedOver(file, text)
}

// testFate finds out where test code went. It reads the change only when asked.
type testFate struct {
	in *Input
	// added holds the words that the change adds to tests and their data.
	added func() map[string]bool
	// dropped holds the words that the product's changed files no longer have,
	// and whether each named a declaration.
	dropped func() map[string]bool
}

func newTestFate(in *Input) *testFate {
	return &testFate{
		in:      in,
		added:   sync.OnceValue(func() map[string]bool { return wordsAddedToTests(in) }),
		dropped: sync.OnceValue(func() map[string]bool { return wordsDroppedFromProduct(in) }),
	}
}

func (f *testFate) explains(file *index.File, test *outline.Decl) bool {
	if file.Outline != nil && file.Outline.Damaged && strings.Contains(file.New.Text, test.Name) {
		return true // the parser lost it, not the author
	}
	text := sourceOf(file.Old.Lines, test)
	return f.hasSuccessor(file, test) || f.usesRemovedCode(text) || f.isCarriedOver(file, text) ||
		slices.ContainsFunc(f.in.After.SameShape(test), func(twin index.Ref) bool { return twin.Body == test.Body && twin.Kind == outline.Test })
}

// hasSuccessor looks among the changed tests for one with this name or body, or a new one with a similar name.
func (f *testFate) hasSuccessor(from *index.File, test *outline.Decl) bool {
	words := titleWords(test)
	for _, file := range f.in.Files {
		for _, other := range file.Touched {
			if other.Kind == outline.Test && other.Name == test.Name && (file != from || other.Owner != test.Owner) && file.Adds(other.Line) {
				return true
			}
		}
		for _, other := range file.Declared {
			if other.Kind == outline.Test && (other.Body == test.Body || areSimilar(words, titleWords(other))) {
				return true
			}
		}
	}
	return false
}

func titleWords(test *outline.Decl) []string {
	words := slices.DeleteFunc(outline.Words(test.Name), func(word string) bool { return isListed(" test tests should it a an the ", word) })
	for i, word := range words {
		words[i] = stem(word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// areSimilar reports whether two titles share half of their words, or one holds the other.
func areSimilar(a, b []string) bool {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return shared > 0 && (2*shared >= len(a)+len(b)-shared || shared == min(len(a), len(b)))
}

// isCarriedOver reports whether the change adds to some test most of the words
// that set the removed text apart from what stays in its file.
func (f *testFate) isCarriedOver(file *index.File, text string) bool {
	if len(f.added()) == 0 {
		return false
	}
	stays := map[string]bool{}
	for number, line := range file.New.Lines {
		if !file.Adds(number + 1) {
			for word := range identifiers(line) {
				stays[word] = true
			}
		}
	}
	var all, carried, own, ownCarried int
	seen := map[string]bool{}
	for word := range identifiers(text) {
		if seen[word] {
			continue
		}
		seen[word] = true
		isCarried := count(f.added()[word])
		all, carried = all+1, carried+isCarried
		if !stays[word] {
			own, ownCarried = own+1, ownCarried+isCarried
		}
	}
	// A test's name and its locals seldom survive a fold.
	return 5*carried >= 4*all || (own > 0 && 2*ownCarried >= own)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func wordsAddedToTests(in *Input) map[string]bool {
	words := map[string]bool{}
	for _, file := range in.Files {
		comments := commentsOf(file)
		for number, line := range file.AddedLines() {
			if !servesTests(in, file.File, number) || isCommentLine(comments, number) || isUncalled(file.Outline, file.Outline.At(number)) {
				continue
			}
			for word := range identifiers(line) {
				words[word] = true
			}
		}
	}
	return words
}

func isCommentLine(comments []outline.Comment, line int) bool {
	found := commentsWithin(comments, line, line)
	return len(found) > 0 && !found[0].Trailing
}

// isUncalled spots a test that was switched off by losing its prefix or annotation.
func isUncalled(o *outline.Outline, decl *outline.Decl) bool {
	return decl != nil && decl.IsFunc() && decl.Kind != outline.Test && !decl.Implicit && len(decl.Asserts) > 0 &&
		!slices.ContainsFunc(o.Decls, func(caller outline.Decl) bool { return slices.Contains(caller.Calls, decl.Name) })
}

// usesRemovedCode reports whether the text names something that the change takes out of the product.
func (f *testFate) usesRemovedCode(text string) bool {
	for word := range identifiers(text) {
		wasDeclared, dropped := f.dropped()[word]
		if wasDeclared {
			return true
		}
		if dropped && len(word) > 3 && !slices.ContainsFunc(f.in.After.Mentioning(word), isProduct) {
			return true
		}
	}
	return false
}

func isProduct(file string) bool {
	return outline.Language(file) != "" && !outline.IsTest(file) && !outline.IsFixture(file)
}

func wordsDroppedFromProduct(in *Input) map[string]bool {
	dropped := map[string]bool{}
	for _, file := range in.Files {
		if !isProduct(file.Path) {
			continue
		}
		kept := map[string]bool{}
		for word := range identifiers(file.New.Text) {
			kept[word] = true
		}
		for number, line := range file.RemovedLines() {
			if decl := file.OldOutline.At(number); decl != nil && decl.Testing {
				continue
			}
			for word := range identifiers(line) {
				if !kept[word] && !dropped[word] {
					dropped[word] = false
				}
			}
		}
	}
	for _, file := range in.Files {
		for _, decl := range file.Removed {
			if !decl.Testing && len(in.After.Declaring(decl.Name)) < len(in.Before.Declaring(decl.Name)) {
				dropped[decl.Name] = true
			}
		}
	}
	return dropped
}
