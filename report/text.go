package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"review/criteria"
)

// namesPerReason keeps a vendored update from burying the findings.
const namesPerReason = 10

// ANSI styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

type textWriter struct {
	*bufio.Writer
	Style
}

func writeText(out io.Writer, r *Report, style Style) error {
	w := textWriter{bufio.NewWriter(out), style}
	w.gaps(w.paint(red, "failed"), r.Failed, true)
	w.gaps(w.paint(faint, "skipped"), r.Skipped, style.Verbose || r.Truncated)
	w.gaps(w.paint(faint, "uncovered"), r.Uncovered, style.Verbose)
	for _, f := range r.Findings {
		w.finding("", f)
	}
	if style.Verbose {
		for i, list := range [][]Finding{r.Retracted, r.Dismissed, r.Dropped} {
			for _, f := range list {
				w.finding([]string{"retracted: ", "dismissed: ", "dropped: "}[i], f)
			}
		}
	}
	w.baseline(r.Baseline)
	switch {
	case len(r.Asks) > 0:
		fmt.Fprintf(w, "The review is incomplete: %s open. Read them with --json, and reply with `review answer ID`.\n", Count(len(r.Asks), "ask"))
	case r.Status == Incomplete:
		fmt.Fprintln(w, w.paint(yellow, "The review is incomplete."))
	case r.Status == Empty:
		fmt.Fprintln(w, "Nothing to review.")
	case len(r.Findings) == 0:
		fmt.Fprintln(w, w.paint(green, "No issues found."))
	}
	return w.Flush()
}

func (w textWriter) paint(style, text string) string {
	if !w.Colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// gaps writes one line for each reason, with the names that share it.
func (w textWriter) gaps(label string, gaps []Gap, all bool) {
	var reasons []string
	names := map[string][]string{}
	for _, gap := range gaps {
		if names[gap.Reason] == nil {
			reasons = append(reasons, gap.Reason)
		}
		names[gap.Reason] = append(names[gap.Reason], gap.Name)
	}
	for _, reason := range reasons {
		listed := strings.Join(names[reason], ", ")
		if more := len(names[reason]) - namesPerReason; more > 0 && !all {
			listed = fmt.Sprintf("%s and %d more (see --verbose)", strings.Join(names[reason][:namesPerReason], ", "), more)
		}
		fmt.Fprintf(w, "%s: %s: %s\n", label, Inert(listed), Inert(reason))
	}
}

func (w textWriter) finding(label string, f Finding) {
	place := ""
	if f.File != "" {
		place = w.paint(bold, Inert(f.Place())+":") + " "
	}
	colour := map[criteria.Severity]string{criteria.MustFix: red, criteria.Consider: yellow, criteria.Note: cyan}[f.Severity]
	fmt.Fprintf(w, "%s%s%s %s %s\n", label, place, w.paint(colour, "["+Inert(string(f.Severity))+"]"), Inert(f.Message), w.paint(faint, "("+Inert(f.Rule)+")"))
	details := [][2]string{{"|", f.Snippet}, {"fix:", f.Fix}, {"reason:", f.Reason}}
	if w.Verbose {
		details = append(details, [2]string{"id:", f.ID})
	}
	for _, detail := range details {
		if detail[1] != "" {
			fmt.Fprintf(w, "    %s %s\n", w.paint(faint, detail[0]), Inert(detail[1]))
		}
	}
}

// Place returns "path:line", the path alone for a whole file, or "".
func (f Finding) Place() string {
	if f.Line == 0 || f.File == "" {
		return f.File
	}
	return fmt.Sprint(f.File, ":", f.Line)
}

func (w textWriter) baseline(b *Baseline) {
	if b == nil {
		return
	}
	groups := [][]string{b.Resolved, b.Persisting, b.New, b.Unchecked}
	labels := []string{"resolved", "persisting", "new", "unchecked"}
	counts := slices.Clone(labels)
	for i, ids := range groups {
		counts[i] = fmt.Sprint(len(ids), " ", labels[i])
	}
	fmt.Fprintf(w, "Since the baseline: %s.\n", strings.Join(counts, ", "))
	for i, ids := range groups {
		if len(ids) > 0 {
			fmt.Fprintf(w, "    %s: %s\n", labels[i], Inert(strings.Join(ids, " ")))
		}
	}
}
