package report

import (
	"strings"
	"testing"

	"review/criteria"
)

func TestTextIsOneInertLineAFinding(t *testing.T) {
	r := New("none", true, Result{
		Findings: []Finding{
			{File: "b.go", Line: 2, Severity: criteria.Note, Rule: "r", Message: "two\nlines \x1b[2J\u202e", Snippet: "::error ##[error]x", Fix: "Do."},
			{File: "::error é.go", Severity: criteria.Consider, Rule: "r", Message: "whole file"},
			{Severity: criteria.MustFix, Rule: "r", Message: "no file"},
		},
		Skipped: []Gap{{"y.png", "binary"}, {"x.png", "binary"}},
		Failed:  []Gap{{"tests", "no answer"}},
	})
	var got strings.Builder
	if err := Text.Write(&got, r, Style{}); err != nil {
		t.Fatal(err)
	}
	const want = `failed: tests: no answer
skipped: x.png, y.png: binary
[must-fix] no file (r)
\::error é.go: [consider] whole file (r)
b.go:2: [note] two lines \x1b[2J\u202e (r)
    | \::error ##\[error]x
    fix: Do.
The review is incomplete.
`
	if got.String() != want {
		t.Errorf("got\n%s", got.String())
	}
}
