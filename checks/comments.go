package checks

import (
	"iter"
	"maps"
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

// touchedComments yields the comments that have a changed line.
func (in *Input) touchedComments() iter.Seq2[*index.File, outline.Comment] {
	return func(yield func(*index.File, outline.Comment) bool) {
		for file := range in.codeFiles() {
			for _, comment := range commentsOf(file) {
				if textdiff.Touches(file.Hunks, comment.Start, comment.End) && !yield(file, comment) {
					return
				}
			}
		}
	}
}

var directive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:(?:go|lint|review|type|pragma|fmt|ruff|pylint|pyright|mypy|rubocop|phpcs|clang-format):|` +
		`(?:nolint|noqa|NOLINT|#?nosec|eslint|prettier-|biome-|shellcheck|istanbul|export |#?(?:end)?region|\+build|@)|<reference)`)
})

// isDirective reports whether a comment speaks to a tool.
func isDirective(text string) bool { return directive().MatchString(text) }

// Where a fifth of the files narrate their steps, that is the house style.
var restatingShare = &Threshold{Name: "share", Default: 0.2}

var commentRestatesCode = &Check{
	Rule: criteria.Rule{
		ID: "comment-restates-code", Severity: criteria.Note,
		Summary: "An added comment uses no word that the next line of code lacks.",
		Detail: "`// close the file` above `file.Close()` tells a reader nothing, and can go stale. " +
			"Doc comments that the language's convention asks for are spared, as are headings over a block or the rows of a table, and repositories where such comments are usual.",
	},
	Thresholds: []*Threshold{restatingShare},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		isNew := in.novelty()
		for file, comment := range in.touchedComments() {
			if isRestatement(source{file.Path, file.New.Lines}, comment) && isNew(file, comment.Start) {
				findings = append(findings, report.Finding{File: file.Path, Line: comment.Start, Message: "this comment only repeats the line beneath it", Fix: "Say why, or delete it."})
			}
		}
		if len(findings) > 0 && isCommentCustom(in, restatingShare, isRestatement) {
			return nil
		}
		return findings
	},
}

func isRestatement(file source, comment outline.Comment) bool {
	if comment.Trailing || comment.Start != comment.End || comment.Doc {
		return false
	}
	if strings.HasPrefix(strings.TrimSpace(textdiff.Line(file.lines, comment.Start)), "##") { // a heading, or text for a manual
		return false
	}
	code := textdiff.Line(file.lines, comment.End+1)
	headsMore := strings.TrimRight(code, ",{([") != code
	isLabel := !strings.Contains(strings.TrimSpace(comment.Text), " ") // one name, of however many words
	return !headsMore && !isLabel && restates(comment.Text, code) && !isDirective(comment.Text) && !statementShaped(comment.Text)
}

// SaysNothing reports whether a comment is a directive, or only repeats the
// line of code beneath it.
func SaysNothing(comment, code string) bool { return isDirective(comment) || restates(comment, code) }

func restates(comment, code string) bool {
	said := slices.DeleteFunc(outline.Words(comment), func(word string) bool {
		return isListed(" a an the to of for and with in on from it its this is ", word)
	})
	// One word is a label, as over the rows of a table.
	if len(said) < 2 {
		return false
	}
	written := outline.Words(code)
	return !slices.ContainsFunc(said, func(word string) bool {
		return !slices.ContainsFunc(written, func(other string) bool { return stem(other) == stem(word) })
	})
}

// stem drops an English plural or third-person ending.
func stem(word string) string {
	if len(word) > 3 {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

var (
	todoMarkers = []string{"TODO", "FIXME", "XXX", "HACK"}
	todoMarker  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s*@-]*(TODO|FIXME|XXX|HACK)(?:$|[\s:(!,-])|\s(TODO|FIXME|XXX|HACK):`)
	})
	todoReference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:TODO|FIXME|XXX|HACK):? ?[(\[][^)\]]+[)\]]|#\d+|://|\w\.\w+/\w|\B@\w|\b[A-Z][A-Z0-9]+-\d+\b|\b[a-z]{2,4}-\d+\b|\bb/\d|(?i:issue|bug|ticket|PR|PEP|RFC) ?\d+`)
	})
)

// Where half the files have such notes, the code is the project's list of work.
var unownedShare = &Threshold{Name: "share", Default: 0.5}

var todoWithoutReference = &Check{
	Rule: criteria.Rule{
		ID: "todo-without-reference", Severity: criteria.Note,
		Summary: "An added TODO, FIXME, XXX or HACK names no issue, link or person.",
		Detail: "Work that nobody owns is not done. `TODO(name)`, `#123`, `ABC-123` and links all count. " +
			"Code such as `context.TODO()` is spared, as are repositories where such comments are usual.",
	},
	Thresholds: []*Threshold{unownedShare},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		isNew := in.novelty()
		replacedMarkers := oncePerEdit(func(file *index.File, old []int) []string {
			return slices.DeleteFunc(slices.Clone(todoMarkers), func(marker string) bool {
				return !slices.ContainsFunc(old, func(number int) bool { return strings.Contains(file.Old.Line(number), marker) })
			})
		})
		for file, comment := range in.touchedComments() {
			for line, marker := range unownedMarkers(comment) {
				if isNew(file, line) && !slices.Contains(replacedMarkers(file, line), marker) {
					findings = append(findings, report.Finding{
						File: file.Path, Line: line, Message: "this " + marker + " names no issue, link or person", Fix: "Do it now, or say where it is tracked.",
					})
				}
			}
		}
		isUnowned := func(_ source, comment outline.Comment) bool { return len(maps.Collect(unownedMarkers(comment))) > 0 }
		if len(findings) > 0 && isCommentCustom(in, unownedShare, isUnowned) {
			return nil
		}
		return findings
	},
}

// unownedMarkers yields the line and the marker of each TODO in a comment that has no reference.
func unownedMarkers(comment outline.Comment) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		isOwned := sync.OnceValue(func() bool { return todoReference().MatchString(comment.Text) })
		for i, line := range strings.Split(comment.Text, "\n") {
			if !slices.ContainsFunc(todoMarkers, func(marker string) bool { return strings.Contains(line, marker) }) {
				continue
			}
			if marker := todoMarker().FindStringSubmatch(line); marker != nil && !isOwned() && !yield(comment.Start+i, marker[1]+marker[2]) {
				return
			}
		}
	}
}
