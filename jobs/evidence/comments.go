package evidence

import (
	"slices"
	"strings"

	"review/gitsrc/outline"
)

// withoutComment returns the code on a line, trimmed.
func withoutComment(line string) string {
	line = strings.TrimSpace(line)
	if _, code, closed := strings.Cut(line, "*/"); closed && strings.HasPrefix(line, "/*") {
		line = code
	}
	line = " " + line
	for _, marker := range []string{" // ", " # ", " /// ", " /*"} {
		line, _, _ = strings.Cut(line, marker)
	}
	return strings.TrimSpace(line)
}

// isComment reports whether a line of an outlined file holds nothing but comment.
func isComment(o *outline.Outline, number int, text string) bool {
	_, after, _ := strings.Cut(text, "*/")
	return o != nil && outline.IsCommentLine(o.Comments, number) && strings.TrimSpace(after) == ""
}

// code returns an edit's lines without those that are all comment.
func (e Edit) code() []Line {
	return slices.DeleteFunc(slices.Clone(e.Lines), func(line Line) bool {
		if line.Mark != Removed {
			return isComment(e.File.Outline, line.Number, line.Text)
		}
		// A star opens a line of a block comment, or continues a product.
		besideComment := isComment(e.File.Outline, line.Number, "") || isComment(e.File.Outline, line.Number-1, "")
		text := withoutComment(line.Text)
		return text == "" || (strings.HasPrefix(text+" ", "* ") || strings.HasPrefix(text, "*/")) && besideComment
	})
}
