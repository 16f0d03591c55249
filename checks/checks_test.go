package checks

import (
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/index"
	"review/report"
)

// findingsOf runs one rule over a change in a real repository.
func findingsOf(t *testing.T, rule string, repo *gittest.Repo, spec gitsrc.Spec) []report.Finding {
	t.Helper()
	change := repo.Resolve(spec)
	library := &index.Library{Repo: change.Repo}
	listed := false
	result := Run(library.Describe(change), func(id string) bool {
		listed = listed || id == rule
		return id == rule
	}, nil)
	if !listed || len(result.Failed) > 0 || library.Err() != nil {
		t.Fatalf("%s: listed %v, failed %v, index %v", rule, listed, result.Failed, library.Err())
	}
	return result.Findings
}

// findingsAfter commits before, stages after, and runs one rule.
func findingsAfter(t *testing.T, rule string, before, after gittest.Files) []report.Finding {
	t.Helper()
	repo := gittest.New(t)
	if len(before) > 0 {
		repo.Commit("Start the project", before)
	}
	repo.Stage(after)
	return findingsOf(t, rule, repo, gitsrc.Spec{})
}
