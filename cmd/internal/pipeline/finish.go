package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"review/checks"
	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/jobs"
	"review/report"
	"review/textdiff"
	"review/textdiff/secret"
)

// maxSnippet keeps a minified line out of the report.
const maxSnippet = 240

// Check is a review of one change by the static checks alone.
func (c *Catalogue) Check(library *index.Library, change *gitsrc.Change) (*report.Report, error) {
	if err := change.Exclude(c.Exclude); err != nil {
		return nil, err
	}
	described := library.Describe(change)
	finished := c.finish(described, "none", checks.Run(described, c.Enabled, c.Thresholds), nil)
	return finished, library.Err()
}

// finish turns what the stages found into the report.
func (c *Catalogue) finish(change *index.Change, provider string, result report.Result, baseline *report.Report) *report.Report {
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !c.Enabled(f.Rule) })
	sources := newSources(change)
	for _, list := range result.Lists() {
		for i := range *list {
			f := &(*list)[i]
			f.Severity = c.severity(f.Rule, f.Severity)
			if list != &result.Dropped { // its place may be a model's invention
				sources.locate(f)
			}
			redact(f)
		}
	}
	jobs.ReportOnce(&result)
	result.Add(unreviewed(change))
	for _, gaps := range [][]report.Gap{result.Failed, result.Skipped} {
		for i := range gaps {
			gaps[i].Reason = secret.Redact(gaps[i].Reason)
		}
	}
	var earlier []report.Finding
	if baseline != nil {
		earlier = slices.Concat(baseline.Findings, baseline.Dismissed)
	}
	result.Identify(earlier...)
	var standing []report.Finding
	for _, f := range result.Findings {
		if f.Reason = cmp.Or(sources.dismissal(f), c.acceptance(f)); f.Reason == "" {
			standing = append(standing, f)
		} else {
			result.Dismissed = append(result.Dismissed, f)
		}
	}
	result.Findings = standing
	return report.New(provider, hasWork(change), result)
}

func hasWork(change *index.Change) bool { return len(change.Change.Files) > 0 }

func redact(f *report.Finding) {
	f.Redact()
	f.Snippet = textdiff.Clip(strings.TrimSpace(f.Snippet), maxSnippet)
}

func (c *Catalogue) acceptance(f report.Finding) string {
	if c.Selects(c.Accept, f) {
		return "accepted for this run"
	}
	return ""
}

// Selects reports whether any of the finding or rule ids stands for f.
func (c *Catalogue) Selects(ids []string, f report.Finding) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return id == f.ID || slices.Contains(c.Lineage(f.Rule), id) })
}

// unreviewed names the files that were read in part or not at all.
func unreviewed(change *index.Change) (result report.Result) {
	for _, file := range change.Change.Files {
		switch isSource := outline.Language(file.Path) != "" || outline.IsScript(file.Path, file.New.Text); {
		case file.Skipped != "":
			result.Skipped = append(result.Skipped, report.Gap{Name: file.Path, Reason: file.Skipped})
			result.Truncated = result.Truncated || file.Unread
		case isSource && !outline.CanParse(file.Path) && !file.Deleted() && len(file.Hunks) > 0:
			result.Uncovered = append(result.Uncovered, report.Gap{Name: file.Path, Reason: outline.WhyUnparsed(file.Path)})
		}
	}
	for _, file := range change.Files {
		if file.Outline != nil && file.Outline.Abandoned != "" {
			result.Uncovered = append(result.Uncovered, report.Gap{Name: file.Path, Reason: file.Outline.Abandoned})
		}
	}
	return result
}

// checked returns a test of whether this review looked for an earlier finding.
func (r *run) checked(finished *report.Report) func(report.Finding) bool {
	missed := map[string]bool{}
	for _, gap := range slices.Concat(finished.Failed, finished.Skipped) {
		missed[strings.ToLower(gap.Name)] = true
	}
	for _, ask := range finished.Asks {
		missed[ask.Job] = true
	}
	return func(f report.Finding) bool {
		names := r.Lineage(f.Rule)
		// A reviewed file that an analyser skips is still read by checks and jobs.
		if r.change.File(f.File) == nil || slices.Contains(names, Analyzers) {
			names = append(names, strings.ToLower(f.File))
		}
		switch {
		case !r.Enabled(f.Rule), slices.ContainsFunc(names, func(name string) bool { return missed[name] }):
			return false
		case f.Job != criteria.Static && (r.Provider == "none" || r.Show || finished.Truncated):
			return false
		case len(r.Change.Paths) > 0:
			return r.change.File(f.File) != nil
		}
		return len(r.change.Parts) > 0 || f.Job != criteria.Hygiene && !isOfMessage(f.Rule)
	}
}

func isOfMessage(id string) bool {
	return slices.ContainsFunc(checks.All(), func(check *checks.Check) bool { return check.ID == id && check.OfMessage })
}
