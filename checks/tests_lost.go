package checks

import (
	"fmt"
	"slices"
	"strings"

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
			"A test is spared if it is renamed, rewritten, moved, folded into another, or removed along with the code that it used or names. " +
			"Where new tests on the same subject make up for only a part, or the change mainly removes code, the finding is consider. An edit to the code, of any size, leaves it must-fix.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		fate := newTestFate(in)
		for file := range in.codeFiles() {
			var lost []*outline.Decl
			for _, test := range vanishedTests(file) {
				if !fate.explains(file, test) {
					lost = append(lost, test)
				}
			}
			if len(lost) == 0 {
				continue
			}
			succession := fate.successionOf(file, lost)
			if succession == replacedInFull {
				continue
			}
			finding := report.Finding{
				File: file.Path, Symbol: lost[0].Symbol(), Snippet: strings.TrimSpace(file.Old.Line(lost[0].Line)),
				Message: "the change deletes " + listOfTests(lost) + ", and not the code under test",
				Fix:     "Restore it, and mend the code or the expectation.",
			}
			if succession == partlyReplaced {
				finding.Severity, finding.Message = criteria.Consider, "the change deletes "+listOfTests(lost)+", and the tests that it adds seem to cover only a part of that"
				finding.Fix = "Restore what the new tests do not check, unless that behaviour is gone."
			} else if fate.loss().isRemoval() {
				finding.Severity, finding.Message = criteria.Consider, "the change deletes "+listOfTests(lost)+", and the code that it removes seems to be something else"
				finding.Fix = "Restore it, unless the behaviour that it checked is gone."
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

// vanishedTests returns the old tests whose names the file now has fewer of.
// Their lines may be untouched, as when a block comment is put around them.
func vanishedTests(file *index.File) (vanished []*outline.Decl) {
	left := map[string]int{}
	for _, test := range testsOf(file.Outline) {
		left[test.Name]++
	}
	old := testsOf(file.OldOutline)
	// Of namesakes, those that are left are those whose lines are kept.
	slices.SortStableFunc(old, func(a, b *outline.Decl) int { return count(keeps(file, b.Line)) - count(keeps(file, a.Line)) })
	for _, test := range old {
		if left[test.Name]--; left[test.Name] < 0 {
			vanished = append(vanished, test)
		}
	}
	return vanished
}

func testsOf(o *outline.Outline) (tests []*outline.Decl) {
	for i := 0; o != nil && i < len(o.Decls); i++ {
		if o.Decls[i].Kind == outline.Test {
			tests = append(tests, &o.Decls[i])
		}
	}
	return tests
}

func keeps(file *index.File, oldLine int) bool {
	_, kept := textdiff.MapLine(file.Hunks, oldLine)
	return kept
}

func listOfTests(tests []*outline.Decl) string {
	names := make([]string, len(tests))
	for i, test := range tests {
		names[i] = quoted(test)
	}
	return report.Some(names)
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
			if !file.Adds(line) {
				continue
			}
			for _, test := range testsOf(file.Outline) {
				if test.End < mark.Start || test.Start > mark.End {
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
	isLost := func(oldLine int) bool {
		line, kept := textdiff.MapLine(file.Hunks, oldLine)
		holder := file.Outline.At(line)
		return !kept || holder == nil || !slices.Contains(holder.Asserts, line)
	}
	if slices.ContainsFunc(test.Asserts, file.Adds) || !slices.ContainsFunc(old.Asserts, isLost) {
		return false
	}
	var removed []string
	for line := old.Start; line <= old.End; line++ {
		if !keeps(file, line) {
			removed = append(removed, file.Old.Line(line))
		}
	}
	newCalls := slices.DeleteFunc(slices.Clone(test.Calls), func(name string) bool { return slices.Contains(old.Calls, name) })
	text := strings.Join(removed, "\n")
	return !callsAssertion(fate.in, file, newCalls) && !fate.usesRemovedCode(text) && !fate.isCarriedOver(file, old, text)
}
