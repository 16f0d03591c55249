package jobs

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc/outline"
	"review/jobs/answer"
	"review/jobs/evidence"
	"review/report"
	"review/textdiff"
	"review/textdiff/secret"
)

// maxWording bounds what a rambling model adds to a report.
const maxWording = 1200

// Why a finding is dropped.
const (
	unknownRule  = "its rule is not one of this job's for that file"
	unknownFile  = "its file is not in the evidence"
	unknownQuote = "its quote is in no item"
	unstated     = "it has no message"
)

func wording(text string) string { return textdiff.Clip(secret.Redact(text), maxWording) }

// place ties a model's finding to a line of one of the packet's items, and adds
// it to that item's record. It returns why it could not, or "".
func (p packet) place(said answer.Finding, byLine bool) (reason string) {
	if said.Message == "" {
		return unstated
	}
	if !slices.ContainsFunc(p.items, func(it *item) bool { _, known := it.rules.Rule(said.Rule); return known }) {
		return unknownRule
	}
	if !p.shows(said.File) {
		return unknownFile
	}
	it, at := p.locate(said, byLine)
	if it == nil {
		return unknownQuote
	}
	rule, known := it.rules.Rule(said.Rule)
	if !known {
		return unknownRule
	}
	found := placed{Rule: rule.ID, Severity: capped(cmp.Or(said.Severity, rule.Severity), rule.Severity), At: at, Message: wording(said.Message), Fix: wording(said.Fix)}
	if !slices.Contains(it.record.Findings, found) {
		it.record.Findings = append(it.record.Findings, found)
	}
	for _, other := range p.items {
		if p.job.entangled && other.namedIn(said.Message+" "+said.Fix, it) {
			it.record.RestsOn = append(it.record.RestsOn, []byte(other.digest))
		}
	}
	return ""
}

// namedIn reports whether a remark on one item names this other one, by its
// symbol or, if it has none, by its file.
func (it *item) namedIn(remark string, subject *item) bool {
	if it.Symbol == "" {
		return it.Path != subject.Path && strings.Contains(remark, path.Base(it.Path))
	}
	name := outline.Unqualified(it.Symbol)
	return it.Symbol != subject.Symbol && outline.Mentions(remark, name)
}

func capped(severity, limit criteria.Severity) criteria.Severity {
	if severity.AtLeast(limit) {
		return limit
	}
	return severity
}

func (p packet) dropped(said answer.Finding, reason string) report.Finding {
	return report.Finding{
		Job: p.job.name, Rule: wording(said.Rule), Severity: cmp.Or(said.Severity, criteria.Note), File: wording(said.File), Line: said.Line,
		Message: wording(said.Message), Fix: wording(said.Fix), Snippet: wording(said.Quote), Reason: reason,
	}
}

// shows reports whether a file that a model names is in the packet. Naming none
// is allowed, and for a message any name is ignored.
func (p packet) shows(file string) bool {
	return file == "" || slices.ContainsFunc(p.items, func(it *item) bool {
		inContext := func(excerpt evidence.Excerpt) bool { return names(file, excerpt.Path) }
		return it.message != nil || names(file, it.Path) || slices.ContainsFunc(it.context, inContext)
	})
}

// names accepts a path with folders left off or added in front, as in "b/x.go".
func names(written, file string) bool {
	written, file = "/"+strings.ReplaceAll(written, `\`, "/"), "/"+strings.ReplaceAll(evidence.OneLine(file), `\`, "/")
	return strings.HasSuffix(written, file) || strings.HasSuffix(file, written)
}

// locate finds the quote. The stated file and line only break ties, unless the
// answer was recovered from lines of text, which have no quotes.
func (p packet) locate(said answer.Finding, byLine bool) (best *item, bestAt span) {
	bestCost := math.MaxInt
	for _, it := range p.items {
		var matches []span
		switch {
		case it.message != nil && len(p.items) == 1 && strings.TrimSpace(said.Quote) == "":
			matches = []span{{}}
		case byLine:
			at := slices.IndexFunc(it.Lines, func(line evidence.Line) bool { return line.Number == said.Line && line.Mark != evidence.Removed })
			if at >= 0 && said.Line > 0 && names(said.File, it.Path) {
				matches = []span{{at, at}}
			}
		default:
			if matches = quoted(it.Lines, said.Quote); matches == nil && said.File == it.Path {
				matches = holding(it.Lines, said.Quote, said.Line)
			}
		}
		for _, at := range matches {
			if cost := misfit(said, it, it.Lines[at.First]); cost < bestCost {
				best, bestAt, bestCost = it, at, cost
			}
		}
	}
	return best, bestAt
}

// misfit prefers the stated file, then the nearest line, then an added one.
func misfit(said answer.Finding, it *item, line evidence.Line) int {
	const otherFile, farthest = 1 << 28, 1 << 24
	cost := 0
	if said.Line > 0 {
		cost = 4 * min(max(said.Line-line.Number, line.Number-said.Line), farthest)
	}
	switch line.Mark {
	case evidence.Kept:
		cost++
	case evidence.Removed:
		cost += 2
	}
	if said.File != it.Path {
		cost += otherFile
	}
	if !names(said.File, it.Path) {
		cost += otherFile
	}
	return cost
}
