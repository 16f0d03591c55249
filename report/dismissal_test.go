package report

import (
	"strings"
	"testing"

	"review/gitsrc/outline"
	"review/textdiff"
)

// marked writes the marker for "@", so that this file dismisses nothing.
func marked(text string) string { return strings.ReplaceAll(text, "@", DismissalMarker) }

func dismissalsIn(path, text string) []Dismissal {
	return Dismissals(path, textdiff.Lines(text), outline.Parse(path, text))
}

func TestDismissalsInAnyCommentSyntax(t *testing.T) {
	for _, test := range []struct{ path, text, reason string }{
		{"a.go", "package a\nvar x = 1 // @ go-vet/shadow it is meant", "it is meant"},
		{"a.go", "package a\n/* @ all - generated once */", "generated once"},
		{"a.sh", "echo \"it's\" # REVIEW:IGNORE all  因为这样 ", "因为这样"},
		{"a.sql", "-- @ all: vendor's schema", "vendor's schema"},
		{"a.html", "<!-- @ all copied -->", "copied"},
		{"a.md", "<!-- @ all an example key -->", "an example key"},
		{"a.go", "package a\n// @ all", ""},
		{"a.go", "package a\n/* @ all */", ""},
		{"a.go", "package a\n// Write // @ all with a reason.", ""},
		{"a.go", "package a\nconst x = `\n// @ all in a string\n`", ""},
		{"a.sh", "echo '# @ all in a string'", ""},
		{"a.md", "Write `# @ all why` there.\n```\n<!-- @ all fenced -->\n```", ""},
	} {
		reason := ""
		for _, d := range dismissalsIn(test.path, marked(test.text)) {
			reason += d.Reason
		}
		if reason != test.reason {
			t.Errorf("%q gave the reason %q, want %q", test.text, reason, test.reason)
		}
	}
}

func TestWhatADismissalCovers(t *testing.T) {
	gap := strings.Repeat("\n", 9)
	found := dismissalsIn("a.go", marked("package a"+gap+"// @ staticcheck heads it\nfunc f() {"+gap+"// @ no-shadow inside"+gap+"}"+gap))
	for _, test := range []struct {
		rule    string
		line    int
		covered bool
	}{
		{"staticcheck/SA1", 29, true}, {"staticcheck/SA1", 30, false}, {"go-vet/printf", 11, false},
		{"no-shadow", 16, false}, {"no-shadow", 17, true}, {"no-shadow", 23, true}, {"no-shadow", 24, false},
	} {
		f := Finding{Rule: test.rule, Line: test.line}
		if got := found[0].Covers(f) || found[1].Covers(f); got != test.covered {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func FuzzDismissals(f *testing.F) {
	f.Add(marked("package a\n// @ all why\nfunc f() {} /* @ a/b: c */\n"))
	f.Fuzz(func(t *testing.T, raw string) {
		text := textdiff.Decode([]byte(raw))
		for _, path := range []string{"a.go", "a.sh", "a.md"} {
			for _, d := range dismissalsIn(path, text) {
				if d.Reason == "" || !strings.Contains(textdiff.Lines(text)[d.Line-1], d.Reason) {
					t.Errorf("%+v has no reason on its line", d)
				}
			}
		}
	})
}
