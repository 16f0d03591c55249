package github

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"review/cache"
	"review/criteria"
	"review/report"
)

// The first line of each of our comments is one of these, JSON and " -->". It
// is all the state there is, so nothing must be kept between runs.
const (
	findingMark = "<!-- review:finding "
	summaryMark = "<!-- review:summary "
	markEnd     = " -->"
)

// record is what a later run needs to know of a finding that was posted.
type record struct {
	ID      string `json:"id"`
	Job     string `json:"job"`
	Rule    string `json:"rule"`
	File    string `json:"file,omitempty"`
	Snippet string `json:"snippet"` // hashed
	// Title names a finding in the summary once it is gone.
	Title string `json:"title,omitempty"`
	// Closed says why the finding no longer stands.
	Closed string `json:"closed,omitempty"`
}

func recordOf(f report.Finding) record {
	key := cache.KeyOf(f.Snippet)
	return record{ID: f.ID, Job: f.Job, Rule: f.Rule, File: f.File, Snippet: fmt.Sprintf("%x", key[:4])}
}

func marked[T record | []record](mark string, state T, body string) string {
	encoded, _ := json.Marshal(state) // it holds only strings, and escapes the > that would end the mark
	return mark + string(encoded) + markEnd + "\n" + body
}

func unmarked[T record | []record](mark, comment string) (state T, body string, ok bool) {
	rest, isMarked := strings.CutPrefix(comment, mark)
	encoded, body, _ := strings.Cut(rest, markEnd)
	ok = isMarked && json.Unmarshal([]byte(encoded), &state) == nil
	return state, strings.TrimSpace(body), ok
}

// entry is a record as a comment holds it.
type entry struct {
	record
	// stands is the report's finding that the record is of, or nil.
	stands *report.Finding
	// comment is the id of its own comment, and 0 for a record in the summary.
	comment int64
	body    string
}

// pair gives entries their findings, each finding once and open entries first.
// A twin's number changes when the one above it is fixed, so snippets go first.
func pair(entries []*entry, findings []report.Finding) {
	twins := map[string][]*report.Finding{}
	for i, f := range findings {
		twins[report.Twinless(f.ID)] = append(twins[report.Twinless(f.ID)], &findings[i])
	}
	entries = slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int { return strings.Compare(a.Closed, b.Closed) })
	for _, bySnippet := range []bool{true, false} {
		for _, e := range entries {
			id := report.Twinless(e.ID)
			at := slices.IndexFunc(twins[id], func(f *report.Finding) bool { return !bySnippet || recordOf(*f).Snippet == e.Snippet })
			if at >= 0 && e.stands == nil {
				e.stands = twins[id][at]
				twins[id] = slices.Delete(twins[id], at, at+1)
			}
		}
	}
}

// closure says why a finding that is not in the report no longer stands, or
// returns "" if the review may not have looked for it.
func (p *posting) closure(r record) string {
	among := func(findings []report.Finding) bool {
		return slices.ContainsFunc(findings, func(f report.Finding) bool { return report.Twinless(f.ID) == report.Twinless(r.ID) })
	}
	missed := func(gap report.Gap) bool {
		return gap.Name == r.File || gap.Name == r.Job || criteria.Covers(gap.Name, r.Rule)
	}
	switch commit := p.Commit[:min(len(p.Commit), 7)]; {
	case r.Closed != "":
		return r.Closed
	case among(p.report.Dismissed):
		return "Dismissed in " + commit
	case among(p.report.Retracted):
		return "Retracted in " + commit
	case p.report.Status != report.Complete, slices.ContainsFunc(p.report.Skipped, missed), r.Job != criteria.Static && p.report.Provider == "none":
		return ""
	default:
		return "Fixed in " + commit
	}
}
