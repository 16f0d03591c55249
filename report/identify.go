package report

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"

	"review/cache"
	"review/criteria"
	"review/textdiff"
)

const idBytes = 6

// IsID reports whether text has the form of a finding's id.
func IsID(text string) bool {
	matched, _ := regexp.MatchString(fmt.Sprintf(`^[0-9a-f]{%d}(-\d+)?$`, 2*idBytes), text)
	return matched
}

// Identify gives every finding its id. Twins are numbered in the order of their
// lines, dropped ones last, so that none is renamed when another is retracted.
func (r *Result) Identify() {
	seen := map[string]int{}
	for _, lists := range [][][]Finding{{r.Findings, r.Retracted, r.Dismissed}, {r.Dropped}} {
		var findings []*Finding
		for _, list := range lists {
			for i := range list {
				findings = append(findings, &list[i])
			}
		}
		slices.SortStableFunc(findings, func(a, b *Finding) int { return byPlace(*a, *b) })
		for _, f := range findings {
			key := cache.KeyOf(f.Job, f.Rule, f.File, cmp.Or(f.Symbol, textdiff.SingleSpaced(f.Snippet)), f.Distinct)
			f.ID = hex.EncodeToString(key[:idBytes])
			if seen[f.ID]++; seen[f.ID] > 1 {
				f.ID = fmt.Sprint(f.ID, "-", seen[f.ID])
			}
		}
	}
}

// byPlace puts findings with no file first, and orders the rest by file and line.
func byPlace(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Distinct, b.Distinct), cmp.Compare(a.Snippet, b.Snippet), cmp.Compare(a.Message, b.Message))
}

// New makes the report of a review, in an order that depends on nothing but
// its content. Changed says whether there was anything to review.
func New(provider string, changed bool, result Result) *Report {
	for _, list := range result.Lists() {
		*list = append([]Finding{}, *list...)
		slices.SortStableFunc(*list, byPlace)
	}
	for _, gaps := range []*[]Gap{&result.Failed, &result.Skipped, &result.Uncovered} {
		slices.SortFunc(*gaps, func(a, b Gap) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Reason, b.Reason)) })
		*gaps = append([]Gap{}, slices.Compact(*gaps)...)
	}
	status := Complete
	if len(result.Failed) > 0 || len(result.Asks) > 0 || result.Truncated {
		status = Incomplete
	} else if !changed && len(result.Findings) == 0 {
		status = Empty
	}
	return &Report{Version: Version, Provider: provider, Status: status, Result: result}
}

// Lists returns every list of findings, standing or not.
func (r *Result) Lists() []*[]Finding {
	return []*[]Finding{&r.Findings, &r.Retracted, &r.Dismissed, &r.Dropped}
}

// IDsAtLeast returns the ids of the standing findings at a level or above.
func (r *Result) IDsAtLeast(level criteria.Severity) (ids []string) {
	for _, f := range r.Findings {
		if f.Severity.AtLeast(level) {
			ids = append(ids, f.ID)
		}
	}
	return ids
}
