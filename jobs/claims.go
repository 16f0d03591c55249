package jobs

import (
	"slices"
	"strings"

	"review/checks"
	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/jobs/evidence"
	"review/textdiff"
)

const (
	maxCommentLines = 60
	// A doc comment speaks for its declaration, and any other for a paragraph.
	documentedLines = 50
	paragraphLines  = 14
)

// claimItems makes an item of each added comment block that says something.
func claimItems(source *evidence.Source, _ *criteria.Set) ([]*item, error) {
	var items []*item
	for _, file := range outlined(source) {
		for _, comment := range file.Outline.Comments {
			if !textdiff.Touches(file.Hunks, comment.Start, comment.End) || !makesClaim(file, comment) {
				continue
			}
			it := &item{Excerpt: source.Span(file, comment.Start, min(comment.End, comment.Start+maxCommentLines)).Marked(file.Hunks...)}
			decl := file.Outline.At(comment.Start)
			if decl != nil {
				it.Symbol = decl.Symbol()
			}
			if code := commented(source, file, comment, decl); len(code.Lines) > 0 {
				code.Role = "its code"
				it.context = []evidence.Excerpt{code}
			}
			items = append(items, it)
		}
	}
	return items, nil
}

func commented(source *evidence.Source, file *index.File, comment outline.Comment, decl *outline.Decl) evidence.Excerpt {
	switch {
	case comment.Trailing:
		return evidence.Excerpt{}
	case !comment.Doc || decl == nil || !decl.IsFunc() && comment.Start > decl.Line+1:
		return source.Paragraph(file, comment.End+1, paragraphLines)
	}
	code := source.WithExits(file.Ref(decl), documentedLines)
	code.Lines = slices.DeleteFunc(code.Lines, func(line evidence.Line) bool { return comment.Start <= line.Number && line.Number <= comment.End })
	return code
}

// makesClaim leaves out labels, licences, and what the static checks judge.
func makesClaim(file *index.File, comment outline.Comment) bool {
	words := outline.Words(comment.Text)
	return len(words) > 1 && !slices.Contains([]string{"copyright", "spdx", "licensed", "todo", "fixme"}, words[0]) &&
		!strings.HasPrefix(file.New.Line(comment.Start), "#!") && !checks.SaysNothing(comment.Text, file.New.Line(comment.End+1))
}
