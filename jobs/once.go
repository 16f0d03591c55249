package jobs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc/outline"
	"review/jobs/evidence"
	"review/report"
	"review/textdiff"
)

// ReportOnce moves to Dropped each finding that has the cause of another,
// a job's or a static one. Of the two the firmer stays, so no gate is
// weakened; if they are level, the static one, or the more valuable job's.
// Findings must have their symbols.
func ReportOnce(result *report.Result) {
	ranked := slices.Clone(result.Findings)
	slices.SortStableFunc(ranked, func(a, b report.Finding) int {
		return cmp.Or(firmerFirst(a, b), slices.Index(criteria.Jobs, a.Job)-slices.Index(criteria.Jobs, b.Job))
	})
	if !slices.ContainsFunc(ranked, func(f report.Finding) bool { return f.Job != criteria.Static || echoes[f.Rule] != "" }) {
		return
	}
	result.Findings = nil
	type place struct {
		file string
		line int
	}
	inFile, judged, onLine := map[string][]int{}, map[string][]int{}, map[place][]int{}
	for i, f := range ranked {
		here, rivals := place{f.File, f.Line}, inFile[f.File]
		if f.Job == criteria.Static { // there may be thousands, and two share a cause only on one line
			rivals = slices.Concat(onLine[here], judged[f.File])
		}
		if at := slices.IndexFunc(rivals, func(other int) bool { return oneCause(f, ranked[other]) || oneCause(ranked[other], f) }); at >= 0 {
			result.Dropped = append(result.Dropped, repeating(f, ranked[rivals[at]]))
			continue
		}
		result.Findings, inFile[f.File], onLine[here] = append(result.Findings, f), append(inFile[f.File], i), append(onLine[here], i)
		if f.Job != criteria.Static {
			judged[f.File] = append(judged[f.File], i)
		}
	}
}

func firmerFirst(a, b report.Finding) int {
	switch {
	case a.Severity == b.Severity:
		return 0
	case a.Severity.AtLeast(b.Severity):
		return -1
	}
	return 1
}

func repeating(repeat, original report.Finding) report.Finding {
	repeat.Reason = fmt.Sprintf("it has the same cause as %s at %s", original.Rule, original.Place())
	return repeat
}

// sourced is a finding with the item that it is on.
type sourced struct {
	report.Finding

	item *item
}

// relaysFault reports whether a finding is on lines that call or describe root's item.
func (f sourced) relaysFault(root sourced) bool {
	name := outline.Unqualified(root.Symbol)
	uses := func(line evidence.Line) bool {
		return f.Line <= line.Number && line.Number <= max(f.Line, f.EndLine) && name != "" && outline.Mentions(line.Text, name)
	}
	return f.item.record.Packet != root.item.record.Packet && (evidence.IsManual(f.File) || slices.ContainsFunc(f.item.Lines, uses))
}

// blames reports whether a finding names a caller or a list that its item was
// shown with, or would mend a callee.
func (f sourced) blames(shown evidence.Excerpt) bool {
	name := outline.Unqualified(shown.Symbol)
	return shown.Role != "" && name != "" && outline.Mentions(f.Message, name) || mends(f.Finding, shown.Symbol)
}

// mends reports whether a finding faults a declaration, and its fix edits that
// and does not just call it.
func mends(f report.Finding, symbol string) bool {
	name := outline.Unqualified(symbol)
	return len(outline.Words(name)) > 1 && outline.Mentions(f.Message, name) && outline.Mentions(f.Fix, name) &&
		!textdiff.HoldsAny(f.Fix, strings.ToLower(name)+"(", "call ", "use ", "pass ", "await ")
}

// withoutRepeats parts off the findings that report, where code is called or
// described, a fault that is also reported in that code. Within a packet the
// verifier sees both; across packets nothing else does. It does the same where
// two items blame one piece of code, as when a field is declared in two types.
func withoutRepeats(findings []sourced) (kept, repeats []report.Finding) {
	// Of two that blame the same code the later yields, so the firmer come first.
	findings = slices.SortedStableFunc(slices.Values(findings), func(a, b sourced) int { return firmerFirst(a.Finding, b.Finding) })
	byItem, blamers := map[string][]int{}, map[string][]int{}
	for i, f := range findings {
		name := nameOf(f.item.Excerpt)
		byItem[name] = append(byItem[name], i)
	}
	gone := make([]bool, len(findings))
	for i, f := range findings {
		yieldTo := func(rivals []int, isRoot func(sourced) bool) {
			for _, at := range rivals {
				if root := findings[at]; !gone[i] && !gone[at] && root.Severity.AtLeast(f.Severity) && isRoot(root) && agree(f.Finding, root.Finding) {
					gone[i], repeats = true, append(repeats, repeating(f.Finding, root.Finding))
				}
			}
		}
		for _, shown := range f.item.context {
			name := nameOf(shown)
			yieldTo(byItem[name], f.relaysFault)
			if f.blames(shown) {
				yieldTo(blamers[name], func(root sourced) bool { return root.item != f.item })
				blamers[name] = append(blamers[name], i)
			}
		}
		if !gone[i] {
			kept = append(kept, f.Finding)
		}
	}
	return kept, repeats
}

// echoes maps a check to the analyser's rule that repeats it on its line.
var echoes = map[string]string{
	"assertion-always-true": "staticcheck/SA4000", "conflict-marker": "go-build", "new-symbol-unreferenced": "staticcheck/U1000",
}

// oneCause reports whether a finding says what another in its file does.
func oneCause(said, other report.Finding) bool {
	if said.Job == criteria.Static || said.File == "" {
		return said.Line == other.Line && echoes[said.Rule] == other.Rule
	}
	sameLine := said.Line == other.Line
	sameSymbol := sameLine || said.Symbol != "" && said.Symbol == other.Symbol
	otherIs := func(rules ...string) bool {
		return slices.ContainsFunc(rules, func(rule string) bool { return strings.HasPrefix(other.Rule, rule) })
	}
	// One job's like findings on two lines are two faults, unless one points at the other.
	pointsAt := !sameSymbol && other.Symbol != "" && (outline.Mentions(said.Message, other.Symbol) || mends(said, other.Symbol))
	related := sameLine || pointsAt || sameSymbol && said.Job != other.Job
	if other.Job != criteria.Static && related && (alike(said.Message, other.Message) || said.Job != other.Job && agree(said, other)) {
		return true
	}
	switch said.Rule {
	case "cannot-fail", "passes-on-a-stub":
		return sameSymbol && otherIs("assertion-always-true", "test-no-assertion")
	case "skips-in-normal-conditions":
		return sameSymbol && otherIs("test-weakened")
	case "already-named":
		return sameSymbol && otherIs("duplicate-body")
	case "injection", "access-control":
		return sameLine && otherIs("semgrep/", "ruff/S")
	case "error-mishandled":
		return sameLine && otherIs("error-swallowed", "staticcheck/SA", "go-vet/", "ruff/E722")
	case "wasteful":
		return sameLine && otherIs("duplicate-body", "go-build", "ruff/F", "tsc/", "cargo/")
	case "unsupported-claim", "overreaches": // the fault is right under the promise that it breaks
		const fewestWords = 4
		shared, _ := sharedWords(said.Message, other.Message)
		return other.Job == criteria.Defects && said.Line <= other.Line && other.Line <= max(said.Line, said.EndLine)+1 && shared >= fewestWords
	case "stale":
		return sameLine && otherIs("wrong-logic", "misleads")
	case "wrong-logic", "nil-or-bounds", "resource-leak", "race", "breaks-a-caller":
		// An analyser's remarks on style and dead code have other causes.
		return sameLine && other.Severity.AtLeast(criteria.Consider) &&
			otherIs("go-build", "go-vet/", "staticcheck/SA", "tsc/", "mypy/", "ruff/", "cargo/", "shellcheck/", "semgrep/", "odin-check")
	}
	return false
}

// alike reports whether one message holds two fifths of the other's telling
// words. Short ones say too little to judge by.
func alike(a, b string) bool {
	const fewestWords = 6
	shared, of := sharedWords(a, b)
	return shared >= fewestWords && 5*shared >= 2*of
}

// agree reports whether two findings are alike, or one's fix holds three
// quarters of the other's telling words.
func agree(a, b report.Finding) bool {
	const fewestWords = 4
	shared, of := sharedWords(a.Fix, b.Fix)
	return shared >= fewestWords && 4*shared >= 3*of || alike(a.Message, b.Message)
}

// sharedWords counts the telling words that two messages share, and those of the shorter.
func sharedWords(a, b string) (shared, of int) {
	ours, theirs := tellingWords(a), tellingWords(b)
	return countShared(ours, theirs), min(len(ours), len(theirs))
}

// countShared counts the words that are in a sorted list too.
func countShared(words, sorted []string) (shared int) {
	for _, word := range words {
		if _, found := slices.BinarySearch(sorted, word); found {
			shared++
		}
	}
	return shared
}

// tellingWords returns a text's longer words, sorted, each once.
func tellingWords(text string) []string {
	const shortestWord = 4
	words := slices.DeleteFunc(outline.Words(text), func(word string) bool { return len(word) < shortestWord })
	slices.Sort(words)
	return slices.Compact(words)
}
