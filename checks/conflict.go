package checks

import (
	"strings"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/report"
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
		for _, file := range in.Change.Change.Files {
			open := false // one finding serves for all the markers of a conflict
			for number, line := range file.AddedLines() {
				marker := markerOf(line)
				if marker == 0 || marker == '=' && (open || !breaksSyntax(in, file, number)) || showsConflict(in, file, number) {
					continue
				}
				if !open || marker == '<' {
					findings = append(findings, report.Finding{
						File: file.Path, Line: number, Message: "a merge left its conflict marker here",
						Fix: "Keep the lines that belong, and delete the markers.",
					})
				}
				open = marker != '>'
			}
		}
		return findings
	},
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
func breaksSyntax(in *Input, file *gitsrc.File, line int) bool {
	reviewed := in.File(file.Path)
	if reviewed == nil || reviewed.Outline == nil || !reviewed.Outline.Damaged {
		return false
	}
	for _, comment := range reviewed.Outline.Comments {
		if comment.Start <= line && line <= comment.End {
			return false
		}
	}
	return true
}

// showsConflict reports whether a marker is there on purpose. A merge can put
// one inside a string or a code block too, so being quoted is not enough: the
// file must also be a test, or be about conflicts.
func showsConflict(in *Input, file *gitsrc.File, line int) bool {
	if outline.IsFixture(file.Path) {
		return true
	}
	isTest, onTopic := servesTests(in, file, line), strings.Contains(strings.ToLower(file.New.Text), "conflict")
	if reviewed := in.File(file.Path); reviewed != nil && reviewed.Outline != nil {
		return !reviewed.Outline.Damaged && (isTest || onTopic)
	}
	fence := 0 // the line that opened the code block
	for i, above := range file.New.Lines[:line] {
		if above = strings.TrimSpace(above); strings.HasPrefix(above, "```") || strings.HasPrefix(above, "~~~") {
			if fence == 0 {
				fence = i + 1
			} else {
				fence = 0
			}
		}
	}
	return fence > 0 && (onTopic || file.Adds(fence) && !file.Created()) || isTest && onTopic
}
