package answer

import (
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"review/textdiff"
)

const (
	entry = `{"rule": "cannot-fail", "severity": "must-fix", "file": "a.go", "line": 12, "quote": "x := 1", "message": "m", "fix": "f"}`
	whole = `{"findings": [` + entry + `]}`
	decoy = `{"findings": [{"rule": "decoy", "message": "no"}]}`
	empty = `{"findings": []}`
)

var wanted = Finding{"cannot-fail", "must-fix", "a.go", 12, "x := 1", "m", "f"}

var forms = map[string]string{
	"plain":                     whole,
	"fence":                     "```json\n" + whole + "\n```",
	"prose":                     "Here's what I found in func f() { return }:\n" + whole + "\nHope that helps [1].",
	"CRLF and a BOM":            "\ufeff" + strings.ReplaceAll(whole, ", ", ",\r\n"),
	"typographic quotes":        `{“findings”: [{“rule”: “cannot-fail”, “severity”: “must-fix”, “file”: “a.go”, “line”: 12, “quote”: “x := 1”, “message”: “m”, “fix”: “f”}]}`,
	"closing quotes only":       strings.ReplaceAll(whole, `"`, "”"),
	"single quotes":             strings.ReplaceAll(whole, `"`, "'"),
	"trailing commas":           `{"findings": [` + strings.TrimSuffix(entry, "}") + ",},\n],}",
	"comment and bare key":      "{findings: [ // one\n" + entry + "]}",
	"think block":               "<think>" + decoy + "</think>" + whole,
	"think block after":         whole + "\n<think>" + decoy + "</think>",
	"closing tag only":          "maybe " + decoy + "\n</think>\n" + whole,
	"broken JSON in reasoning":  `I'd write {"findings": [{"rule": "x` + "\n</think>\n" + whole,
	"prose that names a tag":    "The code strips <think> tags.\n" + whole,
	"empty form echoed after":   whole + " Otherwise I would say " + empty,
	"empty form echoed before":  "Not " + empty + " but " + whole,
	"draft and then the answer": decoy + " No, rather: " + whole,
	"bare list":                 "[" + entry + "]",
	"bare entry":                entry,
	"drifting case and types":   `{"Findings": [{"Rule": "Cannot-Fail", "severity": "MUST_FIX", "file": " a.go", "line": "12-14", "quote": "x := 1", "message": "m", "fix": "f", "more": {}}]}`,
}

func TestFindingsAreReadInAnyForm(t *testing.T) {
	for name, text := range forms {
		got, err := ReadFindings(text)
		if err != nil || !reflect.DeepEqual(got, Findings{List: []Finding{wanted}}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestTextInsideStringsIsUnchanged(t *testing.T) {
	for written, want := range map[string]string{
		`"say “a”, “b”: [1,], {x,}"`: `say “a”, “b”: [1,], {x,}`,
		`“say “a”, then “b””`:        `say “a”, then “b”`,
		`“f("a", "b")”`:              `f("a", "b")`,
		`"</think> and <think>"`:     `</think> and <think>`,
		"\"```go\n\tx // y\n```\"":   "```go\n\tx // y\n```",
		`"match \d+ in C:\users"`:    `match \d+ in C:\users`,
		`"print("x") twice"`:         `print("x") twice`,
		`"{\"findings\": []}"`:       empty,
	} {
		got, err := ReadFindings(`So: {"findings": [{"rule": "r", "quote": ` + written + `, "message": "m",}]}`)
		if err != nil || got.List[0].Quote != want {
			t.Errorf("%s: got %+v, %v", written, got, err)
		}
	}
}

func TestOnlyAWrittenEmptyListIsClean(t *testing.T) {
	for _, text := range []string{empty, "[]", "```json\n[ ]\n```", "<think>" + decoy + "</think>" + empty, decoy + "</think>" + empty} {
		if got, err := ReadFindings(text); err != nil || len(got.List) != 0 {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	unreadable := []string{
		"", "Looks good to me!", "I can't help with that.", "{}", `{"error": "overloaded"}`, "x := []int{}",
		`{"findings": "none"}`, `{"findings": ["a bug"]}`, `{"findings": [{}]}`, `{"verdicts": []}`,
		"<think>" + empty, "<think>" + empty + "</think>", empty + "</think>", empty + ` or {"findings": [{"rule": "a`,
		strings.Repeat(`{"a" </think>`, 20_000), "[" + strings.Repeat(entry+",", maxFindings) + entry + "]",
		"<think>a.go:1: note: [r] draft</think>", "[" + entry + `, {"rule": "cut`,
	}
	for length := range len(whole) {
		unreadable = append(unreadable, whole[:length])
	}
	for _, text := range append(unreadable, `{"findings": null, "error": "overloaded"}`) {
		if got, err := ReadFindings(text); !errors.Is(err, ErrUnreadable) {
			t.Errorf("%.200q: got %+v, %v", text, got, err)
		}
	}
}

func TestPlainLinesAreRecovered(t *testing.T) {
	got, err := ReadFindings("Found two:\n- `my dir/a.go:3`: warning: [vague-name] rename {it}\r\nb.go:7:2: must-fix: [Cannot-Fail] asserts nothing\n")
	want := Findings{Recovered: true, List: []Finding{
		{Rule: "vague-name", Severity: "consider", File: "my dir/a.go", Line: 3, Message: "rename {it}"},
		{Rule: "cannot-fail", Severity: "must-fix", File: "b.go", Line: 7, Message: "asserts nothing"},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestVerdictThatDecidesNothingRetractsNothing(t *testing.T) {
	got, err := ReadVerdicts(`{'verdicts': [{'finding': '1', 'holds': False, 'reason': 'guarded'}, {'finding': 2}, {'finding': 3, 'holds': 'yes'}, {'finding': 4, 'holds': None}]}`)
	if want := []Verdict{{1, false, "guarded"}, {3, true, ""}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, text := range []string{empty, `{"verdicts": [{"finding": 1}]}`} {
		if _, err := ReadVerdicts(text); !errors.Is(err, ErrUnreadable) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAnyQuoteSurvivesAnyWrapping(t *testing.T) {
	pieces := rapid.SampledFrom([]string{`"`, "“", "”", "'", `\`, ",", "]", "}", "{", ":", "\n", " ", "//", "```", "<think>", "</think>", empty, "é"})
	rapid.Check(t, func(t *rapid.T) {
		finding := wanted
		finding.Quote = strings.Join(rapid.SliceOf(pieces).Draw(t, "quote"), "")
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(map[string][]Finding{"findings": {finding}}); err != nil {
			t.Fatal(err)
		}
		before := rapid.SampledFrom([]string{"", "```json\n", "<think>" + decoy + "</think>", decoy + "</think>"}).Draw(t, "before")
		got, err := ReadFindings(before + encoded.String())
		if err != nil || !slices.Equal(got.List, []Finding{finding}) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, text := range forms {
		f.Add(text)
	}
	saysNone := regexp.MustCompile(`(?is)\[.*\]|null|none`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ReadFindings(text)
		if err == nil && len(got.List) == 0 && !saysNone.MatchString(textdiff.Decode([]byte(text))) {
			t.Errorf("%q was read as clean", text)
		}
		if _, verdictErr := ReadVerdicts(text); verdictErr != nil && !errors.Is(verdictErr, ErrUnreadable) {
			t.Error(verdictErr)
		}
	})
}
