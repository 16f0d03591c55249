package checks

import (
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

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
			"Lines that the change itself forces to move are spared: a block that it wraps or unwraps, and columns that it widens. " +
			"So is a commit whose subject announces a formatter's run and nothing else. Comments, prose and data do not count as logic.",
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
	if len(change.Parts) == 1 && announcesFormatting(change.Parts[0].Message.Subject, change.Files) {
		return nil
	}
	var total, most reformatting
	var where string
	for _, file := range change.Files {
		if outline.IsFixture(file.Path) { // its whitespace is what a test expects
			continue
		}
		found := reformattingOf(file)
		total.whitespace += found.whitespace
		total.other += found.other
		if found.whitespace > most.whitespace {
			most, where = found, file.Path
		}
	}
	if whitespace := float64(total.whitespace); whitespace < max(1, in.Threshold(formattingLines), in.Threshold(formattingShare)*(whitespace+float64(total.other))) {
		return nil
	}
	logic := 0
	for _, file := range change.Files {
		logic += logicLinesOf(file)
	}
	// A space put into a word changes the words too, but is counted already.
	if logic = min(logic, total.other); float64(logic) < in.Threshold(logicLines) {
		return nil
	}
	return []report.Finding{{
		File: where, Line: most.first,
		Message: fmt.Sprintf("%d lines change only in whitespace (%d in this file), around %d that change in substance", total.whitespace, most.whitespace, logic),
		Fix:     "Commit the reformatting on its own.",
	}}
}

// announcesFormatting reports whether a subject promises nothing else. A
// formatter's sweep also splits strings and merges imports, which reads as logic.
func announcesFormatting(subject string, files []*index.File) bool {
	const (
		formatting = " format formats formatted formatting reformat reformatted reformatting fmt gofmt gofumpt rustfmt prettier black clang spotless "
		filler     = " a all apply chore code codebase everything files run source sources style the tree use using whole with "
	)
	fields := slices.DeleteFunc(strings.Fields(subject), func(field string) bool {
		return slices.ContainsFunc(files, func(file *index.File) bool { return path.Base(file.Path) == path.Base(strings.Trim(field, "`:,.")) })
	})
	words := slices.DeleteFunc(outline.Words(strings.Join(fields, " ")), func(word string) bool {
		return isListed(filler, word) || strings.Trim(word, "0123456789") == ""
	})
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !isListed(formatting, word) })
}

// reformatting sorts a file's changed lines. An edited line counts once, and a
// blank one not at all.
type reformatting struct {
	whitespace, other int
	first             int // the first line counted as whitespace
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
		if squeezed := unspaced(lines[number-1]); squeezed != "" {
			dense.numbers = append(dense.numbers, number)
			dense.text = append(dense.text, lines[number-1])
			dense.squeezed = append(dense.squeezed, squeezed)
		}
	}
	return dense
}

func reformattingOf(file *index.File) (found reformatting) {
	// Hunks this close are one edit, which the diff split at a brace or a blank.
	const sameEdit = 5
	// Prose is rewrapped, and data realigned, by any edit.
	if file.Created() || file.Deleted() || outline.Language(file.Path) == "" {
		added, removed := file.Counts()
		return reformatting{other: max(added, removed)}
	}
	for hunks := file.Hunks; len(hunks) > 0; {
		n := 1
		for n < len(hunks) && hunks[n].NewStart-hunks[n-1].NewEnd() <= sameEdit {
			n++
		}
		first, last := hunks[0], hunks[n-1]
		found.sort(denseLinesOf(file.Old.Lines, first.OldStart, last.OldEnd()), denseLinesOf(file.New.Lines, first.NewStart, last.NewEnd()),
			indentIsLogic(file, first.NewStart))
		hunks = hunks[n:]
	}
	return found
}

// indentIsLogic reports whether shifting the lines from start on moves them into
// another block, as in Python after a finished statement.
func indentIsLogic(file *index.File, start int) bool {
	for line := start - 1; line > 0 && outline.Language(file.Path) == "python"; line-- {
		if above := strings.TrimSpace(file.New.Line(line)); above != "" {
			return !strings.ContainsAny(above[len(above)-1:], `:([{,\`)
		}
	}
	return false
}

// sort compares one edit again, this time blind to whitespace. While lines are
// renested, a shift is a part of the logic.
func (r *reformatting) sort(before, after denseLines, renested bool) {
	edits := textdiff.Diff(before.squeezed, after.squeezed)
	edited := len(edits) > 0
	edits = append(edits, textdiff.Hunk{OldStart: len(before.text) + 1, NewStart: len(after.text) + 1})
	was, now := 0, 0
	for _, edit := range edits {
		for ; now < edit.NewStart-1; was, now = was+1, now+1 {
			switch earlier, later := before.text[was], after.text[now]; {
			case earlier == later:
				renested = false
			case renested && isShifted(earlier, later), edited && isRealigned(earlier, later):
				r.other++
			default:
				r.addWhitespace(after.numbers[now], 1)
			}
		}
		removed, added := before.squeezed[was:was+edit.OldCount], after.squeezed[now:now+edit.NewCount]
		if size := max(len(removed), len(added)); size > 0 && strings.Join(removed, "") == strings.Join(added, "") {
			r.addWhitespace(after.numbers[now], size)
		} else {
			r.other += size
			renested = renested || slices.ContainsFunc(removed, changesNesting) || slices.ContainsFunc(added, changesNesting)
		}
		was, now = was+edit.OldCount, now+edit.NewCount
	}
}

// logicLinesOf counts the changed lines of code that gain or lose a word or an operator.
// A formatter also sorts imports and changes punctuation, but it leaves those as
// they were.
func logicLinesOf(file *index.File) int {
	if outline.Language(file.Path) == "" {
		return 0
	}
	added, removed := outsideComments(file.AddedLines(), file.Outline), outsideComments(file.RemovedLines(), file.OldOutline)
	tokensOf := func(line string) []string { return logicToken().FindAllString(line, -1) }
	balance := map[string]int{}
	for sign, lines := range map[int]iter.Seq2[int, string]{1: added, -1: removed} {
		for _, line := range lines {
			for _, token := range tokensOf(line) {
				balance[token] += sign
			}
		}
	}
	count := func(lines iter.Seq2[int, string], sign int) (unbalanced int) {
		for _, line := range lines {
			counted := 0
			for _, token := range tokensOf(line) {
				if balance[token]*sign > 0 {
					balance[token], counted = balance[token]-sign, 1
				}
			}
			unbalanced += counted
		}
		return unbalanced
	}
	return max(count(added, 1), count(removed, -1))
}

// outsideComments leaves out the lines that hold nothing but a comment.
func outsideComments(lines iter.Seq2[int, string], parsed *outline.Outline) iter.Seq2[int, string] {
	if parsed == nil {
		return lines
	}
	return func(yield func(int, string) bool) {
		for number, line := range lines {
			if !outline.IsCommentLine(parsed.Comments, number) && !yield(number, line) {
				return
			}
		}
	}
}

var logicToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_]+|[-=<>!&|%^~]`) })

func changesNesting(squeezed string) bool {
	return strings.ContainsAny(squeezed, "{}") || strings.ContainsAny(squeezed[len(squeezed)-1:], ":([>|,") ||
		strings.Count(squeezed, "(") != strings.Count(squeezed, ")") ||
		slices.ContainsFunc([]string{"if", "unless", "for", "while", "begin", "end", "else", "module", "class", "#if"}, func(keyword string) bool {
			return strings.HasPrefix(squeezed, keyword)
		}) || strings.HasSuffix(squeezed, "do")
}

// isShifted reports whether a line moved in or out, in the same indentation.
func isShifted(earlier, later string) bool {
	return strings.HasSuffix(earlier, later) || strings.HasSuffix(later, earlier)
}

// isRealigned reports whether only the padding between a line's columns changed.
func isRealigned(earlier, later string) bool {
	return textdiff.Indent(earlier) == textdiff.Indent(later) && strings.Contains(strings.TrimSpace(later), "  ") &&
		slices.Equal(strings.Fields(earlier), strings.Fields(later))
}
