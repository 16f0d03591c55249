package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"review/criteria"
)

// formats lists every value of --format.
var formats = []Format{
	Text,
	{"json", writeJSON},
	{"markdown", writeMarkdown},
	{"sarif", writeSARIF},
	{"github", writeGitHub},
	{"gitlab", writeGitLab},
	{"rdjsonl", writeRDJSONL},
}

// Text is the format for people.
var Text = Format{"text", writeText}

// Format is one way to write a report.
type Format struct {
	Name  string
	Write func(io.Writer, *Report, Style) error
}

// Style is what a format may use besides the report.
type Style struct {
	Terminal bool // a person is reading
	Colour   bool
	Verbose  bool
	// Explain returns the rule with an id.
	Explain func(id string) (criteria.Rule, bool)
}

// FormatNames returns the name of every format.
func FormatNames() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.Name
	}
	return names
}

// FormatNamed returns the format with that name, in any letter case.
func FormatNamed(name string) (Format, error) {
	for _, format := range formats {
		if strings.EqualFold(format.Name, name) {
			return format, nil
		}
	}
	return Format{}, fmt.Errorf("unknown format %q: use one of %s", name, strings.Join(FormatNames(), ", "))
}

func writeJSON(w io.Writer, r *Report, style Style) error { return WriteJSON(w, r, style.Terminal) }

// WriteJSON writes any command's result. Only a person gets indentation, as an
// agent would pay for it in tokens.
func WriteJSON[T any](w io.Writer, value T, forPerson bool) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if forPerson {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(value)
}
