package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"review/analyzers"
	"review/cmd/internal/settings"
	"review/criteria"
	"review/gitsrc"
	"review/jobs"
)

// OpenCatalogue returns the rules in force at HEAD of the repository that holds
// dir. Outside a repository, they are the user's and the built-in ones.
func OpenCatalogue(ctx context.Context, dir string, flags settings.Flags) (*Catalogue, error) {
	repo, err := gitsrc.Open(ctx, dir)
	if err != nil {
		return NewCatalogue(flags, nil)
	}
	defer repo.Close()
	head, err := repo.Head()
	if err != nil {
		return nil, err
	}
	catalogue, err := NewCatalogue(flags, repo.Tree(head.Tree))
	if err != nil {
		return nil, err
	}
	catalogue.fromRoot = repo.FromRoot
	return catalogue, nil
}

// Explanation is a rule as the settings leave it.
type Explanation struct {
	criteria.Rule
	// Group is Checks, Analyzers or the rule's job.
	Group      string             `json:"group"`
	Enabled    bool               `json:"enabled"`
	Thresholds map[string]float64 `json:"thresholds,omitempty"`
}

// Level is the rule's severity, or "off".
func (e Explanation) Level() string {
	if !e.Enabled {
		return "off"
	}
	return string(e.Severity)
}

// Explain returns the rule with that id, the rules of a job or group, or all
// rules if name is "".
func (c *Catalogue) Explain(name string) ([]Explanation, error) {
	if err := c.Known(cmp.Or(name, Checks)); err != nil {
		return nil, Usage(err)
	}
	if rule, found := c.Rule(name); found {
		return []Explanation{c.explain(rule)}, nil
	}
	explanations := []Explanation{}
	for _, rule := range c.Rules {
		if name == "" || slices.Contains(c.Lineage(rule.ID), c.Lineage(name)[0]) {
			rule.Severity = c.severity(rule.ID, rule.Severity)
			explanations = append(explanations, c.explain(rule))
		}
	}
	return explanations, nil
}

func (c *Catalogue) explain(rule criteria.Rule) Explanation {
	top, _, _ := strings.Cut(rule.ID, "/")
	explanation := Explanation{Rule: rule, Group: c.parents[top], Enabled: c.Enabled(rule.ID), Thresholds: map[string]float64{}}
	for _, threshold := range thresholdsOf(rule.ID) {
		explanation.Thresholds[threshold.Name] = threshold.Default
	}
	maps.Copy(explanation.Thresholds, c.Thresholds[rule.ID])
	return explanation
}

// For keeps the rules that apply to a file, and returns its guidance.
func (c *Catalogue) For(file string, rules []Explanation) ([]Explanation, []criteria.Guidance, error) {
	if file = filepath.ToSlash(file); c.fromRoot != nil {
		file = c.fromRoot(file)
	}
	if gitsrc.Ignores(c.Exclude, file) {
		return nil, nil, fmt.Errorf("%s is excluded by settings: only secret-added and conflict-marker read it", file)
	}
	scoped := c.Criteria.For(file)
	rules = slices.DeleteFunc(rules, func(rule Explanation) bool {
		switch _, inScope := scoped.Rule(rule.ID); {
		case !rule.Enabled:
			return true
		case rule.Group == Checks:
			return isOfMessage(rule.ID)
		case rule.Group == Analyzers:
			return !analyzers.Reads(rule.ID, file)
		default:
			return !inScope || !jobs.Reads(rule.Job, file, c.Criteria)
		}
	})
	guidance := slices.DeleteFunc(scoped.Guidance, func(g criteria.Guidance) bool {
		return !slices.ContainsFunc(rules, func(rule Explanation) bool { return rule.Job == g.Job })
	})
	return rules, guidance, nil
}
