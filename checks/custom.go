package checks

import (
	"slices"
	"strings"

	"review/gitsrc/outline"
)

// This file learns a repository's customs in code from its recent commits.

const (
	// Enough to tell a custom from one author's slip, and few enough to read at once.
	customSample = 30
	// A younger repository has no customs yet.
	fewestForACustom = 10
)

// recentSources returns the source files that were changed last before the change.
func recentSources(in *Input) (files []string) {
	const perCommit = 5 // so that one large commit does not speak for all
	for _, commit := range in.History() {
		taken := 0
		for _, file := range commit.Files {
			if taken == perCommit || outline.Language(file) == "" || outline.IsFixture(file) || slices.Contains(files, file) || len(in.Before.Lines(file)) == 0 {
				continue
			}
			if files, taken = append(files, file), taken+1; len(files) == customSample {
				return files
			}
		}
	}
	return files
}

// isCommentCustom reports whether that share of the recently changed files
// already has a comment of some sort.
func isCommentCustom(in *Input, share *Threshold, isOfSort func(source, outline.Comment) bool) bool {
	files, having := recentSources(in), 0
	for i, parsed := range in.Before.Outlines(files) {
		text := source{files[i], in.Before.Lines(files[i])}
		having += count(slices.ContainsFunc(text.comments(parsed), func(comment outline.Comment) bool { return isOfSort(text, comment) }))
	}
	return len(files) >= fewestForACustom && float64(having) >= in.Threshold(share)*float64(len(files))
}

// source is a file on either side of the change.
type source struct {
	path  string
	lines []string
}

func (s source) comments(parsed *outline.Outline) []outline.Comment {
	if parsed != nil {
		return parsed.Comments
	}
	return outline.Comments(s.path, strings.Join(s.lines, "\n"))
}

// seldomTests reports whether the recent commits that changed code mostly came without tests.
func seldomTests(in *Input, share *Threshold) bool {
	var commits, tested int
	isSeldom := func() bool { return float64(tested) < in.Threshold(share)*float64(commits) }
	for _, commit := range in.History() {
		if slices.ContainsFunc(commit.Files, isProduct) {
			// Rust keeps its tests inside the file, where a list of paths does not show them.
			tested += count(slices.ContainsFunc(commit.Files, func(file string) bool {
				language := outline.Language(file)
				return (language != "" && outline.IsTest(file)) || language == "rust"
			}))
			commits++
			// The last few count apart, so that a run of them is not told off one by one.
			if commits == fewestForACustom && isSeldom() {
				return true
			}
			if commits == customSample {
				break
			}
		}
	}
	return commits >= fewestForACustom && isSeldom()
}
