package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Inert returns text as one line that a terminal or a CI log only displays.
// Control characters are written out, and log commands are broken up.
func Inert(text string) string {
	var line strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			line.WriteByte(' ')
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			line.WriteRune(r)
		}
	}
	inert := strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`).Replace(line.String())
	if strings.HasPrefix(strings.TrimSpace(inert), "::") {
		return `\` + inert
	}
	return inert
}

// InertLines is Inert for text that keeps its lines and tabs.
func InertLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for c := range cells {
			cells[c] = Inert(cells[c])
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

// Count writes a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Some names the first few of a list: "a, b, c and 2 more".
func Some(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
