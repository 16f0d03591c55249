package outline

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Words splits a name, or any text, into lower-case words. An acronym is one
// word, and digits stay with the word before them: "parseHTTP2Frame" gives
// parse, http2 and frame.
func Words(name string) []string {
	var words []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		start, previous := 0, rune(0)
		for i, r := range part {
			if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(previous) || opensWord(part[i:])) {
				words = append(words, strings.ToLower(part[start:i]))
				start = i
			}
			previous = r
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

// opensWord reports whether the capital that starts rest begins a word of its
// own, and does not end an acronym or its plural ("IDs").
func opensWord(rest string) bool {
	lowerAt := func(i int) bool { return i < len(rest) && 'a' <= rest[i] && rest[i] <= 'z' }
	return lowerAt(1) && (rest[1] != 's' || lowerAt(2))
}

// IsIdentifierRune reports whether r is a letter, a digit or an underscore.
func IsIdentifierRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Identifiers yields the runs of letters, digits and underscores in any text.
func Identifiers(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !IsIdentifierRune(r) })
}

// LeadingWord returns the identifier that a text opens with, or "".
func LeadingWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, IsIdentifierRune))]
}

// Mentions reports whether name is one of the Identifiers of text.
func Mentions(text, name string) bool {
	return strings.Contains(text, name) && slices.Contains(slices.Collect(Identifiers(text)), name)
}
