package report

import (
	"fmt"
	"slices"
	"strings"

	"review/criteria"
)

// incompleteRule is cited by the finding that stands for an incomplete review
// in formats that can hold nothing but findings.
const incompleteRule = "review-incomplete"

// repositoryRoot is the path of a finding with no file, where one is required.
const repositoryRoot = "."

// forCI returns the findings, after one that says so if the review is incomplete.
func (r *Report) forCI() []Finding {
	if r.Status != Incomplete {
		return r.Findings
	}
	var causes []string
	for _, gap := range r.Failed {
		causes = append(causes, fmt.Sprintf("%s failed: %s", gap.Name, gap.Reason))
	}
	if len(r.Asks) > 0 {
		causes = append(causes, Count(len(r.Asks), "ask")+" open")
	}
	if r.Truncated {
		for _, gap := range r.Skipped[:min(len(r.Skipped), namesPerReason)] {
			causes = append(causes, fmt.Sprintf("%s skipped: %s", gap.Name, gap.Reason))
		}
		causes = append(causes, "source was left unread")
	}
	message := strings.TrimSuffix("The review is incomplete: "+strings.Join(causes, "; "), ": ")
	return append([]Finding{{ID: incompleteRule, Rule: incompleteRule, Severity: criteria.Consider, Message: message}}, r.Findings...)
}

// plain is all that a format with one text field says of a finding.
func (f Finding) plain() string {
	text := Inert(f.Message)
	if f.File == "" && f.Snippet != "" { // which commit of a range it is about
		text += "\nIn: " + Inert(f.Snippet)
	}
	if f.Fix != "" {
		text += "\nFix: " + Inert(f.Fix)
	}
	return text
}

// levelName returns a format's name for the finding's severity.
func (f Finding) levelName(mustFix, consider, note string) string {
	switch f.Severity {
	case criteria.MustFix:
		return mustFix
	case criteria.Consider:
		return consider
	}
	return note
}

// FirmestFirst returns the findings by severity, and otherwise in their order.
func FirmestFirst(findings []Finding) []Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		return strings.Compare(a.levelName("1", "2", "3"), b.levelName("1", "2", "3"))
	})
}

type gapKind struct {
	label string
	gaps  []Gap
}

func (r *Report) gapKinds() []gapKind {
	return []gapKind{{"failed", r.Failed}, {"skipped", r.Skipped}, {"uncovered", r.Uncovered}}
}
