package textdiff

import (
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
