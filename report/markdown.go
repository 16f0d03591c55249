package report

import (
	"fmt"
	"io"
	"strings"

	"review/criteria"
)

func writeMarkdown(w io.Writer, r *Report, _ Style) error {
	sections := []string{r.MarkdownHead()}
	for _, f := range FirmestFirst(r.Findings) {
		sections = append(sections, f.Markdown(true))
	}
	_, err := fmt.Fprintln(w, strings.Join(sections, "\n\n"))
	return err
}

// Verdict sums up the report in a line: "1 must-fix, 2 notes."
func (r *Report) Verdict() string {
	counts := map[criteria.Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
	}
	var parts []string
	if n := counts[criteria.MustFix]; n > 0 {
		parts = append(parts, fmt.Sprint(n, " must-fix"))
	}
	if n := counts[criteria.Consider]; n > 0 {
		parts = append(parts, fmt.Sprint(n, " to consider"))
	}
	if n := len(r.Findings) - counts[criteria.MustFix] - counts[criteria.Consider]; n > 0 {
		parts = append(parts, Count(n, "note"))
	}
	switch found := strings.Join(parts, ", "); {
	case r.Status == Incomplete && found != "":
		return "The review is incomplete. So far: " + found + "."
	case r.Status == Incomplete:
		return "The review is incomplete."
	case found != "":
		return found + "."
	case r.Status == Empty:
		return "Nothing to review."
	}
	return "No issues found."
}

// MarkdownHead is MarkdownStatus under a heading.
func (r *Report) MarkdownHead() string { return "## Review\n\n" + r.MarkdownStatus() }

// MarkdownStatus is the verdict, and what was not read.
func (r *Report) MarkdownStatus() string {
	const listed = 2 * namesPerReason
	var lines []string
	for _, kind := range r.gapKinds() {
		for _, gap := range kind.gaps[:min(len(kind.gaps), listed)] {
			lines = append(lines, fmt.Sprintf("- %s: %s: %s", kind.label, MarkdownCode(gap.Name), MarkdownText(gap.Reason)))
		}
		if more := len(kind.gaps) - listed; more > 0 {
			lines = append(lines, fmt.Sprintf("- %s: %d more", kind.label, more))
		}
	}
	if len(r.Asks) > 0 {
		lines = append(lines, "- "+Count(len(r.Asks), "ask")+" open")
	}
	if len(r.Dismissed) > 0 {
		lines = append(lines, "- "+Count(len(r.Dismissed), "finding")+" dismissed")
	}
	if b := r.Baseline; b != nil {
		lines = append(lines, fmt.Sprintf("- since the baseline: %d resolved, %d persisting, %d new, %d unchecked",
			len(b.Resolved), len(b.Persisting), len(b.New), len(b.Unchecked)))
	}
	return strings.TrimSpace("**" + r.Verdict() + "**\n\n" + strings.Join(lines, "\n"))
}

// Markdown writes the finding. A comment beside the line needs neither its
// place nor its snippet.
func (f Finding) Markdown(withPlace bool) string {
	text := "**" + MarkdownText(string(f.Severity)) + "** "
	if withPlace && f.File != "" {
		text += MarkdownCode(f.Place()) + ": "
	}
	text += MarkdownText(f.Message) + " (" + MarkdownCode(f.Rule) + ")"
	if withPlace && f.Snippet != "" {
		text += "\n\n" + MarkdownBlock(f.Snippet, "")
	}
	if f.Fix != "" {
		text += "\n\nFix: " + MarkdownText(f.Fix)
	}
	return text
}

// MarkdownText returns text as part of a line that renders as written: with no
// markup, link, mention or reference. GitHub finds the last three after it has
// undone escapes, so a space of no width breaks them up.
func MarkdownText(text string) string {
	const gap = "&#8203;"
	return strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@"+gap, "#", "#"+gap, "://", ":"+gap+"//", "www.", "www"+gap+".",
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "|", `\|`, "$", `\$`,
	).Replace(Inert(text))
}

// MarkdownCode returns text as a code span.
func MarkdownCode(text string) string {
	fence, text := fenceFor(text, "`"), Inert(text)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// MarkdownBlock returns code as a fenced block that nothing in it can close.
func MarkdownBlock(code, language string) string {
	fence := fenceFor(code, "```")
	return fence + language + "\n" + InertLines(code) + "\n" + fence
}

// fenceFor lengthens a run of backticks until text has none as long.
func fenceFor(text, fence string) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		} else if run == len(fence) {
			fence += "`"
		}
	}
	return fence
}
