package report

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"review/criteria"
	"review/gitsrc/outline"
	"review/textdiff"
)

// DismissalMarker opens a comment that dismisses findings.
const DismissalMarker = "review:ignore"

// dismissalReach is how many lines a dismissal covers on either side.
const dismissalReach = 3

// Dismissal is a comment that lets findings through, with a reason.
type Dismissal struct {
	Line   int
	Rule   string // a rule, an analyser, or "all"
	Reason string
	// first and last are the lines that it covers.
	first, last int
}

// dismissalPattern matches the marker where it opens a comment, in any syntax.
// The text before the comment is captured, to rule out strings and examples.
var dismissalPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(.*?)(?://[/!]?|/\*+|#+|--|;+|%+|<!--|\(\*|\{-|^\s*\*|^\s*'|^\s*rem\s|^\s*\.\.\s)\s*` +
		DismissalMarker + `\s+([\w/.:-]*\w)[:,]?\s+(.*?)\s*(?:\*/\}?|-->|\*\)|-\}|#\}|%>)?\s*$`)
})

// Dismissals returns the dismissals in a file. One with no reason does not
// count, nor does a string or a piece of prose that shows the syntax. The
// outline may be nil.
func Dismissals(path string, lines []string, o *outline.Outline) []Dismissal {
	var found []Dismissal
	var fence textdiff.Fence
	prose := isProse(path)
	for i, line := range lines {
		if prose && fence.Holds(line) || !mentionsMarker(line) {
			continue
		}
		match := dismissalPattern().FindStringSubmatch(line)
		if match == nil || !strings.ContainsFunc(match[3], isWordy) || !opensComment(match[1], i+1, o) ||
			prose && (!strings.Contains(line, "<!--") || strings.HasPrefix(line, "    ")) {
			continue
		}
		d := Dismissal{Line: i + 1, Rule: match[2], Reason: strings.TrimLeft(match[3], "-–—: "), first: i + 1 - dismissalReach, last: i + 1 + dismissalReach}
		if decl := headedBy(o, d.Line); decl != nil {
			d.last = max(d.last, decl.End)
		}
		found = append(found, d)
	}
	return found
}

// Covers reports whether d dismisses a finding in its own file. A finding about
// the whole file is covered from anywhere in it.
func (d Dismissal) Covers(f Finding) bool {
	named := strings.EqualFold(d.Rule, "all") || criteria.Covers(d.Rule, f.Rule)
	return named && (f.Line == 0 || d.first <= f.Line && f.Line <= d.last)
}

func mentionsMarker(line string) bool {
	// Few lines get past the colon and its letter, and lowering the case of all is slow.
	return (strings.Contains(line, ":i") || strings.Contains(line, ":I")) && strings.Contains(strings.ToLower(line), DismissalMarker)
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isProse(path string) bool {
	return outline.IsProse(path) || strings.HasSuffix(strings.ToLower(path), ".txtar")
}

// opensComment reports whether a comment really starts with the marker, given
// the text before it on its line.
func opensComment(before string, line int, o *outline.Outline) bool {
	if o == nil {
		return !endsInString(before)
	}
	for _, comment := range outline.CommentsWithin(o.Comments, line, line) {
		if texts := strings.Split(comment.Text, "\n"); line-comment.Start < len(texts) {
			if strings.HasPrefix(strings.ToLower(strings.TrimSpace(texts[line-comment.Start])), DismissalMarker) {
				return true
			}
		}
	}
	return false
}

func endsInString(code string) bool {
	var open rune
	for _, r := range strings.NewReplacer(`\\`, "", `\"`, "", `\'`, "").Replace(code) {
		if r == open {
			open = 0
		} else if open == 0 && strings.ContainsRune("\"'`", r) {
			open = r
		}
	}
	return open != 0
}

// headedBy returns the declaration whose doc comment or first line is at line.
func headedBy(o *outline.Outline, line int) *outline.Decl {
	for i := 0; o != nil && i < len(o.Decls); i++ {
		if decl := &o.Decls[i]; min(decl.DocStart, decl.Start-1) <= line && line <= decl.Start {
			return decl
		}
	}
	return nil
}
