package answer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tidy rewrites the object or list that opens text as strict JSON, and says
// how much of text it read. It forgives other kinds of quotes, bare keys,
// comments, trailing commas and Python's literals, and leaves the text inside
// strings as it is. It completes nothing, so what was cut off gives nil.
func tidy(text string) (strict []byte, length int) {
	depth := 0
	for at := 0; at < len(text); {
		char, width := utf8.DecodeRuneInString(text[at:])
		switch {
		case unicode.IsSpace(char):
		case strings.HasPrefix(text[at:], "//"):
			comment, _, _ := strings.Cut(text[at:], "\n")
			width = len(comment)
		case char == '{' || char == '[':
			depth++
			strict = append(strict, byte(char))
		case char == '}' || char == ']':
			strict = append(bytes.TrimSuffix(strict, []byte(",")), byte(char))
			if depth--; depth == 0 {
				if !json.Valid(strict) {
					strict = nil
				}
				return strict, at + width
			}
		case char == ',' || char == ':':
			strict = append(strict, byte(char))
		case closers(char) != "":
			strict, width = appendString(strict, text[at:])
		default:
			rest := strings.TrimLeftFunc(text[at:], inWord)
			if width = len(text) - at - len(rest); width == 0 {
				return nil, at
			}
			strict = appendWord(strict, text[at:at+width], strings.HasPrefix(strings.TrimLeft(rest, " "), ":"))
		}
		at += width
	}
	return nil, len(text)
}

func inWord(char rune) bool {
	return unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune("_+-.", char)
}

func appendWord(strict []byte, word string, isKey bool) []byte {
	switch {
	case isKey:
		return append(strict, `"`+word+`"`...)
	case word == "None":
		return append(strict, "null"...)
	}
	return append(strict, strings.ToLower(word)...)
}

// closers lists the quotes that may end a string that opener began.
func closers(opener rune) string {
	switch opener {
	case '"', '\'':
		return string(opener)
	case '“', '”':
		return `”“"`
	case '‘':
		return "’"
	}
	return ""
}

// appendString rewrites the string that opens text, and says how long it was.
func appendString(strict []byte, text string) ([]byte, int) {
	opener, at := utf8.DecodeRuneInString(text)
	strict = append(strict, '"')
	// Between typographic quotes, other quotes come unescaped and in pairs.
	curly, straight := 0, 0
	for at < len(text) {
		char, width := utf8.DecodeRuneInString(text[at:])
		at += width
		paired := opener == '“' && (char == '”' && curly > 0 || char == '"' && (straight%2 == 1 || !endsLine(text[at:])))
		switch {
		case !paired && strings.ContainsRune(closers(opener), char) && endsString(text[at:]):
			return append(strict, '"'), at
		case char == '\\':
			strict, width = appendEscape(strict, text[at:])
			at += width
		case char == '"':
			straight++
			strict = append(strict, `\"`...)
		case char < ' ':
			strict = fmt.Appendf(strict, `\u%04x`, char)
		default:
			if char == '“' {
				curly++
			} else if char == '”' && curly > 0 {
				curly--
			}
			strict = utf8.AppendRune(strict, char)
		}
	}
	return strict, at
}

// endsString reports whether rest can follow a string. A quote before anything
// else is one that the model forgot to escape.
func endsString(rest string) bool {
	rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	return rest == "" || strings.ContainsRune(",:]}", rune(rest[0])) || strings.HasPrefix(rest, "// ")
}

func endsLine(rest string) bool { return strings.HasPrefix(strings.TrimPrefix(rest, ","), "\n") }

// appendEscape rewrites the escape whose backslash came before rest. One that
// JSON lacks, as in a quoted regular expression, keeps its backslash.
func appendEscape(strict []byte, rest string) ([]byte, int) {
	switch {
	case rest == "":
	case rest[0] == '\'':
		return append(strict, '\''), 1
	case strings.ContainsRune(`"\/bfnrt`, rune(rest[0])),
		rest[0] == 'u' && len(rest) > 4 && strings.Trim(rest[1:5], "0123456789abcdefABCDEF") == "":
		return append(strict, '\\', rest[0]), 1
	}
	return append(strict, `\\`...), 0
}
