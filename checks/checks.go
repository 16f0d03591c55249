// Package checks holds the deterministic checks: functions from a change to
// findings, one rule or family a file.
package checks

import (
	"cmp"
	"fmt"

	"review/criteria"
	"review/gitsrc/index"
	"review/report"
)

// all lists every check, in the order that `review rules` prints them.
var all = []*Check{
	// The message.
	messageLowEntropy, messageBoilerplate, messageCommonWords, messageFrustration,
	messageNotImperative, messageNoBody, messageLongBody, messageNamesUnknown,

	// The shape and the history.
	formattingMixedIn, historyCoupledFile, suppressionAdded, secretAdded, conflictMarker,

	// The tests.
	testDeleted, testWeakened, assertionAlwaysTrue, testNoAssertion, codeWithoutTests,

	// The code that the change adds.
	duplicateBody, noStutter, noShadow, abbreviation, newSymbolUnreferenced, functionTooLong, nestingTooDeep,
	commentRestatesCode, todoWithoutReference, commentedOutCode, debugLeftover, errorSwallowed,
}

// Check is one rule and the code that measures it.
type Check struct {
	criteria.Rule
	// OfMessage runs the check on each of the change's parts whose message the
	// author wrote, and not on the whole change.
	OfMessage bool
	// Thresholds are the numbers that settings may replace.
	Thresholds []*Threshold
	// Run need not set a finding's job or rule, nor its severity if that is the
	// rule's own.
	Run func(*Input) []report.Finding
}

// Threshold is a number that a check compares with.
type Threshold struct {
	Name    string // its key under [thresholds.RULE]
	Default float64
	// HigherIsLooser says which way a change of it lets more through.
	HigherIsLooser bool
}

// Thresholds replaces defaults, by rule id and then by name.
type Thresholds map[string]map[string]float64

// Input is what one check reads.
type Input struct {
	*index.Change
	replaced map[string]float64
	checks   []*Check // every check, which one of them cannot get from the list that holds it
}

// Threshold returns the value in force of one of the check's own thresholds.
func (in *Input) Threshold(t *Threshold) float64 {
	if value, ok := in.replaced[t.Name]; ok {
		return value
	}
	return t.Default
}

// All returns every check.
func All() []*Check { return all }

// Rules returns the rule of every check.
func Rules() []criteria.Rule {
	rules := make([]criteria.Rule, len(all))
	for i, check := range all {
		rules[i] = check.Rule
		rules[i].Job = criteria.Static
	}
	return rules
}

// Run runs the enabled checks.
func Run(change *index.Change, enabled func(id string) bool, thresholds Thresholds) report.Result {
	var result report.Result
	for _, check := range all {
		if enabled(check.ID) {
			result.Add(check.over(change, thresholds[check.ID]))
		}
	}
	return result
}

func (c *Check) over(change *index.Change, thresholds map[string]float64) (result report.Result) {
	defer func() {
		if fault := recover(); fault != nil {
			result.Failed = append(result.Failed, report.Gap{Name: c.ID, Reason: fmt.Sprint("the check crashed: ", fault)})
		}
	}()
	subjects := []*index.Change{change}
	if c.OfMessage {
		subjects = change.Parts
	}
	for _, subject := range subjects {
		if c.OfMessage && subject.Message.Automatic() {
			continue
		}
		for _, finding := range c.Run(&Input{subject, thresholds, all}) {
			finding.Job, finding.Rule, finding.Severity = criteria.Static, c.ID, cmp.Or(finding.Severity, c.Severity)
			if c.OfMessage {
				finding.Snippet = subject.Message.Subject
			}
			result.Findings = append(result.Findings, finding)
		}
	}
	return result
}
