// Package evidence cuts what a model is shown out of a change and its tree.
//
// All of it is redacted before it is cut, so a secret that spans lines is never
// split into harmless-looking parts, and all of it is bounded.
package evidence

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"review/textdiff"
	"review/textdiff/secret"
)

// Mark says what the change does to a line.
type Mark byte

// The marks, as a prompt shows them.
const (
	Kept    Mark = ' '
	Added   Mark = '+'
	Removed Mark = '-'
	// Omitted stands for lines that are left out.
	Omitted Mark = '~'
)

// Line is one line of evidence.
type Line struct {
	// Number is the line's place in the reviewed file. A removed line has the
	// number of the line that follows it there.
	Number int
	Mark   Mark
	Text   string
}

// Excerpt is a part of a file, or a list that we made.
type Excerpt struct {
	Path string
	// Symbol is the declaration that the lines belong to, if there is one.
	Symbol string
	// Role says why it is shown, such as "caller".
	Role  string
	Lines []Line
}

// List makes an excerpt of texts that come from no one file.
func List(role string, texts []string) Excerpt {
	excerpt := Excerpt{Role: role}
	for line := range strings.SplitSeq(secret.Redact(strings.Join(texts, "\n")), "\n") {
		excerpt.Lines = append(excerpt.Lines, Line{Mark: Kept, Text: line})
	}
	return excerpt
}

// Marked marks as added the lines that the hunks add, or all of a List's. A
// verifier blames the change for no others.
func (e Excerpt) Marked(hunks ...textdiff.Hunk) Excerpt {
	e.Lines = slices.Clone(e.Lines)
	for i, line := range e.Lines {
		if line.Mark == Kept && (line.Number == 0 || textdiff.Added(hunks, line.Number)) {
			e.Lines[i].Mark = Added
		}
	}
	return e
}

// Size is about how many bytes the excerpt adds to a prompt.
func (e Excerpt) Size() int { return len(e.Path) + len(e.Symbol) + len(e.Role) + 12 + sizeOf(e.Lines) }

func sizeOf(lines []Line) (size int) {
	for _, line := range lines {
		size += len(line.Text) + 4
	}
	return size
}

// Render writes a heading and the lines. Only headings start with "#": every
// other line starts with a margin, so no evidence can pass for our own words.
// Unnumbered, the text stays the same when the lines move.
func (e Excerpt) Render(kind string, numbered bool) string {
	var text strings.Builder
	title := textdiff.SingleSpaced(e.Symbol)
	if e.Role != "" {
		title = strings.TrimSpace(title + " (" + e.Role + ")")
	}
	text.WriteString(OneLine(secret.Redact(strings.TrimSpace(fmt.Sprintf("## %s %s", kind, strings.TrimSpace(e.Path+" "+title))))))
	for _, line := range e.Lines {
		text.WriteByte('\n')
		if numbered && line.Number > 0 && (line.Mark == Kept || line.Mark == Added) {
			text.WriteString(strconv.Itoa(line.Number))
		}
		if line.Mark == Kept {
			text.WriteByte('|')
		} else {
			text.WriteByte(byte(line.Mark))
		}
		text.WriteString(OneLine(line.Text))
	}
	return text.String() + "\n"
}

// OneLine replaces whatever could be read as the end of a line with a space.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// maxKeptLine clips embedded data in lines that are only background.
const maxKeptLine = 300

// pick returns the lines first to last that keep accepts, with a mark where
// some were left out. A nil keep accepts all.
func pick(lines []string, first, last int, keep func(number int) bool) []Line {
	var picked []Line
	for number := max(first, 1); number <= min(last, len(lines)); number++ {
		switch text := lines[number-1]; {
		case keep != nil && !keep(number):
			picked = omit(picked)
		case strings.TrimSpace(text) != "":
			picked = append(picked, Line{number, Kept, textdiff.Clip(text, maxKeptLine)})
		}
	}
	return picked
}

func omit(lines []Line) []Line {
	if len(lines) == 0 || lines[len(lines)-1].Mark == Omitted {
		return lines
	}
	return append(lines, Line{Mark: Omitted})
}

// Within returns the excerpts that fit in limit bytes, favouring the first.
func Within(limit int, excerpts []Excerpt) []Excerpt {
	var fitting []Excerpt
	for _, excerpt := range excerpts {
		if size := excerpt.Size(); size <= limit && len(excerpt.Lines) > 0 {
			fitting, limit = append(fitting, excerpt), limit-size
		}
	}
	return fitting
}

// Head returns the lines that fit in limit bytes, the last one clipped.
func Head(lines []Line, limit int) []Line {
	for i, line := range lines {
		if len(line.Text) > limit {
			line.Text = textdiff.Clip(line.Text, max(limit, 0))
			return append(lines[:i:i], line)
		}
		limit -= len(line.Text) + 1
	}
	return lines
}
