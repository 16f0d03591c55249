package checks

import (
	"slices"
	"strings"
	"sync"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

var conflictMarker = &Check{
	Rule: criteria.Rule{
		ID: "conflict-marker", Severity: criteria.MustFix,
		Summary: "An added line is a marker that a merge left behind.",
		Detail: "The file still holds both sides of a conflict, or part of one. The rule reads all added text, generated and excluded files too. " +
			"Underlined headings are spared, as are fixtures, and the tests and pages that show a conflict on purpose.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		for file := range in.textFiles() {
			if !outline.IsFixture(file.Path) {
				findings = append(findings, conflictsIn(in, file)...)
			}
		}
		return findings
	},
}

// maxConflicts is as many in one file as anyone would read.
const maxConflicts = 100

func conflictsIn(in *Input, file *gitsrc.File) (findings []report.Finding) {
	var parsed *outline.Outline
	if reviewed := in.File(file.Path); reviewed != nil {
		parsed = reviewed.Outline
	}
	onTopic := sync.OnceValue(func() bool { return strings.Contains(strings.ToLower(file.New.Text), "conflict") })
	fences := sync.OnceValue(func() []int { return fenceLines(file.New.Lines) })
	// A merge can put a marker inside a string or a code block too, so being
	// quoted is not enough: the file must also be a test, or be about conflicts.
	onPurpose := func(line int) bool {
		isTest := servesTests(in, file, line)
		if parsed != nil {
			return !parsed.Damaged && (isTest || onTopic())
		}
		above, _ := slices.BinarySearch(fences(), line)
		return above%2 == 1 && (onTopic() || file.Adds(fences()[above-1]) && !file.Created()) || isTest && onTopic()
	}
	open := false // one finding serves for all the markers of a conflict
	for number, line := range file.AddedLines() {
		marker := markerOf(line)
		if marker == 0 || marker == '=' && (open || !breaksSyntax(parsed, number)) || onPurpose(number) {
			continue
		}
		if !open || marker == '<' {
			findings = append(findings, report.Finding{
				File: file.Path, Line: number, Message: "a merge left its conflict marker here",
				Fix: "Keep the lines that belong, and delete the markers.",
			})
		}
		if open = marker != '>'; len(findings) == maxConflicts {
			break
		}
	}
	return findings
}

// markerOf returns the character of the conflict marker that line is, or 0.
func markerOf(line string) byte {
	const size = 7
	if len(line) < size || strings.IndexByte("<>|=", line[0]) < 0 || strings.Trim(line[:size], line[:1]) != "" {
		return 0
	}
	label := strings.TrimSpace(line[size:])
	// SEARCH and REPLACE head the edit blocks of coding assistants.
	if label != "" && (line[size] != ' ' || line[0] == '=' || strings.Contains(label, line[:3])) || label == "SEARCH" || label == "REPLACE" {
		return 0
	}
	return line[0]
}

// breaksSyntax tells a lone row of equals signs from a heading's underline.
func breaksSyntax(parsed *outline.Outline, line int) bool {
	return parsed != nil && parsed.Damaged &&
		!slices.ContainsFunc(parsed.Comments, func(comment outline.Comment) bool { return comment.Start <= line && line <= comment.End })
}

// fenceLines returns the lines that open or close a block of code in prose.
func fenceLines(lines []string) (numbers []int) {
	var fence textdiff.Fence
	for i, line := range lines {
		wasOpen := fence.Open()
		if fence.Holds(line) && fence.Open() != wasOpen {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}
