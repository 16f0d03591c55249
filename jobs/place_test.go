package jobs

import (
	"fmt"
	"strings"
	"testing"

	"review/criteria"
	"review/gitsrc/gittest"
	"review/jobs/answer"
	"review/jobs/evidence"
	"review/jobs/provider/providertest"
	"review/report"
)

func TestPlacing(t *testing.T) {
	const before = "package a\n\nfunc Load() error {\n\tif err := open(); err != nil {\n\t\treturn err\n\t}\n\tguard()\n\treturn nil\n}\n"
	const after = "package a\n\nfunc Load() error {\n\tif err := open(); err != nil {\n\t\treturn err\n\t}\n\tif err := step(1,\n\t\t2); err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n"
	r := newRig(t, gittest.Files{"pkg/a.go": before, "pkg/b.go": "package a\n\nfunc step(x, y int) error { panic(x) }\n"}, criteria.Defects)
	r.Stage(gittest.Files{"pkg/a.go": after})
	r.options.Store, r.options.NoVerify = nil, true
	for _, test := range []struct {
		rule, file string
		line       int
		quote      string
		want       string
	}{
		{"race", "pkg/a.go", 99, "step(1,", "pkg/a.go:7 must-fix"},
		{"RACE", "a.go", 0, "step(1, 2)", "pkg/a.go:7-8 must-fix"},
		{"race", "b/pkg/a.go", 0, "7+\tif err := step(1,\n8+\t\t2); err != nil {", "pkg/a.go:7-8 must-fix"},
		{"race", "", 0, "if err := step(1,\n...\nreturn nil", "pkg/a.go:7-11 must-fix"},
		{"race", "", 0, "step(1,\n...\nreturn err", "pkg/a.go:7-9 must-fix"},
		{"race", "", 0, "return err\n}\nguard()", "pkg/a.go:5-6 must-fix"},
		{"race", "pkg/a.go", 4, "return err", "pkg/a.go:5 must-fix"},
		{"race", "pkg/a.go", 0, "return err", "pkg/a.go:9 must-fix"},
		{"race", "pkg/a.go", 0, "`guard()`", "pkg/a.go:7 must-fix"},
		{"wasteful", "pkg/a.go", 0, "step(1,", "pkg/a.go:7 consider"},
		{"race", "pkg/a.go", 7, "```go\nif err := step(1, // here\n```", "pkg/a.go:7 must-fix"},
		{"race", "pkg/a.go", 10, "if invented {\n}", unknownQuote},
		{"race", "pkg/b.go", 3, "panic(x)", unknownQuote},
		{"race", "pkg/a.go", 7, " ", unknownQuote},
		{"race", "other.go", 7, "step(1,", unknownFile},
		{"stale", "pkg/a.go", 7, "step(1,", unknownRule},
	} {
		r.script = providertest.Sequence(said(answer.Finding{Rule: test.rule, Severity: criteria.MustFix, File: test.file, Line: test.line, Quote: test.quote, Message: "Wrong."}))
		result, got := r.review(), ""
		for _, f := range result.Findings {
			got += strings.TrimSuffix(fmt.Sprint(f.Place(), -f.EndLine), "0") + " " + string(f.Severity)
		}
		for _, f := range result.Dropped {
			got += f.Reason
		}
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}

	notice := ""
	r.options.Notice = func(text string) { notice += text }
	r.script = providertest.Sequence(providertest.Response{Text: "pkg/a.go:9: consider: [race] Wrong.\npkg/a.go:90: consider: [race] Invented."})
	if r.wantFindings(r.review().Findings, "pkg/a.go:9 consider race"); !strings.Contains(notice, "recovered") {
		t.Errorf("notice = %q", notice)
	}
}

func FuzzQuoted(f *testing.F) {
	f.Add("a := 1\nreturn a", "2+return a")
	f.Fuzz(func(t *testing.T, text, quote string) {
		lines := evidence.List("", []string{text}).Lines
		for _, at := range quoted(lines, quote) {
			if squeeze(lines[at.First].Text) == "" {
				t.Errorf("placed on the blank line %d", at)
			}
			if end := at.endLine(lines); at.Last < at.First || end != 0 && end <= lines[at.First].Number {
				t.Errorf("%d ends at line %d", at, end)
			}
		}
	})
}

func TestTheVerifierReadsTheGuidanceThatTheFinderDid(t *testing.T) {
	r := calcRig(t)
	r.options.Criteria = must(criteria.Load([]criteria.File{{Path: "money.md", Text: "paths: calc.go\n\nAmounts are always halved exactly.\n"}}))
	r.script = spotting(bug("n / 3"))
	r.review()
	r.wantRequests(2)
	if system := r.sent[1].System; !strings.Contains(system, "halved exactly") || strings.Contains(system, "Python: ") || strings.Contains(system, "Read every changed line") {
		t.Error(system)
	}
}

func TestAFaultIsNotReportedAgainWhereItsCodeIsCalled(t *testing.T) {
	const cause = "The loop never removes the first waiter, so draining any queue spins forever."
	padding := strings.Repeat("\tstep(\"and on and on and on and on and on and on\")\n", 220)
	r := newRig(t, nil, criteria.Defects)
	r.Stage(gittest.Files{
		"a.go": "package a\n\nfunc Stop() {\n\tdrainQueue()\n\tflush(nil)\n" + padding + "}\n",
		"b.go": "package a\n\nfunc drainQueue() {\n" + padding + "\tfor waiting() {\n\t}\n}\n",
	})
	atCall, atRoot, other := bug("\tdrainQueue()"), bug("for waiting()"), bug("flush(nil)")
	atCall.Message, atRoot.Message, other.Message = "Stop now hangs. "+cause, cause, "Here too: "+cause
	r.script = spotting(atCall, atRoot, other)
	result := r.review()
	r.wantFindings(result.Findings, "a.go:5 must-fix wrong-logic", "b.go:224 must-fix wrong-logic verified")
	if len(result.Dropped) != 1 || result.Dropped[0].Reason != "it has the same cause as wrong-logic at b.go:224" {
		t.Errorf("dropped = %+v", result.Dropped)
	}
}

func TestFindingsThatWouldMendOneCalleeAreReportedOnce(t *testing.T) {
	const cause = "isEmptyList does not follow aliases, so a named list counts as full and gets wrapped."
	for fix, want := range map[string][]string{
		"Make isEmptyList follow aliases.":        {"a.go:8 must-fix wrong-logic"},
		"Call isEmptyList on the resolved alias.": {"a.go:8 must-fix wrong-logic", "a.go:4 consider wrong-logic verified"},
	} {
		t.Run(fix, func(t *testing.T) {
			r := newRig(t, gittest.Files{"list.go": "package a\n\nfunc isEmptyList(n int) bool { return n == 0 }\n"}, criteria.Defects)
			r.Stage(gittest.Files{"a.go": "package a\n\nfunc Read() {\n\tisEmptyList(1)\n}\n\nfunc Write() {\n\tisEmptyList(2)\n}\n"})
			first, second := bug("isEmptyList(1)"), bug("isEmptyList(2)")
			first.Message, first.Fix, first.Severity, second.Message, second.Fix = cause, fix, "consider", cause, fix
			r.script = spotting(first, second)
			r.wantFindings(r.review().Findings, want...)
		})
	}
}

func TestOneCauseIsReportedOnce(t *testing.T) {
	finding := func(job, rule string, severity criteria.Severity, line int, message string) report.Finding {
		return report.Finding{Job: job, Rule: rule, Severity: severity, File: "a.go", Line: line, Symbol: "Load", Message: message}
	}
	const unguarded = "Concurrent callers write the shared entries without holding any lock."
	fixed := func(f report.Finding, fix string) report.Finding {
		f.Fix = fix
		return f
	}
	vet := finding(criteria.Static, "go-vet/nilness", criteria.MustFix, 5, "nil dereference")
	printf := finding(criteria.Static, "go-vet/printf", criteria.MustFix, 5, "fmt.Sprintf format %s has arg ids[0] of wrong type int")
	for _, test := range []struct {
		a, b report.Finding
		want string
	}{
		{finding("defects", "nil-or-bounds", criteria.MustFix, 5, "Nil."), vet, "go-vet/nilness"},
		{finding("defects", "nil-or-bounds", criteria.MustFix, 6, "Nil."), vet, "go-vet/nilness nil-or-bounds"},
		{finding("defects", "nil-or-bounds", criteria.MustFix, 5, "This panics when the slice is empty."), printf, "go-vet/printf nil-or-bounds"},
		{finding("defects", "wrong-logic", criteria.MustFix, 5, "The table is named users, not t."), printf, "go-vet/printf wrong-logic"},
		{finding("defects", "wrong-logic", criteria.MustFix, 5, "An int is given to %s."), printf, "go-vet/printf"},
		{finding("defects", "wrong-logic", criteria.MustFix, 5, "The id is formatted badly."), printf, "go-vet/printf"},
		{
			report.Finding{Job: "defects", Rule: "race", Severity: criteria.MustFix, File: "a.go", Line: 2, Symbol: "Store.loadAll", Message: unguarded},
			fixed(finding("defects", "race", criteria.MustFix, 40, "After loadAll: "+unguarded), "Copy the result of loadAll."),
			"race race",
		},
		{finding("defects", "injection", criteria.MustFix, 5, "Raw SQL."), vet, "go-vet/nilness injection"},
		{finding("defects", "wasteful", criteria.Consider, 1, "Unused."), finding(criteria.Static, "ruff/F401", criteria.Consider, 1, ""), "ruff/F401"},
		{finding("claims", "stale", criteria.MustFix, 2, "Old name."), finding("defects", "wrong-logic", criteria.Consider, 2, "Misnamed."), "stale"},
		{finding(criteria.Static, "assertion-always-true", criteria.MustFix, 5, ""), finding(criteria.Static, "staticcheck/SA4000", criteria.MustFix, 5, ""), "assertion-always-true"},
		{finding(criteria.Static, "new-symbol-unreferenced", criteria.Consider, 5, ""), finding(criteria.Static, "staticcheck/U1000", criteria.Consider, 5, ""), "new-symbol-unreferenced"},
		{finding("tests", "cannot-fail", criteria.MustFix, 9, "No check."), finding(criteria.Static, "test-no-assertion", criteria.Consider, 3, ""), "cannot-fail"},
		{finding("claims", "unsupported-claim", criteria.Consider, 2, unguarded), finding("defects", "race", criteria.Consider, 7, "Bug: "+unguarded), "race"},
		{
			finding("defects", "race", criteria.MustFix, 2, unguarded),
			report.Finding{Job: "defects", Rule: "wrong-logic", Severity: criteria.Consider, File: "a.go", Line: 40, Symbol: "Serve", Message: "Through Load: " + unguarded},
			"race",
		},
		{finding("defects", "race", criteria.MustFix, 2, unguarded), finding("defects", "race", criteria.MustFix, 7, unguarded), "race race"},
		{finding("claims", "unsupported-claim", criteria.Consider, 2, "Concurrent callers write shared state."), finding("defects", "race", criteria.MustFix, 3, unguarded), "race"},
		{finding("claims", "unsupported-claim", criteria.Consider, 2, "Not fast."), finding("defects", "race", criteria.MustFix, 3, unguarded), "race unsupported-claim"},
		{
			fixed(finding("tests", "cannot-fail", criteria.MustFix, 5, "It checks its own string."), "Fetch the remote image and compare its digest."),
			fixed(finding("defects", "wrong-logic", criteria.Consider, 5, "The registry is never asked."), "Keep the reference, fetch the remote image and compare the digest."),
			"cannot-fail",
		},
		{
			report.Finding{Job: "defects", Rule: "race", Severity: criteria.MustFix, File: "a.go", Line: 2, Symbol: "Store.loadAll", Message: unguarded},
			fixed(finding("defects", "race", criteria.MustFix, 40, "Through loadAll: "+unguarded), "Take the lock in loadAll."),
			"race",
		},
	} {
		result := report.Result{Findings: []report.Finding{test.a, test.b}}
		ReportOnce(&result)
		var rules []string
		for _, f := range result.Findings {
			rules = append(rules, f.Rule)
		}
		if strings.Join(rules, " ") != test.want || len(rules)+len(result.Dropped) != 2 {
			t.Errorf("%s and %s: kept %v, dropped %v", test.a.Rule, test.b.Rule, rules, result.Dropped)
		}
	}
}
