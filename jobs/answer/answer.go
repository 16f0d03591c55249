// Package answer reads findings and verdicts out of whatever a model said.
//
// It is lenient about form (fences, prose, reasoning, sloppy JSON) and strict
// about substance: an empty list comes back only when the model wrote one.
package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"review/criteria"
)

// ErrUnreadable is the error of an answer from which nothing can be read.
var ErrUnreadable = errors.New("the answer is unreadable")

// maxFindings is about one for each line of a packet. More come only from a
// model that repeats itself.
const maxFindings = 500

// Finding is a finding as a model stated it: nothing in it has been checked
// against the evidence.
type Finding struct {
	// Rule is in lower case.
	Rule string `json:"rule"`
	// Severity is empty when the model named no known level.
	Severity criteria.Severity `json:"severity"`
	File     string            `json:"file"`
	Line     int               `json:"line"`
	Quote    string            `json:"quote"`
	Message  string            `json:"message"`
	Fix      string            `json:"fix"`
}

// Findings is a job's answer.
type Findings struct {
	List []Finding
	// Recovered means that the answer held no JSON, and List comes from lines
	// of `path:line: severity: [rule] text`. These have no Quote, so only File
	// and Line can place them.
	Recovered bool
}

// Verdict says whether a finding survived a second reading.
type Verdict struct {
	// Finding counts from 1, and may be out of range.
	Finding int    `json:"finding"`
	Holds   bool   `json:"holds"`
	Reason  string `json:"reason"`
}

// ReadFindings reads a job's answer. Its errors match ErrUnreadable.
func ReadFindings(text string) (Findings, error) {
	findings, err := readFindings(text)
	if count := len(findings.List); count > maxFindings {
		return Findings{}, fmt.Errorf("%w: %d findings are over the limit of %d", ErrUnreadable, count, maxFindings)
	}
	return findings, err
}

func readFindings(text string) (Findings, error) {
	said := scan(text)
	entries, err := list[struct{ Rule, Severity, File, Line, Quote, Message, Fix scalar }](said, "findings", "rule")
	// Findings in plain lines outweigh an empty list that stands beside them.
	if len(entries) == 0 && !errors.Is(err, errBroken) {
		if recovered := findingLines(said.prose); len(recovered) > 0 {
			return Findings{recovered, true}, nil
		}
	}
	if err != nil {
		return Findings{}, err
	}
	var findings Findings
	for _, entry := range entries {
		findings.List = append(findings.List, Finding{
			Rule: ruleID(string(entry.Rule)), Severity: severity(string(entry.Severity)),
			File: entry.File.trimmed(), Line: entry.Line.number(), Quote: string(entry.Quote),
			Message: entry.Message.trimmed(), Fix: entry.Fix.trimmed(),
		})
	}
	stated := func(f Finding) bool { return f.Rule != "" && f.Message != "" }
	if len(entries) > 0 && !slices.ContainsFunc(findings.List, stated) {
		return Findings{}, fmt.Errorf("%w: no finding has both a rule and a message", ErrUnreadable)
	}
	return findings, nil
}

// ReadVerdicts reads the verify pass's answer, leaving out entries that decide
// nothing. Its errors match ErrUnreadable.
func ReadVerdicts(text string) ([]Verdict, error) {
	entries, err := list[struct{ Finding, Holds, Reason scalar }](scan(text), "verdicts", "holds")
	if err != nil {
		return nil, err
	}
	var verdicts []Verdict
	for _, entry := range entries {
		if holds, decided := entry.Holds.truth(); decided && entry.Finding.number() > 0 {
			verdicts = append(verdicts, Verdict{entry.Finding.number(), holds, entry.Reason.trimmed()})
		}
	}
	if len(entries) > 0 && len(verdicts) == 0 {
		return nil, fmt.Errorf("%w: no verdict has both a finding's number and whether it holds", ErrUnreadable)
	}
	return verdicts, nil
}

// Read decodes an answer of any other shape: the JSON object in text that has
// the given key. Its errors match ErrUnreadable.
func Read[T any](text, key string) (T, error) {
	var value T
	object, err := scan(text).object(key)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(object.json, &value); err != nil {
		return value, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return value, nil
}

// list decodes the list under key. Without one, it takes a bare list of
// entries, or entries that stand alone, knowing them by one of their fields.
func list[T any](said speech, key, field string) ([]T, error) {
	object, err := said.object(key)
	encoded := object.fields[key]
	if errors.Is(err, errNoJSON) {
		if bare := said.entries(field); bare != nil {
			encoded, err = bare, nil
		}
	}
	if err != nil {
		return nil, err
	}
	var entries []T
	// Some encoders write an empty list as null, but beside an error it is no answer.
	if json.Unmarshal(encoded, &entries) != nil || entries == nil && len(object.fields) > 1 {
		return nil, fmt.Errorf("%w: %q is not a list of objects", ErrUnreadable, key)
	}
	return entries, nil
}

func ruleID(written string) string { return strings.ToLower(strings.Trim(written, " \t\n`[]")) }

func severity(written string) criteria.Severity {
	// An unknown level stays empty, and the rule's own applies.
	level, _ := criteria.ParseSeverity(strings.NewReplacer("_", "-", " ", "-").Replace(strings.TrimSpace(written)))
	return level
}

// scalar is a field's text, whichever JSON type the model gave it.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) != nil {
		*s = scalar(data)
	}
	return nil
}

func (s scalar) trimmed() string { return strings.TrimSpace(string(s)) }

// number reads 12 from "12", "L12", "#12" or "12-14", and 0 from anything else.
func (s scalar) number() int {
	var number int
	if _, err := fmt.Sscanf(strings.TrimLeft(s.trimmed(), "L#["), "%d", &number); err != nil {
		return 0
	}
	return max(number, 0)
}

func (s scalar) truth() (value, decided bool) {
	switch strings.ToLower(s.trimmed()) {
	case "true", "yes":
		return true, true
	case "false", "no":
		return false, true
	}
	return false, false
}
