package checks

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
)

var assertionAlwaysTrue = &Check{
	Rule: criteria.Rule{
		ID: "assertion-always-true", Severity: criteria.MustFix,
		Summary: "A test asserts literal true, two literals, or a value against itself.",
		Detail: "`assert True` and `assertEqual(got, got)` pass whatever the code does. " +
			"Expressions with calls are spared, as are tests of an equality, tests of an assertion library or of types, and tests that plan how many assertions must run.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		testsEquality := oncePer(probesEquality)
		for file, mark := range in.newMarks(outline.Tautology, outline.SelfCheck) {
			subject, test := file.Path, file.Outline.At(mark.Start)
			if test != nil {
				subject += " " + test.Symbol()
			}
			checksTypes := testsTypes(file.Path) || strings.Contains(file.New.Line(mark.Start), ">(true)")
			if countsAssertions(test) || checksTypes {
				continue
			}
			message := "this assertion holds only literals, so it cannot fail"
			if mark.Kind == outline.SelfCheck {
				message = "this assertion compares a value with itself, so it cannot fail"
				if hasWord(subject, equalityWords) || testsEquality(declIn{file, test}) || callsBare(file, mark.Start) {
					continue
				}
			}
			if !hasWord(subject, " assert asserts assertion assertions expect matcher matchers ") {
				findings = append(findings, report.Finding{File: file.Path, Line: mark.Start, Message: message, Fix: "Compare what the code returns with the value that you expect."})
			}
		}
		return findings
	},
}

// countsAssertions reports whether a test fails unless its assertions run, so
// that even an empty one shows that a callback was called.
func countsAssertions(test *outline.Decl) bool {
	return test != nil && slices.ContainsFunc(test.Calls, func(name string) bool { return isListed(" plan tspl assertions hasAssertions ", name) })
}

const equalityWords = " eq equal equals equality equivalence equivalent reflexive reflexivity identity itself hash compare comparison comparisons comparable cmp ord ordering operators nan "

var equalityProbe = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bhash\(|\.hashCode\(|^\s*assert!?[ (]\w+ != [a-z]\w*\)?;?$|(?i:not_?equals?|assert_ne!)\((?:t, )?\$?[a-z]\w*, \$?[a-z]\w*\)`)
})

// probesEquality reports whether a test also takes a hash, or asserts that two
// variables differ. Comparing a value with itself then tests its equality.
func probesEquality(test declIn) bool {
	return test.Decl != nil && slices.ContainsFunc(strings.Split(sourceOf(test.file.New.Lines, test.Decl), "\n"), func(line string) bool {
		return equalityProbe().MatchString(line) && !hasWord(line, " nil null undefined ")
	})
}

var memberAccess = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w\.\w`) })

// callsBare reports whether a line calls a method without brackets, as each member access in Ruby does.
func callsBare(file *index.File, line int) bool {
	return outline.Language(file.Path) == "ruby" && memberAccess().MatchString(file.New.Line(line))
}

var testNoAssertion = &Check{
	Rule: criteria.Rule{
		ID: "test-no-assertion", Severity: criteria.Consider,
		Summary: "Nothing but a crash can fail an added or altered test.",
		Detail: "Such a test passes on any result, and still counts as coverage. Assertions in the helpers that it calls count as its own. " +
			"Benchmarks, examples, skipped tests, tests for the compiler, tests that say they only look for a crash, and files where a quarter of the tests already had no assertion are spared.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		for file := range in.codeFiles() {
			isCustom := sync.OnceValue(func() bool { return oftenOnlyRuns(in, file) })
			for _, test := range file.Touched {
				if test.Kind != outline.Test || isSample(file.Path) || mayFail(in, file, test) ||
					countMarksOver(file.Outline, test, outline.Skip) > 0 || seeksCrash(file, test) || isCustom() {
					continue
				}
				// A test that is only moved, or has a name changed in it, is not altered.
				if old := oldVersion(file, test); (slices.Contains(file.Declared, test) && !isOnlyMoved(file, test)) || (old != nil && (len(old.Asserts) > 0 || old.Shape != test.Shape)) {
					findings = append(findings, findingAt(file, test, quoted(test)+" asserts nothing, so only a crash can fail it", "Assert on what the code returns or changes."))
				}
			}
		}
		return findings
	},
}

func isOnlyMoved(file *index.File, test *outline.Decl) bool {
	return slices.ContainsFunc(file.Removed, func(old *outline.Decl) bool { return old.Name == test.Name && old.Shape == test.Shape })
}

func mayFail(in *Input, file *index.File, test *outline.Decl) bool {
	return len(test.Asserts) > 0 || test.MayFail || failsOutOfSight(file, test) || callsAssertion(in, file, test.Calls)
}

// oftenOnlyRuns reports whether a quarter of a file's tests showed no assertion before
// the change. They are then for the compiler or the clock, or fail in a way that is not known here.
func oftenOnlyRuns(in *Input, file *index.File) bool {
	const fewest, mostRead = 3, 20
	old := testsOf(file.OldOutline)
	old = old[:min(len(old), mostRead)]
	bare := 0
	for _, test := range old {
		bare += count(len(test.Asserts) == 0 && !test.MayFail && !callsAssertion(in, file, test.Calls))
	}
	return bare >= fewest && 4*bare >= len(old)
}

var unseenFailure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(assert[ _]|var _ \S+ = |fn \w+<\w+: |type _\w* = |impl[ <]|let _\w*: )|\.should\.|^\s*(await )?\w+\(t[,)]|[(,] ?done\)[;)]*$|` +
		`->with\(|\bTimeout(\.|::)timeout\b|\bwith_timeout\(|\wOr(Fail|Throw)\(|(warnings=|simplefilter\()["']error`)
})

// failsOutOfSight reports whether a test holds a check that is no call of its own:
// an assertion in a script or a property, a type for the compiler, its handle or callback handed on,
// a mock's arguments, a deadline, or warnings made errors.
func failsOutOfSight(file *index.File, test *outline.Decl) bool {
	for number := test.Line; number <= test.End; number++ {
		if !outline.IsCommentLine(file.Outline.Comments, number) && unseenFailure().MatchString(file.New.Line(number)) {
			return true
		}
	}
	return false
}

// seeksCrash reports whether the test says that running, or compiling, is the point.
func seeksCrash(file *index.File, test *outline.Decl) bool {
	said := strings.TrimRight(test.Name, "0123456789")
	for _, comment := range outline.CommentsWithin(file.Outline.Comments, test.DocStart, test.End) {
		said += " " + comment.Text
	}
	if hasWord(said, " panic panics panicking crash crashes crashing smoke compile compiles compilation race races concurrent concurrently deadlock hang hangs leak leaks segfault overflow ") ||
		hasWord(test.Symbol()+" "+file.Path, " types typing typecheck satisfies implements benchmark perf example fuzz ") || testsTypes(file.Path) || hasWord(path.Base(file.Path), " typescript ") ||
		isListed(" typescript tsx rust cpp ", outline.Language(file.Path)) && hasWord(said, " type trait traits assignable infer infers ") {
		return true
	}
	return hasWord(said, " no not without never doesn don shouldn won ") && hasWord(said, " raise raises raising throw throws throwing error errors exception fail fails warn warning warnings deprecation blow ")
}

// callsAssertion reports whether one of the names leads to a test helper that
// can fail the test.
func callsAssertion(in *Input, file *index.File, names []string) bool {
	// Helpers sit within a call or two of their tests, and the bound keeps a common name cheap.
	const most = 100
	queue := slices.Clone(names)
	for i := 0; i < min(len(queue), most); i++ {
		for _, helper := range helpersNamed(in, file, queue[i]) {
			if len(helper.Asserts) > 0 || helper.MayFail || (helper.IsFunc() && helper.Body == 0 && strings.ToUpper(helper.Name) == helper.Name) {
				return true
			}
			for _, name := range helper.Calls {
				if !slices.Contains(queue, name) {
					queue = append(queue, name)
				}
			}
		}
	}
	return false
}

func helpersNamed(in *Input, file *index.File, name string) []index.Ref {
	files := slices.DeleteFunc(in.After.Declaring(name), func(other string) bool {
		return other != file.Path && !outline.IsTest(other) && !hasWord(other, " test tests testing testutil testutils testhelper ")
	})
	return in.After.Decls(files, func(decl *outline.Decl) bool {
		isTitle := decl.Kind == outline.Test && !strings.HasPrefix(strings.ToLower(name), "test") // as of it("parse", …)
		return decl.Name == name && !isTitle && (decl.Testing || len(decl.Asserts) > 0 || !slices.Contains(files, file.Path))
	})
}

// countMarksOver counts the marks that are in a declaration, or on a suite around it.
func countMarksOver(o *outline.Outline, decl *outline.Decl, kinds ...outline.MarkKind) (marks int) {
	for i := 0; o != nil && i < len(o.Marks); i++ {
		marks += count(o.Marks[i].Start <= decl.End && o.Marks[i].End >= decl.Start && slices.Contains(kinds, o.Marks[i].Kind))
	}
	return marks
}

// oldVersion returns the test before the change, or nil. Where several share a
// title, it pairs them in order, and only if their number is unchanged.
func oldVersion(file *index.File, test *outline.Decl) *outline.Decl {
	namesakes := func(o *outline.Outline) (found []*outline.Decl) {
		for i := 0; o != nil && i < len(o.Decls); i++ {
			if decl := &o.Decls[i]; decl.Name == test.Name && decl.Owner == test.Owner && decl.Kind == test.Kind {
				found = append(found, decl)
			}
		}
		return found
	}
	before, after := namesakes(file.OldOutline), namesakes(file.Outline)
	if len(before) != len(after) {
		return nil
	}
	return before[slices.Index(after, test)]
}

// quoted sets off a test's name if it is a sentence.
func quoted(test *outline.Decl) string {
	if strings.Contains(test.Name, " ") {
		return `"` + test.Name + `"`
	}
	return test.Name
}
