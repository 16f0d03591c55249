package eval

import (
	"encoding/json"
	"math"

	"review/report"
)

// Score counts findings against labels.
type Score struct {
	// Right findings match a label, and Wrong ones do not.
	Right  int `json:"right"`
	Wrong  int `json:"wrong"`
	Missed int `json:"missed"`
	// Of the findings that verifying removed, the wrongly retracted would have
	// matched a missed label.
	RightlyRetracted int `json:"rightly_retracted"`
	WronglyRetracted int `json:"wrongly_retracted"`
}

// Precision is the percentage of findings that are right.
func (s Score) Precision() float64 { return percent(s.Right, s.Right+s.Wrong) }

// Recall is the percentage of labels that were found.
func (s Score) Recall() float64 { return percent(s.Right, s.Right+s.Missed) }

// F1 is the harmonic mean of Precision and Recall.
func (s Score) F1() float64 { return percent(2*s.Right, 2*s.Right+s.Wrong+s.Missed) }

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(1000*float64(part)/float64(whole)) / 10
}

// MarshalJSON adds the percentages to the counts.
func (s Score) MarshalJSON() ([]byte, error) {
	type counts Score
	return json.Marshal(struct {
		Precision float64 `json:"precision"`
		Recall    float64 `json:"recall"`
		F1        float64 `json:"f1"`
		counts
	}{s.Precision(), s.Recall(), s.F1(), counts(s)})
}

func (s Score) plus(other Score) Score {
	return Score{
		s.Right + other.Right, s.Wrong + other.Wrong, s.Missed + other.Missed,
		s.RightlyRetracted + other.RightlyRetracted, s.WronglyRetracted + other.WronglyRetracted,
	}
}

// Outcome is how one case went.
type Outcome struct {
	Name string `json:"name"`
	// Unscored says why the case counts in no score, and is "" if it counts.
	Unscored string `json:"unscored,omitempty"`
	Score    Score  `json:"score"`
	// Tokens is what the review's answers cost when they were first asked.
	Tokens int `json:"tokens"`

	Right            []report.Finding `json:"right,omitempty"`
	Wrong            []report.Finding `json:"wrong,omitempty"`
	Missed           []Label          `json:"missed,omitempty"`
	RightlyRetracted []report.Finding `json:"rightly_retracted,omitempty"`
	WronglyRetracted []report.Finding `json:"wrongly_retracted,omitempty"`

	byRule map[string]Score
	asks   []report.Ask
}

// tally sorts findings and labels into their kinds. The first findings, up to
// standing, are those that were reported, and the rest were retracted.
func (o *Outcome) tally(findings []report.Finding, standing int, labels []Label, pairs []pair) {
	o.byRule = map[string]Score{}
	count := func(rule string, score Score) {
		o.Score, o.byRule[rule] = o.Score.plus(score), o.byRule[rule].plus(score)
	}
	holders := assign(len(findings), pairs)
	scoredAs := map[int]string{}
	for l, label := range labels {
		rule := ""
		if len(label.Rules) > 0 {
			rule = label.Rules[0]
		}
		holder, found := holders[l]
		if !found || holder >= standing {
			o.Missed = append(o.Missed, label)
			count(rule, Score{Missed: 1})
		}
		if found {
			scoredAs[holder] = rule
		}
	}
	for f, finding := range findings {
		rule, matched := scoredAs[f]
		if rule == "" {
			rule = finding.Rule
		}
		switch {
		case f < standing && matched:
			o.Right = append(o.Right, finding)
			count(rule, Score{Right: 1})
		case f < standing:
			o.Wrong = append(o.Wrong, finding)
			count(rule, Score{Wrong: 1})
		case matched:
			o.WronglyRetracted = append(o.WronglyRetracted, finding)
			count(rule, Score{WronglyRetracted: 1})
		default:
			o.RightlyRetracted = append(o.RightlyRetracted, finding)
			count(rule, Score{RightlyRetracted: 1})
		}
	}
}
