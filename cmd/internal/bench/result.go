package bench

import (
	"fmt"
	"slices"

	"review/checks"
	"review/cmd/internal/pipeline"
	"review/criteria"
	"review/report"
)

// Result is what a replay found. Rates are shares of Commits, from 0 to 1.
type Result struct {
	Commits int `json:"commits"`
	// Blocked counts the commits with a must-fix, which a hook would have refused.
	Blocked     int     `json:"blocked"`
	BlockedRate float64 `json:"blocked_rate"`
	// Rules holds every check that ran, the loudest first.
	Rules []Rule `json:"rules"`
	// Failed names the checks that crashed, and on which commit.
	Failed []report.Gap `json:"failed"`
	// Skipped names the commits with a file that this clone lacks. They are not
	// among Commits.
	Skipped []report.Gap `json:"skipped"`
}

// Rule is how one check fared.
type Rule struct {
	ID       string            `json:"rule"`
	Severity criteria.Severity `json:"severity"`
	// Commits counts those that it fired on, once or more.
	Commits int     `json:"commits"`
	Rate    float64 `json:"rate"`
	// Blocked counts those where it did so with a must-fix.
	Blocked int `json:"blocked"`
	// Firings are its findings, newest first, without the dismissed ones.
	Firings []Firing `json:"firings"`
}

// Firing is a finding and the commit that it is in.
type Firing struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	report.Finding
}

func tally(catalogue *pipeline.Catalogue, reviews []review) *Result {
	result := &Result{Rules: []Rule{}, Failed: []report.Gap{}, Skipped: []report.Gap{}}
	for _, r := range reviews {
		if r.unread != nil {
			result.Skipped = append(result.Skipped, report.Gap{Name: r.commit, Reason: r.unread.Error()})
		}
	}
	reviews = slices.DeleteFunc(reviews, func(r review) bool { return r.unread != nil })
	result.Commits = len(reviews)
	share := func(commits int) float64 { return float64(commits) / float64(max(1, len(reviews))) }
	for _, r := range reviews {
		if len(r.IDsAtLeast(criteria.MustFix)) > 0 {
			result.Blocked++
		}
		for _, gap := range r.Failed {
			result.Failed = append(result.Failed, report.Gap{Name: gap.Name, Reason: fmt.Sprintf("%.12s: %s", r.commit, gap.Reason)})
		}
	}
	result.BlockedRate = share(result.Blocked)
	for _, check := range checks.All() {
		if !catalogue.Enabled(check.ID) {
			continue
		}
		set, _ := catalogue.Rule(check.ID)
		rule := Rule{ID: check.ID, Severity: set.Severity, Firings: []Firing{}}
		for _, r := range reviews {
			rule.add(r)
		}
		rule.Rate = share(rule.Commits)
		result.Rules = append(result.Rules, rule)
	}
	slices.SortStableFunc(result.Rules, func(a, b Rule) int { return b.Commits - a.Commits })
	return result
}

func (rule *Rule) add(r review) {
	fired, blocked := 0, 0
	for _, finding := range r.Findings {
		if finding.Rule != rule.ID {
			continue
		}
		rule.Firings = append(rule.Firings, Firing{r.commit, r.subject, finding})
		if fired = 1; finding.Severity == criteria.MustFix {
			blocked = 1
		}
	}
	rule.Commits += fired
	rule.Blocked += blocked
}
