package report

import (
	"bytes"
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	rawhtml "github.com/yuin/goldmark/v2/renderer/html"
	"pgregory.net/rapid"

	"review/criteria"
)

const markup = "100% \x1b[31m\n::error::x ##[error]y ``` <img src=x> @team #1 [a](http://b.example) www.c.example *d* -->"

// awkwardReport has a finding on a line, on a whole file and on no file.
func awkwardReport() *Report {
	result := Result{
		Findings: []Finding{
			{Job: "static", Rule: "cargo/clippy::eq_op", Severity: criteria.MustFix, File: "a:b, c/ü#.rs", Line: 3, EndLine: 5, Message: markup, Fix: markup, Snippet: markup},
			{Job: "static", Rule: "large", Severity: criteria.Consider, File: "big.go", Message: "whole file"},
			{Job: "hygiene", Rule: "two-changes", Severity: criteria.Note, Message: "about the message", Snippet: "Do two things"},
		},
		Failed:  []Gap{{"defects", "no answer"}},
		Skipped: []Gap{{"`x`.bin", markup}},
	}
	result.Identify()
	return New("api/m", true, result)
}

func inFormat(t rapid.TB, name string, r *Report) string {
	t.Helper()
	format, err := FormatNamed(name)
	var out strings.Builder
	if err == nil {
		err = format.Write(&out, r, Style{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// installed skips a test whose outside tool is missing, except in CI.
func installed(t *testing.T, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%v: source .ci/tools", err)
	}
}

func TestNoFormatLosesAFindingOrLooksCleanWhenIncomplete(t *testing.T) {
	for _, name := range FormatNames() {
		out := inFormat(t, name, awkwardReport())
		for _, want := range []string{"about the message", "Do two things", "whole file", "incomplete", "no answer"} {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, out)
			}
		}
		if strings.Contains(out, "\x1b") || name != "github" && regexp.MustCompile(`(?m)^\s*::`).MatchString(out) {
			t.Errorf("%s is not inert:\n%s", name, out)
		}
		for _, result := range []Result{{Truncated: true}, {Asks: []Ask{{Schema: []byte("{}")}}}} {
			if out := inFormat(t, name, New("agent", true, result)); !strings.Contains(out, "incomplete") {
				t.Errorf("%s looks clean:\n%s", name, out)
			}
		}
	}
}

func TestFormatsGiveTheLastLineOfSeveral(t *testing.T) {
	for name, want := range map[string]string{"json": `"end_line":5`, "sarif": `"endLine":5`, "gitlab": `"end":5`, "rdjsonl": `"end":{"line":5}`} {
		field, _, _ := strings.Cut(want, ":")
		if out := inFormat(t, name, awkwardReport()); !strings.Contains(out, want) || strings.Count(out, field) != 1 {
			t.Errorf("%s: want %s once:\n%s", name, want, out)
		}
	}
}

func TestCleanReports(t *testing.T) {
	for name, want := range map[string]string{"github": "", "rdjsonl": "", "gitlab": "[]\n", "markdown": "## Review\n\n**No issues found.**\n"} {
		if got := inFormat(t, name, New("none", true, Result{})); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAnnotations(t *testing.T) {
	want := []string{
		"::warning title=review-incomplete::The review is incomplete: defects failed: no answer",
		"::notice title=two-changes::about the message%0AIn: Do two things",
		`::error file=a%3Ab%2C c/ü#.rs,line=3,endLine=5,title=cargo/clippy%3A%3Aeq_op::100%25 \x1b[31m ::error::x ##\[error]y`,
		"::warning file=big.go,title=large::whole file",
		"",
	}
	if got := inFormat(t, "github", awkwardReport()); !slices.EqualFunc(strings.Split(got, "\n"), want, strings.HasPrefix) {
		t.Errorf("got:\n%s", got)
	}
}

func TestGitLabIssuesHaveAPlaceAndAFingerprintOfTheirOwn(t *testing.T) {
	var issues []gitlabIssue
	if err := json.Unmarshal([]byte(inFormat(t, "gitlab", awkwardReport())), &issues); err != nil || len(issues) != 4 {
		t.Fatal(issues, err)
	}
	seen := map[string]bool{"": true}
	for i, issue := range issues {
		severity := []string{"minor", "info", "critical", "minor"}[i]
		if seen[issue.Fingerprint] || issue.Location.Path == "" || issue.Location.Lines.Begin < 1 || issue.Severity != severity {
			t.Errorf("got %+v", issue)
		}
		seen[issue.Fingerprint] = true
	}
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	file := filepath.Join(os.Getenv("REVIEW_TEST_TOOLS"), "sarif-2.1.0/schema.json")
	_, err := os.Stat(file)
	installed(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema := compiler.MustCompile(file)
	validate := func(text string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
	out := inFormat(t, "sarif", awkwardReport())
	for _, text := range []string{out, inFormat(t, "sarif", New("none", false, Result{}))} {
		if err := validate(text); err != nil {
			t.Errorf("%v\n%s", err, text)
		}
	}
	if validate(strings.ReplaceAll(out, `"warning"`, `"consider"`)) == nil {
		t.Error("the schema accepts any level")
	}
	for _, want := range []string{`"uri":"a%3Ab,%20c/%C3%BC%23.rs"`, `"executionSuccessful":false`} {
		if !strings.Contains(out, want) {
			t.Errorf("no %s in %s", want, out)
		}
	}
}

func TestReviewdogReadsRDJSONL(t *testing.T) {
	_, err := exec.LookPath("reviewdog")
	installed(t, err)
	cmd := exec.CommandContext(t.Context(), "reviewdog", "-f=rdjsonl", "-reporter=rdjsonl", "-filter-mode=nofilter")
	cmd.Stdin = strings.NewReader(inFormat(t, "rdjsonl", awkwardReport()))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var got []string
	for line := range bytes.Lines(out) {
		var d rdDiagnostic
		if err := json.Unmarshal(line, &d); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		got = append(got, d.Severity+" "+d.Code.Value+" "+Finding{File: d.Location.Path, Line: d.Location.Range.Start.Line}.Place())
	}
	want := []string{"WARNING review-incomplete ", "INFO two-changes ", "ERROR cargo/clippy::eq_op a:b, c/ü#.rs:3", "WARNING large big.go"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownRendersAnyTextAsText(t *testing.T) {
	reader := parser.New(parser.WithExtensions(extension.NewGFMParser()))
	renderer := rawhtml.New(rawhtml.WithExtensions(extension.NewGFMHTMLRenderer()), rawhtml.WithUnsafe())
	tags, code := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(`(?s)<code>.*?</code>`)
	pieces := append(strings.Fields(markup), "`", "\\", "\n", "\n\n", " ", "_", "~~~", "&lt;", "|", "![", "a@b.example", "# ", "</code>")
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "") + "x"
		var page bytes.Buffer
		f := Finding{Severity: criteria.Note, File: text, Rule: text, Message: text, Snippet: text, Fix: text}
		source := []byte(f.Markdown(true))
		if err := renderer.Render(&page, source, reader.Parse(source)); err != nil {
			t.Fatal(err)
		}
		const want = "<p><strong></strong><code></code><code></code></p><pre><code></code></pre><p></p>"
		prose := html.UnescapeString(code.ReplaceAllString(page.String(), ""))
		if strings.Join(tags.FindAllString(page.String(), -1), "") != want || regexp.MustCompile(`[@#]\w`).MatchString(prose) ||
			!strings.Contains(strings.ReplaceAll(prose, "\u200b", ""), "Fix: "+Inert(text)) {
			t.Fatalf("rendered as %s", &page)
		}
	})
}

func TestClippyLintCanBeDismissed(t *testing.T) {
	found := Dismissals("a.rs", []string{"// review:ignore cargo/clippy::eq_op: true only for NaN"}, nil)
	if len(found) != 1 || found[0].Rule != "cargo/clippy::eq_op" || found[0].Reason != "true only for NaN" {
		t.Errorf("got %+v", found)
	}
}
