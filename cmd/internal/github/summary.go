package github

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"review/report"
	"review/textdiff"
)

// GitHub refuses a comment over 65,536 characters. These shares of it, in
// bytes, leave room for the lines between them.
const (
	headBytes     = 8_000
	findingsBytes = 26_000
	listBytes     = 6_000 // each of two
	stateBytes    = 16_000
)

// findSummary returns our summary, which has no id if there is none yet.
func (p *posting) findSummary(ctx context.Context) (summary comment, entries []*entry, err error) {
	comments, err := p.ours(ctx, "issues")
	for _, c := range comments {
		if records, _, ok := unmarked[[]record](summaryMark, c.Body); ok {
			for _, r := range records {
				entries = append(entries, &entry{record: r})
			}
			return c, entries, err
		}
	}
	return summary, nil, err
}

// summary writes out the findings that have no comment, and what became of
// those that it held before.
func (p *posting) summary(rest []report.Finding, earlier []*entry) string {
	state := []record{}
	var findings, inline, gone []string
	summarised := map[string]bool{}
	for _, f := range rest {
		r := recordOf(f)
		r.Title, summarised[f.ID] = textdiff.Clip(f.Message, 100), true
		state, findings = append(state, r), append(findings, shortened(f).Markdown(true))
	}
	for _, f := range report.FirmestFirst(p.report.Findings) {
		if !summarised[f.ID] { // listed, as GitHub hides a comment once its line is edited
			inline = append(inline, fmt.Sprintf("- %s %s (%s)", report.MarkdownText(string(f.Severity)), report.MarkdownCode(f.Place()), report.MarkdownCode(f.Rule)))
		}
	}
	for _, e := range earlier {
		if e.stands != nil {
			continue
		}
		r := e.record
		line := "- Not checked this time: " + report.MarkdownText(r.Title)
		if r.Closed = p.closure(r); r.Closed != "" {
			line = fmt.Sprintf("- %s: ~~%s~~", report.MarkdownText(r.Closed), report.MarkdownText(strings.TrimSpace(r.Title)))
		}
		state, gone = append(state, r), append(gone, line+" ("+report.MarkdownCode(r.Rule)+")")
	}
	sections := []string{within(headBytes, strings.Split(p.report.MarkdownHead(), "\n"), "\n"), within(findingsBytes, findings, "\n\n")}
	if len(inline) > 0 {
		sections = append(sections, folded(report.Count(len(inline), "finding")+" beside the code", within(listBytes, inline, "\n")))
	}
	sections = append(sections, within(listBytes, gone, "\n"), "Reviewed at "+p.Commit+".")
	for len(marked(summaryMark, state, "")) > stateBytes {
		state = state[:len(state)*9/10]
	}
	return marked(summaryMark, state, strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n\n"))
}

// within joins as many whole parts as fit in limit bytes, and counts the rest.
func within(limit int, parts []string, separator string) string {
	for i, part := range parts {
		if limit -= len(part) + len(separator); limit < 0 {
			return strings.Join(parts[:i], separator) + fmt.Sprintf("\n\n%d more are in the report.", len(parts)-i)
		}
	}
	return strings.Join(parts, separator)
}

// shortened fits a finding in a comment, even if escaping makes it eight times as long.
func shortened(f report.Finding) report.Finding {
	const bytes = 1500
	f.Message, f.Fix, f.Snippet = textdiff.Clip(f.Message, bytes), textdiff.Clip(f.Fix, bytes), textdiff.Clip(f.Snippet, bytes)
	return f
}
