package textdiff

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Prefix returns at most limit bytes of text, and splits no character.
func Prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for back := 0; back < utf8.UTFMax-1 && limit > 0 && !utf8.RuneStart(text[limit]); back++ {
		limit--
	}
	return text[:limit]
}

// Clip shortens text to about limit bytes, and shows that it did.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Prefix(text, limit) + "…"
}

// SingleSpaced returns the words of text on one line, one space apart.
func SingleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// HoldsAny reports whether text, in any letter case, holds one of the
// lower-case phrases.
func HoldsAny(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// Fence follows the blocks of code through the lines of a Markdown text.
type Fence struct{ opener string }

// Open reports whether a block is not yet closed.
func (f *Fence) Open() bool { return f.opener != "" }

// Holds takes the next line, and reports whether it is part of a block.
func (f *Fence) Holds(line string) bool {
	line = strings.TrimSpace(line)
	if f.Open() {
		if strings.HasPrefix(line, f.opener) && strings.Trim(line, f.opener[:1]) == "" {
			f.opener = ""
		}
		return true
	}
	if line = strings.TrimLeft(line, "-*+0123456789. "); strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") { // or it is a span in a sentence
			f.opener = line[:len(line)-len(info)]
		}
	}
	return f.Open()
}
