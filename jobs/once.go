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
// and not the code that calls it.
func mends(f report.Finding, symbol string) bool {
	name, words := outline.Unqualified(symbol), strings.Fields(strings.ToLower(f.Fix))
	if len(outline.Words(name)) < 2 || !outline.Mentions(f.Message, name) {
		return false
	}
	for i, word := range words {
		isObject := i > 0 && slices.Contains([]string{"in", "inside", "make", "have", "let", "change", "fix", "update", "extend"}, words[i-1])
		isSubject := i+1 < len(words) && slices.Contains([]string{"should", "must"}, words[i+1])
		if (isObject || isSubject) && outline.Mentions(word, strings.ToLower(name)) {
			return true
		}
	}
	return false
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
