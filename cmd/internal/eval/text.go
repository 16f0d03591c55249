package eval

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"review/jobs/evidence"
	"review/report"
	"review/textdiff"
)

const maxNoteShown = 200

// Write prints the scores as tables. Verbose adds every finding and label that
// did not match.
func (r *Result) Write(out io.Writer, verbose bool) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	scored := slices.DeleteFunc(slices.Clone(r.Cases), func(o *Outcome) bool { return o.Unscored != "" })
	if len(scored) > 0 {
		r.writeTables(table, scored)
	}
	for _, outcome := range scored {
		if verbose {
			outcome.writeMistakes(table)
		}
	}
	for _, outcome := range r.Cases {
		if outcome.Unscored != "" && len(outcome.asks) == 0 {
			fmt.Fprintf(table, "not scored: %s: %s\n", report.Inert(outcome.Name), report.Inert(outcome.Unscored))
		}
	}
	if len(scored) > 0 {
		method := "by location"
		if r.Judged {
			method = "by location and a judge"
		}
		fmt.Fprintf(table, "%s on %s, matched %s: precision %.1f, recall %.1f, F1 %.1f, %d tokens a case.\n",
			report.Inert(r.Provider), report.Count(len(scored), "case"), method, r.Total.Precision(), r.Total.Recall(), r.Total.F1(), r.MeanTokens)
		fmt.Fprintf(table, "Verifying removed %s rightly and %d wrongly.\n", report.Count(r.Total.RightlyRetracted, "finding"), r.Total.WronglyRetracted)
	}
	if r.Unscored > 0 {
		fmt.Fprintf(table, "The score is incomplete: %s not scored, %s open.\n", report.Count(r.Unscored, "case"), report.Count(len(r.Asks), "ask"))
	}
	return table.Flush()
}

func (r *Result) writeTables(table io.Writer, scored []*Outcome) {
	const columns = "\tright\twrong\tmissed\tprecision\trecall\tF1\tretracted\twrongly"
	fmt.Fprintln(table, "case"+columns+"\ttokens")
	for _, outcome := range scored {
		fmt.Fprintf(table, "%s%s\t%d\n", report.Inert(outcome.Name), outcome.Score.cells(true), outcome.Tokens)
	}
	// Labels that name no rule are missed by no job in particular.
	attributed := !slices.ContainsFunc(scored, func(o *Outcome) bool { return o.byRule[""].Missed > 0 })
	for i, scores := range []map[string]Score{r.Rules, r.Jobs} {
		fmt.Fprintln(table, "\n"+[]string{"rule", "job"}[i]+columns)
		for _, name := range slices.Sorted(maps.Keys(scores)) {
			fmt.Fprintln(table, name+scores[name].cells(attributed))
		}
	}
	fmt.Fprintln(table)
}

// cells shows a dash for a figure that has no meaning.
func (s Score) cells(missesKnown bool) string {
	cell := func(defined bool, format string, value float64) string {
		if !defined {
			return "\t-"
		}
		return "\t" + fmt.Sprintf(format, value)
	}
	hasLabels := missesKnown && s.Right+s.Missed > 0
	return fmt.Sprintf("\t%d\t%d", s.Right, s.Wrong) + cell(missesKnown, "%.0f", float64(s.Missed)) +
		cell(s.Right+s.Wrong > 0, "%.1f", s.Precision()) + cell(hasLabels, "%.1f", s.Recall()) + cell(hasLabels, "%.1f", s.F1()) +
		fmt.Sprintf("\t%d\t%d", s.RightlyRetracted+s.WronglyRetracted, s.WronglyRetracted)
}

func (o *Outcome) writeMistakes(out io.Writer) {
	var lines []string
	for _, label := range o.Missed {
		place := report.Finding{File: label.File, Line: label.First}.Place()
		lines = append(lines, fmt.Sprintf("missed: %s %s", place, textdiff.Clip(evidence.OneLine(label.Note), maxNoteShown)))
	}
	for i, findings := range [][]report.Finding{o.Wrong, o.WronglyRetracted} {
		for _, f := range findings {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s %s (%s) %s", []string{"wrong", "wrongly retracted"}[i], f.Place(), f.Message, f.Rule, f.Reason)))
		}
	}
	if len(lines) == 0 {
		return
	}
	fmt.Fprintln(out, report.Inert(o.Name))
	for _, line := range lines {
		fmt.Fprintln(out, "    "+report.Inert(line))
	}
	fmt.Fprintln(out)
}
