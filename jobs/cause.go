package jobs

import (
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

// Whether two findings have one cause is judged by their rules, places and words.
// In doubt they have two, as a repeat costs less than a lost bug.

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
		return sameLine && (otherIs("error-swallowed", "ruff/E722") || otherIs("staticcheck/SA", "go-vet/") && sharesTopic(said, other))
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
		return sameLine && other.Severity.AtLeast(criteria.Consider) && sharesTopic(said, other) &&
			otherIs("go-build", "go-vet/", "staticcheck/SA", "tsc/", "mypy/", "ruff/", "cargo/", "shellcheck/", "semgrep/", "odin-check")
	}
	return false
}

// topics are what an analyser says when it reports a breach of one of the defects rules.
var topics = map[string][]string{
	"nil-or-bounds":    {"nil", "null", "none", "undefined", "optional", "index", "bounds", "unset", "not assigned"},
	"resource-leak":    {"leak", "close", "cancel", "defer", "lock"},
	"race":             {"lock", "atomic", "goroutine", "race", "loop variable"},
	"error-mishandled": {"err", "never used", "unused", "not used"},
}

// sharesTopic reports whether an analyser's finding is on the topic of a model's rule, or uses
// one of its words. A line may have two faults.
func sharesTopic(said, analysed report.Finding) bool {
	theirs := analysed.Rule + " " + analysed.Message
	return textdiff.HoldsAny(theirs, topics[said.Rule]...) || countShared(stems(said.Message+" "+said.Fix), stems(theirs)) > 0
}

// stems returns the beginnings of a text's telling words, and its format verbs, sorted.
func stems(text string) (found []string) {
	const stemBytes = 5
	for _, word := range tellingWords(text) {
		if !slices.Contains([]string{"this", "that", "with", "when", "from", "which", "then", "here", "does", "have", "only", "into"}, word) {
			found = append(found, textdiff.Prefix(word, stemBytes))
		}
	}
	for _, after := range strings.Split(text, "%")[1:] {
		found = append(found, "%"+outline.LeadingWord(after))
	}
	slices.Sort(found)
	return found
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
