package eval

import (
	"slices"

	"review/report"
)

// slack is how far outside a label's lines a finding may lie.
const slack = 1

// pair is a finding and a label that may say the same, by their indexes.
type pair struct{ finding, label int }

// colocated returns the pairs that agree in rule, file and line.
func colocated(findings []report.Finding, labels []Label) []pair {
	var pairs []pair
	for f, finding := range findings {
		for l, label := range labels {
			if label.isAnywhere() || (len(label.Rules) == 0 || slices.Contains(label.Rules, finding.Rule)) &&
				finding.File == label.File && label.First-slack <= max(finding.Line, finding.EndLine) && finding.Line <= label.Last+slack {
				pairs = append(pairs, pair{f, l})
			}
		}
	}
	return pairs
}

// assign gives as many findings as it can a label of their own, and returns
// each label's finding. A finding that has a label never loses it to a later
// one, so retracted findings, which come last, get only what the others missed.
func assign(findings int, pairs []pair) map[int]int {
	holders := map[int]int{}
	var claim func(finding int, tried map[int]bool) bool
	claim = func(finding int, tried map[int]bool) bool {
		for _, p := range pairs {
			if p.finding != finding || tried[p.label] {
				continue
			}
			tried[p.label] = true
			if holder, taken := holders[p.label]; !taken || claim(holder, tried) {
				holders[p.label] = finding
				return true
			}
		}
		return false
	}
	for finding := range findings {
		claim(finding, map[int]bool{})
	}
	return holders
}
