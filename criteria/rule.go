// Package criteria defines rules: their ids, severities and wording.
package criteria

import (
	"fmt"
	"strings"
)

// Severity says how firmly a finding asks for a change.
type Severity string

// The severities, from the firmest.
const (
	MustFix  Severity = "must-fix"
	Consider Severity = "consider"
	Note     Severity = "note"
)

// ParseSeverity reads a level in any case, under any of its three names.
func ParseSeverity(level string) (Severity, error) {
	switch strings.ToLower(strings.TrimSpace(level)) {
	case "must-fix", "error", "high":
		return MustFix, nil
	case "consider", "warning", "medium":
		return Consider, nil
	case "note", "info", "low":
		return Note, nil
	}
	return "", fmt.Errorf("unknown level %q: use must-fix, consider or note", level)
}

// AtLeast reports whether s is as firm as other, or firmer.
func (s Severity) AtLeast(other Severity) bool { return s.rank() >= other.rank() }

func (s Severity) rank() int {
	switch s {
	case MustFix:
		return 3
	case Consider:
		return 2
	case Note:
		return 1
	}
	return 0
}

// Static is the job of every check and analyser.
const Static = "static"

// Rule is something that a change can breach. Checks, analysers and model
// jobs all describe themselves with it, and `review rules` prints it.
type Rule struct {
	// ID is public. An analyser's rule also covers the ids beneath it, as
	// "staticcheck" covers "staticcheck/SA4006".
	ID string `json:"id"`
	// Job is Static or the name of a model job.
	Job string `json:"job"`
	// Severity is the highest that the rule's findings reach.
	Severity Severity `json:"severity"`
	// Summary is one sentence that says what breaches the rule.
	Summary string `json:"summary"`
	// Detail is Markdown: why it matters, what is spared, an example.
	Detail string `json:"detail"`
	// Paths are the globs that the rule applies to; none means every file.
	Paths []string `json:"paths,omitempty"`
}

// Covers reports whether name, as a user wrote it, selects the rule id: the id
// itself or the analyser above it, in any letter case.
func Covers(name, id string) bool {
	analyser, _, _ := strings.Cut(id, "/")
	return strings.EqualFold(name, id) || strings.EqualFold(name, analyser)
}
