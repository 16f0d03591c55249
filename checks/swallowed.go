package checks

import (
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

var errorSwallowed = &Check{
	Rule: criteria.Rule{
		ID: "error-swallowed", Severity: criteria.Consider,
		Summary: "An error is caught or assigned, and then dropped without a word.",
		Detail: "After `_ = err`, an empty `catch` or an `except` that only passes, the failure shows up somewhere else with no cause. " +
			"A comment there that gives the reason spares it, as does naming the error `ignored`, `unused` or `expected`. " +
			"So do exceptions that only steer, such as `ImportError` and `StopIteration`.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		isNew := in.novelty()
		for file := range in.codeFiles() {
			old, gains := marksOf(file.OldOutline, outline.Swallow), gainsMarks(file, outline.Swallow)
			replacesOne := oncePerEdit(func(_ *index.File, replaced []int) bool {
				return slices.ContainsFunc(old, func(was outline.Mark) bool {
					_, found := slices.BinarySearch(replaced, was.Start)
					return found
				})
			})
			for _, mark := range marksOf(file.Outline, outline.Swallow) {
				isEmptied := !file.Adds(mark.Start) && textdiff.Touches(file.Hunks, mark.Start, mark.End)
				if (isEmptied || isNew(file, mark.Start) && !replacesOne(file, mark.Start)) && gains && !isExplained(file, mark) {
					findings = append(findings, report.Finding{
						File: file.Path, Line: mark.Start, Message: "the error is dropped here, and nothing says why",
						Fix: "Handle it, pass it on, or say in a comment why it does not matter.",
					})
				}
			}
		}
		return findings
	},
}

func isExplained(file *index.File, mark outline.Mark) bool {
	const attemptLines = 12 // the reason may head the attempt, or what follows its failure
	allowsFailure := func(comment outline.Comment) bool {
		return textdiff.HoldsAny(comment.Text, "best effort", "best-effort", "fall back", "falls back", "fallback", "non-fatal", "non-critical")
	}
	return slices.ContainsFunc(outline.CommentsWithin(file.Outline.Comments, mark.Start-attemptLines, mark.End+2), allowsFailure) || slices.ContainsFunc(outline.CommentsWithin(file.Outline.Comments, mark.Start-1, mark.End), func(comment outline.Comment) bool {
		// A dismissal is left to take effect, so that it is counted.
		givesReason := !isDirective(comment.Text) || strings.Contains(comment.Text, " - ") || strings.Contains(comment.Text, " // ")
		isAboutIt := !comment.Trailing || comment.End >= mark.Start || strings.Contains(file.New.Line(comment.End), "err")
		return givesReason && isAboutIt
	})
}
