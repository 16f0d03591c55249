package jobs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"review/criteria"
	"review/jobs/evidence"
	"review/report"
)

// LeftUnread opens the reason for a skipped file that the budget or the timeout did not reach.
const LeftUnread = "left unread by "

// collect reports the items' records, in an order that timing has no part in.
func (r *run) collect(plans []plan) {
	type unread struct{ name, why string }
	var gaps []unread
	jobsOf, unplaced := map[unread]string{}, 0
	for _, p := range plans {
		noted := map[unread]bool{}
		r.report(p)
		for _, it := range p.items {
			if unplaced += len(it.record.Dropped); it.left == nil {
				continue
			}
			switch gap := (unread{cmp.Or(it.Path, p.name), it.left.Error()}); {
			case jobsOf[gap] == "":
				gaps, jobsOf[gap], noted[gap] = append(gaps, gap), p.name, true
			case !noted[gap]:
				jobsOf[gap], noted[gap] = jobsOf[gap]+", "+p.name, true
			}
		}
	}
	for _, gap := range gaps {
		r.result.Truncated = true
		r.result.Skipped = append(r.result.Skipped, report.Gap{Name: gap.name, Reason: LeftUnread + jobsOf[gap] + ": " + gap.why})
	}
	r.nameUnsent()
	if unplaced > 0 {
		r.Notice("dropped " + report.Count(unplaced, "finding") + " with no known rule or place; --verbose and --json list them")
	}
	slices.SortFunc(r.result.Failed, func(a, b report.Gap) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Reason, b.Reason)) })
	slices.SortFunc(r.result.Asks, func(a, b report.Ask) int { return cmp.Or(cmp.Compare(a.Job, b.Job), cmp.Compare(a.ID, b.ID)) })
}

// nameUnsent lists the changed files that may hold code, and that no job takes.
func (r *run) nameUnsent() {
	for _, file := range r.source.Files {
		switch {
		case file.Deleted():
		case evidence.Withheld(file.Path):
			r.result.Skipped = append(r.result.Skipped, report.Gap{Name: file.Path, Reason: "may hold credentials, so no model reads it"})
		case strings.EqualFold(path.Ext(file.Path), ".ipynb") && !mayHoldDefects(file.Path, file.New.Text, r.Criteria.Of(criteria.Defects)):
			r.result.Skipped = append(r.result.Skipped, report.Gap{Name: file.Path, Reason: "a notebook, which no model reads unless a rule names its path"})
		}
	}
}

// report lists each of a job's findings as standing, retracted or dropped.
func (r *run) report(p plan) {
	var standing []sourced
	for _, it := range p.items {
		r.result.Dropped = append(r.result.Dropped, it.record.Dropped...)
		for _, found := range it.record.Findings {
			switch finding := r.finding(p.job, it, found); {
			case !r.Enabled(found.Rule):
			case found.Verdict == falls && !r.NoVerify:
				finding.Reason = found.Reason
				r.result.Retracted = append(r.result.Retracted, finding)
			default:
				standing = append(standing, sourced{finding, it})
			}
		}
	}
	kept, repeats := withoutRepeats(standing)
	r.result.Findings, r.result.Dropped = append(r.result.Findings, kept...), append(r.result.Dropped, repeats...)
}

func (r *run) finding(j job, it *item, found placed) report.Finding {
	finding := report.Finding{
		Job: j.name, Rule: found.Rule, Severity: found.Severity, File: it.Path, Symbol: it.Symbol,
		Line: it.Lines[found.At.First].Number, EndLine: found.At.endLine(it.Lines),
		Message: found.Message, Fix: found.Fix, Verified: found.Verdict == holds && !r.NoVerify,
	}
	if it.message != nil {
		finding.Snippet = it.Lines[0].Text
		if it.message.Doubtful {
			finding.Severity = capped(finding.Severity, criteria.Consider)
		}
	}
	return finding
}
