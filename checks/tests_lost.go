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
		Summary: "A test is removed, with no sign that another takes it over or that its code goes too.",
		Detail: "Deleting a test is the quickest way to make it pass. There is one finding for each file. " +
			"A test is spared if a new one has its body or a similar name, if new test code shares a fair part of its words, if its lines move, if a copy stays, or if one of the 2 commits before adds its successor. " +
			"It is spared if it uses a name that the change or one of the 30 commits before it removes, if its words are in code that is cut out, or if code that it may reach has 3 lines cut. " +
			"A test that expects a failure is spared by any such cut, and is consider beside any other edit. " +
			"An edit to the code spares it only with a second sign of a deliberate change: other tests revised, a dependency upgraded, or a removal that the subject or the changelog announces. " +
			"The finding is consider if the test was already skipped, or if the change adds a much shorter test of the same call or 8 lines of other test code, upgrades a dependency or reworks the code under test. " +
			"It is consider too if the message calls the test obsolete or redundant, and recent commits changed the product. " +
			"The check compares names and words. It does not measure coverage, so another test may already check the same.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		fate := newTestFate(in)
		for file := range in.codeFiles() {
			if isSample(file.Path) && !outline.IsTest(file.Path) {
				continue
			}
			lost := lostTests(fate, file)
			if len(lost) == 0 {
				continue
			}
			finding := report.Finding{
				File: file.Path, Symbol: lost[0].test.Symbol(), Snippet: strings.TrimSpace(file.Old.Line(lost[0].test.Line)),
				Message: "the change deletes " + listOfTests(lost) + ", and shows neither a replacement nor the removal of the code under test",
				Fix:     "Restore it, and mend the code or the expectation.",
			}
			if !slices.ContainsFunc(lost, func(t *trace) bool { return fate.doubt(t) == "" }) {
				finding.Severity, finding.Message = criteria.Consider, "the change deletes "+listOfTests(lost)+"; "+fate.doubt(lost[0])
				finding.Fix = "Restore it, unless its behaviour is gone or another test checks that."
			}
			if !file.Deleted() {
				line, _ := textdiff.MapLine(file.Hunks, lost[0].test.Line)
				finding.Line = min(line, len(file.New.Lines))
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

// reworkedTests is how many of a file's tests must be rewritten, or go with
// their code, before fewer others are taken to share their fate.
const reworkedTests = 2

func lostTests(fate *testFate, file *index.File) (lost []*trace) {
	vanished := vanishedTests(file)
	if len(vanished) == 0 {
		return nil
	}
	staying, reworked := topicsOutside(file, vanished), 0
	for _, test := range vanished {
		if isUnparsed(file, test) || fate.gain().arrivals.bodies[test.Body] {
			continue
		}
		if t := traceOf(fate.in, file, test, func(int) bool { return true }, staying); fate.explainsTest(t) {
			reworked++
		} else {
			lost = append(lost, t)
		}
	}
	if reworked >= max(reworkedTests, len(lost)) {
		return nil
	}
	return lost
}

// isUnparsed reports whether the parser lost a test, and not the author.
func isUnparsed(file *index.File, test *outline.Decl) bool {
	if file.Outline == nil || !file.Outline.Damaged {
		return false
	}
	for _, line := range file.AddedLines() {
		if strings.Contains(line, test.Name) {
			return true
		}
	}
	return keeps(file, test.Line)
}

// topicsOutside returns the topics of the old file's tests, but for the given ones.
func topicsOutside(file *index.File, tests []*outline.Decl) wordSet {
	topics := wordSet{}
	for _, other := range testsOf(file.OldOutline) {
		if !slices.Contains(tests, other) {
			topics.addTopics(sourceOf(file.Old.Lines, other))
		}
	}
	return topics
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

func listOfTests(lost []*trace) string {
	names := make([]string, len(lost))
	for i, t := range lost {
		names[i] = quoted(t.test)
	}
	return report.Some(names)
}

var testWeakened = &Check{
	Rule: criteria.Rule{
		ID: "test-weakened", Severity: criteria.Consider,
		Summary: "An existing test gains a skip or a focus marker, or loses assertions and gains none.",
		Detail: "The suite stays green and checks less. A focus marker, such as `it.only`, switches off every other test. " +
			"Assertions are spared if they move to a helper or another test, if their test grows by half or gains a call that is no print, if they guarded a step that goes, or if their behaviour goes, as `test-deleted` judges that.",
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
	respells := oncePerEdit(func(file *index.File, old []int) bool {
		return slices.ContainsFunc(old, func(number int) bool {
			return hasWord(file.Old.Line(number), " skip ") && !outline.IsCommentLine(file.OldOutline.Comments, number)
		})
	})
	tests := testsOf(file.Outline)
	for _, kinds := range [][]outline.MarkKind{{outline.Skip, outline.SkipIf}, {outline.Focus}} {
		for _, mark := range marksOf(file.Outline, kinds...) {
			line := mark.Start
			for line < mark.End && !file.Adds(line) {
				line++
			}
			if !file.Adds(line) || file.OldOutline != nil && mark.Kind != outline.Focus && respells(file, line) {
				continue
			}
			for _, test := range tests {
				if test.End < mark.Start || test.Start > mark.End {
					continue
				}
				old := oldVersion(file, test)
				if old == nil || countMarksOver(file.OldOutline, old, kinds...) >= countMarksOver(file.Outline, test, kinds...) {
					continue
				}
				message := map[outline.MarkKind]string{
					outline.Skip: " is now skipped", outline.SkipIf: " may now be skipped", outline.Focus: " is now focused, which switches off the other tests",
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
		if !keeps(file, oldLine-1) && isErrorGuard(file.Old.Line(oldLine)) {
			return false // it goes with the step that it guarded
		}
		return !kept || holder == nil || !slices.Contains(holder.Asserts, line)
	}
	if slices.ContainsFunc(test.Asserts, file.Adds) || !slices.ContainsFunc(old.Asserts, isLost) {
		return false
	}
	newCalls := slices.DeleteFunc(slices.Clone(test.Calls), func(name string) bool { return slices.Contains(old.Calls, name) })
	// A table of cases, or any new call but a print, may check in another way.
	isRewritten := 2*test.Tokens >= 3*old.Tokens ||
		slices.ContainsFunc(newCalls, func(name string) bool {
			return !hasWord(name, " log logf print printf println puts echo debug info warn ")
		})
	if isRewritten || (test.MayFail && !old.MayFail) || callsAssertion(fate.in, file, newCalls) {
		return false
	}
	staying := wordSet{}.addTopics(sourceOf(file.New.Lines, test))
	return !fate.explainsAssertions(traceOf(fate.in, file, old, func(line int) bool { return !keeps(file, line) }, staying))
}

func isErrorGuard(line string) bool {
	return strings.HasSuffix(strings.TrimSpace(line), "err)") && hasWord(line, " no nil ") && !hasWord(line, " not ")
}
