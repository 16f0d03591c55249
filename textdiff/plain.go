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

// IsFence reports whether a line of Markdown opens or closes a block of code.
func IsFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}
