// Package textdiff compares texts line by line, and follows lines and snippets
// from one version of a text to the next. It does no I/O.
package textdiff

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into the text that everything else reads: valid
// UTF-8 with no byte order mark, and with LF line ends.
func Decode(raw []byte) string {
	if !utf8.Valid(raw) || bytes.HasPrefix(raw, []byte("\uFEFF")) {
		// The decoder replaces bad bytes and so cannot fail.
		raw, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	}
	return strings.ReplaceAll(string(raw), "\r\n", "\n")
}

// Lines splits text into lines without their ends. A missing final newline
// makes no difference.
func Lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Line returns one of the lines, counting from 1, or "" if there is none.
func Line(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return lines[number-1]
}

// Indent counts the spaces and tabs that open a line.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
