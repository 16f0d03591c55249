package pipeline

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"review/analyzers"
	"review/analyzers/golang"
	"review/checks"
	"review/cmd/internal/settings"
	"review/criteria"
	"review/gitsrc"
	"review/report"
)

// The groups that --only and --skip accept.
const (
	Checks    = "checks"
	Analyzers = "analyzers"
	Jobs      = "jobs"
)

// UsageError is a fault in the command line.
type UsageError struct{ error }

// Usage marks err, unless it is nil, as a fault in the command line.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return UsageError{err}
}

// Catalogue is every rule, with the settings that select and tune them.
type Catalogue struct {
	*settings.Settings
	// Rules are the checks, the analysers and the jobs' rules, in that order.
	Rules []criteria.Rule
	// flags are what the command line itself said. A fault elsewhere is no
	// UsageError, as a hook takes that status for a crash and lets the commit through.
	flags settings.Flags
	// parents maps a rule to its job or group, and a job to its group.
	parents map[string]string
	// fromRoot reads a path that the user typed. It is nil outside a repository.
	fromRoot func(string) string
}

// NewCatalogue loads the settings and checks every id in them. The repository's
// are read from tree, which may be nil.
func NewCatalogue(flags settings.Flags, tree *gitsrc.Tree) (*Catalogue, error) {
	loaded, err := settings.Load(flags, tree)
	if err != nil {
		return nil, err
	}
	c := &Catalogue{Settings: loaded, flags: flags, parents: map[string]string{Checks: "", Analyzers: "", Jobs: ""}}
	for _, job := range criteria.Jobs {
		c.parents[job] = Jobs
	}
	for i, rules := range [][]criteria.Rule{checks.Rules(), analyzers.Rules(), loaded.Criteria.Rules} {
		for _, rule := range rules {
			if _, taken := c.parents[rule.ID]; taken {
				return nil, fmt.Errorf("the rule id %q is taken by a built-in check, analyser or job", rule.ID)
			}
			c.parents[rule.ID] = []string{Checks, Analyzers, rule.Job}[i]
			c.Rules = append(c.Rules, rule)
		}
	}
	return c, c.validate()
}

func (c *Catalogue) validate() error {
	for _, name := range c.Named {
		if err := c.Known(name.ID); err != nil {
			return fmt.Errorf("%s: %w", name.File, err)
		}
	}
	for _, id := range slices.Concat(c.Only, c.Skip, slices.DeleteFunc(settings.IDs(c.flags.Accept...), report.IsID)) {
		if err := c.Known(id); err != nil {
			return Usage(err)
		}
	}
	for _, id := range slices.DeleteFunc(slices.Clone(c.Accept), report.IsID) {
		if err := c.Known(id); err != nil {
			return fmt.Errorf("REVIEW_ACCEPT: %w", err)
		}
	}
	var errs []error
	for _, id := range slices.Sorted(maps.Keys(c.Thresholds)) {
		var known []string
		for _, threshold := range thresholdsOf(id) {
			known = append(known, threshold.Name)
		}
		for _, name := range slices.Sorted(maps.Keys(c.Thresholds[id])) {
			if !slices.Contains(known, name) {
				errs = append(errs, fmt.Errorf("[thresholds.%s]: %w", id, settings.Unknown("threshold", name, known)))
			}
		}
	}
	return errors.Join(errs...)
}

// thresholdsOf returns the numbers that settings may replace for a rule.
func thresholdsOf(id string) []*checks.Threshold {
	for _, check := range checks.All() {
		if check.ID == id {
			return check.Thresholds
		}
	}
	return nil
}

// Known returns an error that names the nearest match, unless name is a rule,
// a job, a group or an id beneath an analyser.
func (c *Catalogue) Known(name string) error {
	top, _, nested := strings.Cut(strings.ToLower(name), "/")
	if parent, ok := c.parents[top]; ok && (!nested || parent == Analyzers) {
		return nil
	}
	return settings.Unknown("rule", name, slices.Sorted(maps.Keys(c.parents)))
}

// Lineage returns id in lower case and all that holds it, from the nearest:
// "go-vet/printf", "go-vet", "analyzers".
func (c *Catalogue) Lineage(id string) []string {
	var names []string
	id = strings.ToLower(id)
	if analyser, _, nested := strings.Cut(id, "/"); nested {
		names, id = append(names, id), analyser
	}
	for ; id != ""; id = c.parents[id] {
		names = append(names, id)
	}
	return names
}

// Enabled reports whether any of a rule, job, analyser or group is to run.
func (c *Catalogue) Enabled(id string) bool {
	lineage := c.Lineage(id)
	holdsIt := func(name string) bool { return slices.Contains(lineage, name) }
	isInside := func(name string) bool { return slices.Contains(c.Lineage(name), lineage[0]) }
	switch {
	case slices.ContainsFunc(c.Skip, holdsIt):
		return false
	case slices.ContainsFunc(c.Only, isInside):
		return true
	}
	for _, name := range lineage { // the nearest mention decides
		if slices.Contains(c.Only, name) {
			return true
		}
		if slices.Contains(c.Off, name) {
			return false
		}
	}
	return len(c.Only) == 0
}

// Rule returns the rule with an id, at the severity that the settings give it.
// An id beneath an analyser gets the analyser's rule, unless it has its own.
func (c *Catalogue) Rule(id string) (criteria.Rule, bool) {
	at := slices.IndexFunc(c.Rules, func(rule criteria.Rule) bool { return criteria.Covers(rule.ID, id) })
	if at < 0 {
		return criteria.Rule{}, false
	}
	rule := c.Rules[at]
	if own, found := golang.Explain(id); found {
		rule = own
	}
	rule.Severity = c.severity(id, rule.Severity)
	return rule, true
}

// severity returns the level that the settings give a rule, or else its own.
func (c *Catalogue) severity(id string, own criteria.Severity) criteria.Severity {
	for _, name := range c.Lineage(id) {
		if level, set := c.Severity[name]; set {
			return level
		}
	}
	return own
}
