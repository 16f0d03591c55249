package comments

import (
	"fmt"
	"path"
	"strings"

	"review/report"
	"review/textdiff/secret"
)

// Export returns the open comments and the standing findings as Markdown for an
// agent. Whatever people, models or code wrote is quoted or fenced, so that it
// cannot pass for the document's own structure, and secrets are masked.
func Export(target Target, notes Notes, findings *report.Report) string {
	open := notes.Open()
	blocks := []string{
		"# Review of " + report.MarkdownCode(target.Branch),
		fmt.Sprintf("%s and %s on %s.", report.Count(len(open), "open comment"), report.Count(len(findings.Findings), "finding"), target.describe()),
	}
	if notes.Summary != "" {
		blocks = append(blocks, "## Summary", quote(notes.Summary))
	}
	if len(open) > 0 {
		blocks = append(blocks, "## Comments")
	}
	for _, thread := range open {
		blocks = append(blocks, exportThread(thread)...)
	}
	blocks = append(blocks, "## Findings", findings.MarkdownStatus())
	for _, finding := range findings.Findings {
		blocks = append(blocks, exportFinding(finding)...)
	}
	return report.InertLines(secret.Redact(strings.Join(blocks, "\n\n"))) + "\n"
}

func (t Target) describe() string {
	switch {
	case t.Scope == Commits:
		return "the commits since " + report.MarkdownCode(t.Base)
	case t.Scope == Everything && t.Base != "":
		return "the commits since " + report.MarkdownCode(t.Base) + " and the uncommitted work"
	case t.Scope == Staged:
		return "the staged work"
	}
	return "the uncommitted work"
}

func exportThread(thread Thread) []string {
	blocks := []string{fmt.Sprintf("### Comment %d: %s at %s", thread.ID, thread.Type, location(thread.File, thread.Line, thread.EndLine))}
	if thread.State == Outdated {
		was := location(thread.Anchor.File, thread.Anchor.Line, thread.Anchor.EndLine)
		blocks = append(blocks, "Outdated: the code has changed since this was written at "+was+".")
	}
	if thread.Side == Old && thread.Anchor.Line > 0 {
		blocks = append(blocks, "These lines are on the old side, from before the change.")
	}
	if thread.Anchor.Snippet != "" {
		blocks = append(blocks, fence(thread.Anchor.Snippet, thread.File))
	}
	for _, post := range append([]Post{thread.Post}, thread.Replies...) {
		blocks = append(blocks, report.MarkdownCode(post.Author)+" wrote:\n"+quote(post.Body))
	}
	return blocks
}

func exportFinding(finding report.Finding) []string {
	heading := fmt.Sprintf("### Finding %s: %s %s", finding.ID, finding.Severity, report.MarkdownCode(finding.Rule))
	if finding.File != "" {
		heading += " at " + location(finding.File, finding.Line, finding.Line)
	}
	blocks := []string{heading}
	if finding.Snippet != "" {
		blocks = append(blocks, fence(finding.Snippet, finding.File))
	}
	if finding.Fix == "" {
		return append(blocks, quote(finding.Message))
	}
	return append(blocks, quote(finding.Message+"\n\nFix: "+finding.Fix))
}

func location(file string, first, last int) string {
	if first > 0 {
		file += fmt.Sprint(":", first)
	}
	if last > first {
		file += fmt.Sprint("-", last)
	}
	return report.MarkdownCode(file)
}

// quote makes a block quote, whose end also ends any fence left open inside it.
func quote(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }

func fence(code, file string) string {
	language := strings.TrimPrefix(path.Ext(file), ".")
	if strings.ContainsFunc(language, func(r rune) bool { return r < 'a' || r > 'z' }) {
		language = ""
	}
	return report.MarkdownBlock(code, language)
}
