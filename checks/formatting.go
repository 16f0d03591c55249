package checks

import (
	"fmt"
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

var (
	// From here on, a reader spends longer on the formatting than on the change.
	formattingShare = &Threshold{Name: "share", Default: 0.5, HigherIsLooser: true}
	// With less of either, two commits would be more trouble than one.
	formattingLines = &Threshold{Name: "lines", Default: 20, HigherIsLooser: true}
	logicLines      = &Threshold{Name: "logic", Default: 10, HigherIsLooser: true}
)

var formattingMixedIn = &Check{
	Rule: criteria.Rule{
		ID: "formatting-mixed-in", Severity: criteria.Consider,
		Summary: "Most of the changed lines differ only in whitespace, and they hide the ones that do not.",
		Detail: "Reformatting in a commit of its own can be skimmed, and skipped by `git blame`. " +
			"Lines that the change itself forces to move are spared: a block that it wraps or unwraps, and columns that it widens.",
	},
	Thresholds: []*Threshold{formattingShare, formattingLines, logicLines},
	Run: func(in *Input) []report.Finding {
		// A range whose commits keep the two apart has done what the rule asks.
		if len(in.Parts) > 1 && !slices.ContainsFunc(in.Parts, func(part *index.Change) bool { return mixedFormatting(in, part) != nil }) {
			return nil
		}
		return mixedFormatting(in, in.Change)
	},
}

func mixedFormatting(in *Input, change *index.Change) []report.Finding {
	var total, most reformatting
	var where string
	for _, file := range change.Files {
		found := reformattingOf(file)
		total.whitespace += found.whitespace
		total.forced += found.forced
		total.logic += found.logic
		if found.whitespace > most.whitespace {
			most, where = found, file.Path
		}
	}
	whitespace, logic := float64(total.whitespace), float64(total.logic)
	if whitespace == 0 || whitespace < in.Threshold(formattingLines) || logic < in.Threshold(logicLines) ||
		whitespace < in.Threshold(formattingShare)*(whitespace+logic+float64(total.forced)) {
		return nil
	}
	return []report.Finding{{
		File: where, Line: most.first,
		Message: fmt.Sprintf("%d lines change only in whitespace (%d in this file), around %d that change in substance", total.whitespace, most.whitespace, total.logic),
		Fix:     "Commit the reformatting on its own.",
	}}
}

// reformatting sorts a file's changed lines. An edited line counts once, and a
// blank one not at all.
type reformatting struct {
	whitespace, forced, logic int
	first                     int // the first line counted as whitespace
}

func (r *reformatting) addWhitespace(line, count int) {
	if r.whitespace == 0 {
		r.first = line
	}
	r.whitespace += count
}

// denseLines are the lines of a stretch of text that are not blank.
type denseLines struct {
	numbers        []int
	text, squeezed []string
}

func denseLinesOf(lines []string, start, end int) (dense denseLines) {
	for number := start; number < end; number++ {
		if squeezed := without(lines[number-1], " \t\r"); squeezed != "" {
			dense.numbers = append(dense.numbers, number)
			dense.text = append(dense.text, lines[number-1])
			dense.squeezed = append(dense.squeezed, squeezed)
		}
	}
	return dense
}

func without(text, unwanted string) string {
	kept := make([]byte, 0, len(text))
	for i := range len(text) {
		if strings.IndexByte(unwanted, text[i]) < 0 {
			kept = append(kept, text[i])
		}
	}
	return string(kept)
}

func reformattingOf(file *index.File) (found reformatting) {
	// Hunks this close are one edit, which the diff split at a brace or a blank.
	const sameEdit = 5
	for hunks := file.Hunks; len(hunks) > 0; {
		n := 1
		for n < len(hunks) && hunks[n].NewStart-hunks[n-1].NewEnd() <= sameEdit {
			n++
		}
		first, last := hunks[0], hunks[n-1]
		found.sort(denseLinesOf(file.Old.Lines, first.OldStart, last.OldEnd()), denseLinesOf(file.New.Lines, first.NewStart, last.NewEnd()))
		hunks = hunks[n:]
	}
	if outline.Language(file.Path) == "" { // prose is rewrapped, and data realigned, by any edit
		found.forced, found.whitespace = found.forced+found.whitespace, 0
	}
	return found
}

// sort compares one edit again, this time blind to whitespace.
func (r *reformatting) sort(before, after denseLines) {
	edits := textdiff.Diff(before.squeezed, after.squeezed)
	edited := len(edits) > 0
	edits = append(edits, textdiff.Hunk{OldStart: len(before.text) + 1, NewStart: len(after.text) + 1})
	was, now, renested := 0, 0, false
	for _, edit := range edits {
		for ; now < edit.NewStart-1; was, now = was+1, now+1 {
			switch old, new := before.text[was], after.text[now]; {
			case old == new:
				renested = false
			case renested && isShifted(old, new), edited && isRealigned(old, new):
				r.forced++
			default:
				r.addWhitespace(after.numbers[now], 1)
			}
		}
		removed, added := before.squeezed[was:was+edit.OldCount], after.squeezed[now:now+edit.NewCount]
		if size := max(len(removed), len(added)); size > 0 && strings.Join(removed, "") == strings.Join(added, "") {
			r.addWhitespace(after.numbers[now], size)
		} else {
			if bareOf(removed) != bareOf(added) {
				r.logic += size
			}
			renested = renested || slices.ContainsFunc(removed, changesNesting) || slices.ContainsFunc(added, changesNesting)
		}
		was, now = was+edit.OldCount, now+edit.NewCount
	}
}

// bareOf drops the punctuation that formatters add and remove as they rewrap.
func bareOf(squeezed []string) string {
	return without(strings.Join(squeezed, ""), ",;(){}\"'")
}

func changesNesting(squeezed string) bool {
	return strings.ContainsAny(squeezed, "{}") || strings.ContainsAny(squeezed[len(squeezed)-1:], ":([>|,") ||
		strings.Count(squeezed, "(") != strings.Count(squeezed, ")") ||
		slices.ContainsFunc([]string{"if", "unless", "for", "while", "begin", "end", "else", "module", "class", "#if"}, func(keyword string) bool {
			return strings.HasPrefix(squeezed, keyword)
		}) || strings.HasSuffix(squeezed, "do")
}

// isShifted reports whether a line moved in or out, in the same indentation.
func isShifted(old, new string) bool {
	return strings.HasSuffix(old, new) || strings.HasSuffix(new, old)
}

// isRealigned reports whether only the padding between a line's columns changed.
func isRealigned(old, new string) bool {
	oldText, newText := strings.TrimLeft(old, " \t"), strings.TrimLeft(new, " \t")
	return len(old)-len(oldText) == len(new)-len(newText) && strings.Contains(strings.TrimSpace(newText), "  ") &&
		slices.Equal(strings.Fields(old), strings.Fields(new))
}
