// Package report holds what a review found, and writes it out.
package report

import (
	"encoding/json"

	"review/criteria"
	"review/textdiff/secret"
)

// Version is the version of the JSON report's format.
const Version = 1

// Finding is one breach of one rule.
type Finding struct {
	ID       string            `json:"id"`
	Job      string            `json:"job"`
	Rule     string            `json:"rule"`
	Severity criteria.Severity `json:"severity"`
	// File is relative to the repository's root, with forward slashes. It is
	// empty for a finding about the message or the whole change.
	File string `json:"file"`
	// Line counts from 1 in the reviewed content; 0 means the whole file.
	Line int `json:"line"`
	// EndLine is the last line of a finding about several, and otherwise 0.
	EndLine int `json:"end_line,omitempty"`
	// Symbol is the declaration around Line. The pipeline fills it in if empty.
	Symbol  string `json:"symbol"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Snippet is the text at Line, which the pipeline fills in if empty. For a
	// finding about a message, it is the subject.
	Snippet  string `json:"snippet"`
	Verified bool   `json:"verified"`
	// Reason says why a finding was retracted, dismissed or dropped.
	Reason string `json:"reason,omitempty"`
	// Distinct tells apart one check's findings in one place, as the partner
	// does for a coupled file. It goes into the id.
	Distinct string `json:"-"`
}

// Redact masks the credentials in the finding's texts.
func (f *Finding) Redact() {
	for _, text := range []*string{&f.Symbol, &f.Message, &f.Fix, &f.Snippet, &f.Reason} {
		*text = secret.Redact(*text)
	}
}

// Gap names something that was not read or did not run, and why.
type Gap struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Usage is what the model jobs cost.
type Usage struct {
	In       int     `json:"in"`       // tokens sent, cached ones included
	Out      int     `json:"out"`      // tokens received
	Cached   int     `json:"cached"`   // tokens that the provider's prompt cache served
	Replayed int     `json:"replayed"` // items that our cache answered
	USD      float64 `json:"usd"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.In += other.In
	u.Out += other.Out
	u.Cached += other.Cached
	u.Replayed += other.Replayed
	u.USD += other.USD
}

// Ask is a question that waits for the calling agent's answer.
type Ask struct {
	ID     string          `json:"id"`
	Job    string          `json:"job"`
	Prompt string          `json:"prompt"`
	Schema json.RawMessage `json:"schema"`
}

// Result is what one stage of a review (checks, analysers, jobs) contributes.
type Result struct {
	Findings  []Finding `json:"findings"`
	Retracted []Finding `json:"retracted"`
	Dismissed []Finding `json:"dismissed"`
	Dropped   []Finding `json:"dropped"`
	// Failed makes the review incomplete. Name a job or analyser by its id.
	Failed    []Gap `json:"failed"`
	Skipped   []Gap `json:"skipped"`
	Uncovered []Gap `json:"uncovered"`
	// Truncated means that a limit or the budget left source unread. What was
	// left is named in Skipped.
	Truncated bool  `json:"truncated"`
	Usage     Usage `json:"usage"`
	Asks      []Ask `json:"asks,omitempty"`
}

// Add adds other to r.
func (r *Result) Add(other Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Retracted = append(r.Retracted, other.Retracted...)
	r.Dismissed = append(r.Dismissed, other.Dismissed...)
	r.Dropped = append(r.Dropped, other.Dropped...)
	r.Failed = append(r.Failed, other.Failed...)
	r.Skipped = append(r.Skipped, other.Skipped...)
	r.Uncovered = append(r.Uncovered, other.Uncovered...)
	r.Truncated = r.Truncated || other.Truncated
	r.Usage.Add(other.Usage)
	r.Asks = append(r.Asks, other.Asks...)
}

// Status says how much of the change was read.
type Status string

// The statuses of a review.
const (
	Empty      Status = "empty"
	Complete   Status = "complete"
	Incomplete Status = "incomplete"
)

// Report is a finished review.
type Report struct {
	Version  int    `json:"version"`
	Provider string `json:"provider"`
	Status   Status `json:"status"`
	Result
	Baseline *Baseline `json:"baseline,omitempty"`
}

// Baseline compares a review with an earlier one, by finding ids.
type Baseline struct {
	Resolved   []string `json:"resolved"`
	Persisting []string `json:"persisting"`
	New        []string `json:"new"`
	Unchecked  []string `json:"unchecked"`
}
