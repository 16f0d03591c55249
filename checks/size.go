package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
)

// Three screens: past that, nobody holds a function's locals in mind.
var functionLines = &Threshold{Name: "lines", Default: 150, HigherIsLooser: true}

var functionTooLong = &Check{
	Rule: criteria.Rule{
		ID: "function-too-long", Severity: criteria.Consider,
		Summary: "A new function is over 150 lines long.",
		Detail: "A function that long does several jobs, and none can be tested alone. " +
			"Table-driven tests are spared, as are tests made of subtests and functions that are mostly data or markup. So are C macros, and old code under a new name.",
	},
	Thresholds: []*Threshold{functionLines},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		isNew := in.novelty()
		for file, decl := range in.newFuncs() {
			lines, limit := decl.End-decl.Line+1, in.Threshold(functionLines)
			isTable := float64(lines-decl.Data) <= limit && (decl.Testing || isMostlyData(decl))
			isTable = isTable || (decl.Testing && (4*decl.Data > lines || slices.Contains(decl.Calls, "Run")))
			isMacro := strings.HasPrefix(file.New.Line(decl.Line), "#") // a long one is a list, or writes many functions
			if float64(lines) > limit && !isTable && !isMacro && isNewlyWritten(file, decl, isNew) {
				findings = append(findings, findingAt(file, decl, fmt.Sprintf("%s is %d lines long", quoted(decl), lines), "Give each of its steps a function with a name."))
			}
		}
		return findings
	},
}

// Two loops, a switch and two conditions is as much as ordinary code needs.
var nestingDepth = &Threshold{Name: "depth", Default: 5, HigherIsLooser: true}

var nestingTooDeep = &Check{
	Rule: criteria.Rule{
		ID: "nesting-too-deep", Severity: criteria.Consider,
		Summary: "A new function nests over 5 blocks deep.",
		Detail:  "The innermost lines depend on every condition above them. Conditions, loops, switches and `try` blocks count. An `else if` chain is one level. Old code under a new name is spared, as is a function that replaces one as deep.",
	},
	Thresholds: []*Threshold{nestingDepth},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		isNew := in.novelty()
		for file, decl := range in.newFuncs() {
			isAsDeep := func(old *outline.Decl) bool { return old.Depth >= decl.Depth }
			if float64(decl.Depth) > in.Threshold(nestingDepth) && !slices.ContainsFunc(file.Removed, isAsDeep) && isNewlyWritten(file, decl, isNew) {
				findings = append(findings, findingAt(file, decl, fmt.Sprintf("%s nests %d blocks deep", quoted(decl), decl.Depth), "Return early, or move the inner blocks to a function."))
			}
		}
		return findings
	},
}

// isNewlyWritten tells a new function from old code under a new name, whose
// lines have mostly stayed or moved.
func isNewlyWritten(file *index.File, decl *outline.Decl, isNew func(*index.File, int) bool) bool {
	if changesOwner(file, decl) {
		return false
	}
	var lines, written int
	for line := decl.Line; line <= decl.End; line++ {
		if strings.ContainsFunc(file.New.Line(line), unicode.IsLetter) {
			lines, written = lines+1, written+count(isNew(file, line))
		}
	}
	return 2*written >= lines
}

// A smaller change is often a fix or a tidy-up that existing tests cover.
var untestedLines = &Threshold{Name: "lines", Default: 50, HigherIsLooser: true}

// Where four changes to code in five bring no test, one more is no news.
var testedShare = &Threshold{Name: "share", Default: 0.2, HigherIsLooser: true}

var codeWithoutTests = &Check{
	Rule: criteria.Rule{
		ID: "code-without-tests", Severity: criteria.Note,
		Summary: "The change adds 50 or more lines of code and touches no test.",
		Detail: "The repository keeps tests for this area, and the new code has none. Comments, moved and rewrapped lines, samples, scripts, build settings, and areas that have no tests do not count. " +
			"Repositories whose recent changes to code seldom came with tests are spared.",
	},
	Thresholds: []*Threshold{untestedLines, testedShare},
	Run: func(in *Input) []report.Finding {
		if touchesTests(in) {
			return nil
		}
		isNew, limit := in.novelty(), in.Threshold(untestedLines)
		added, total := map[*index.File]int{}, 0
		for file := range in.codeFiles() {
			if !isSample(file.Path) && !isTooling(file.Path) && !strings.HasSuffix(file.Path, ".d.ts") && !isListed(" shell powershell ", outline.Language(file.Path)) {
				added[file] = newCodeLines(file, isNew)
				total += added[file]
			}
		}
		if float64(total) < limit {
			return nil
		}
		var largest *index.File
		for file := range in.codeFiles() {
			if added[file] == 0 || !isTestedArea(in, file) || isRewrapped(file, added[file]) {
				total -= added[file]
			} else if added[file] > added[largest] {
				largest = file
			}
		}
		if largest == nil || float64(total) < limit || seldomTests(in, testedShare) {
			return nil
		}
		return []report.Finding{{
			File: largest.Path, Fix: "Add a test that fails without this change.",
			Message: fmt.Sprintf("the change adds at least %d lines of code (%d in this file), and touches no test", total, added[largest]),
		}}
	},
}

// touchesTests counts files that are not reviewed too, such as snapshots.
func touchesTests(in *Input) bool {
	endsInTest := func(word string) bool {
		return strings.HasSuffix(strings.TrimSuffix(word, "s"), "test") && !isListed(" latest attest contest contests fastest ", word)
	}
	return slices.ContainsFunc(in.Change.Change.Files, func(file *gitsrc.File) bool {
		return outline.IsTest(file.Path) || outline.IsFixture(file.Path) || slices.ContainsFunc(outline.Words(file.Path), endsInTest)
	}) || slices.ContainsFunc(in.Files, func(file *index.File) bool {
		return slices.ContainsFunc(file.Touched, func(decl *outline.Decl) bool { return decl.Testing })
	})
}

// newCodeLines counts the lines by which a file's code grows.
func newCodeLines(file *index.File, isNew func(*index.File, int) bool) (lines int) {
	comments := commentsOf(file)
	for number, text := range file.AddedLines() {
		if strings.TrimSpace(text) != "" && !outline.IsCommentLine(comments, number) && isNew(file, number) {
			lines++
		}
	}
	added, removed := file.Counts()
	return max(0, min(lines, added-removed))
}

// isRewrapped reports whether a file grew by that many lines with few new words.
func isRewrapped(file *index.File, lines int) bool { return 4*logicLinesOf(file) < lines }

// isTestedArea reports whether tests sit in or beside the file, or have been
// changed along with its folder.
func isTestedArea(in *Input, file *index.File) bool {
	if file.OldOutline != nil && slices.ContainsFunc(file.OldOutline.Decls, func(decl outline.Decl) bool { return decl.Kind == outline.Test }) {
		return true
	}
	folder := path.Dir(file.Path)
	isTest := func(other string) bool {
		return outline.IsTest(other) && outline.Family(other) == outline.Family(file.Path)
	}
	holdsTests := func(folder string) bool {
		entries, _ := in.Old.List(folder) // a folder that cannot be listed shows no tests
		for _, entry := range entries {
			if isTest(entry.Path) {
				return true
			}
		}
		return false
	}
	if holdsTests(folder) || outline.Family(file.Path) == "go" {
		return holdsTests(folder)
	}
	var alone, withTests int
	for _, commit := range in.History() {
		if slices.ContainsFunc(commit.Files, func(other string) bool { return path.Dir(other) == folder && isProduct(other) }) {
			tested := count(slices.ContainsFunc(commit.Files, isTest))
			alone, withTests = alone+1-tested, withTests+tested
		}
	}
	return withTests > 0 && 4*withTests >= alone // sweeps bring a test to any folder now and then
}
