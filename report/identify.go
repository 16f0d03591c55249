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
// They keep the numbers that they had among the earlier findings, if any are given.
func (r *Result) Identify(earlier ...Finding) {
	twins, before := map[string][]*Finding{}, map[string][]Finding{}
	for _, f := range slices.SortedStableFunc(slices.Values(earlier), byPlace) {
		before[Twinless(f.ID)] = append(before[Twinless(f.ID)], f)
	}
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
			id := hex.EncodeToString(key[:idBytes])
			f.ID, twins[id] = "", append(twins[id], f)
		}
	}
	for id, findings := range twins {
		number(id, findings, before[id])
	}
}

// number gives each twin the id of an earlier one with its snippet, or else, if it
// stands, of the nearest that is left, or else the first that none had.
func number(id string, twins []*Finding, earlier []Finding) {
	taken, bySnippet := map[string]bool{}, map[string][]*Finding{}
	for _, f := range twins {
		bySnippet[f.Snippet] = append(bySnippet[f.Snippet], f)
	}
	var left []*Finding
	for i, was := range earlier {
		if same := bySnippet[was.Snippet]; len(same) > 0 {
			same[0].ID, bySnippet[was.Snippet] = was.ID, same[1:]
		} else {
			left = append(left, &earlier[i])
		}
		taken[was.ID] = true
	}
	for _, f := range twins {
		if f.ID == "" && f.Reason == "" && len(left) > 0 {
			distance := func(was *Finding) int { return max(was.Line-f.Line, f.Line-was.Line) }
			nearest := slices.MinFunc(left, func(a, b *Finding) int { return distance(a) - distance(b) })
			f.ID, left = nearest.ID, slices.DeleteFunc(left, func(was *Finding) bool { return was == nearest })
		}
	}
	count := 0
	for _, f := range twins {
		for f.ID == "" {
			next := id
			if count++; count > 1 {
				next = fmt.Sprint(id, "-", count)
			}
			if !taken[next] {
				f.ID = next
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
