package jobs

import (
	"fmt"
	"strings"
	"testing"

	"review/criteria"
	"review/gitsrc/gittest"
	"review/jobs/provider/providertest"
)

func calls(namesAndInputs ...string) (response providertest.Response) {
	for i := 0; i < len(namesAndInputs); i += 2 {
		response.Calls = append(response.Calls, providertest.Call{Name: namesAndInputs[i], Input: namesAndInputs[i+1]})
	}
	return response
}

func TestDeepAnswersReplayWhileWhatTheyReadIsUnchanged(t *testing.T) {
	r := newRig(t, gittest.Files{"calc.go": calcBefore, "docs/spec.txt": "Half divides by two.\n"}, criteria.Defects)
	r.Stage(gittest.Files{"calc.go": calcAfter})
	r.options.Deep = true
	r.script = func(request providertest.Request) providertest.Response {
		if len(request.Tools) > 0 && len(request.Results) == 0 {
			return calls("search", `{"text":"divides by","glob":""}`, "find_files", `{"glob":"*.txt"}`, "read_diff", `{"path":"calc.go"}`)
		}
		return spotting(bug("n / 3"))(request)
	}
	r.wantFindings(r.review().Findings, "calc.go:4 must-fix wrong-logic verified")
	r.wantRequests(3)
	for i, want := range []string{"1|Half divides by two.", "|docs/spec.txt", "4+\treturn n / 3"} {
		if !strings.Contains(r.sent[1].Results[i], want) || !strings.Contains(r.sent[2].Prompt, want) {
			t.Errorf("the finder or the verifier did not see %q", want)
		}
	}
	r.Stage(gittest.Files{"docs/spec.txt": "Title\n\nHalf divides by two.\n"})
	r.wantFindings(r.review().Findings, "calc.go:4 must-fix wrong-logic verified")
	r.wantRequests(0)
	r.Stage(gittest.Files{"docs/spec.txt": "Half divides by three.\n"})
	r.review()
	r.wantRequests(3)
}

func TestToolsSeeOnlyTheReviewedTree(t *testing.T) {
	r := newRig(t, gittest.Files{"calc.go": calcBefore, ".env": "PIN=kept-private\n", "private/a.txt": "kept-private\n", "ci.txt": "use " + token + "\n"}, criteria.Defects)
	r.Stage(gittest.Files{"calc.go": calcAfter})
	r.Write(gittest.Files{"untracked.txt": "kept-private\n"})
	r.options.Deep, r.options.Exclude = true, []string{"private"}
	read := func(path string) []string {
		return []string{"read_file", fmt.Sprintf(`{"path":%q,"first":1,"last":0}`, path)}
	}
	var all []string
	for _, path := range []string{".env", "private/a.txt", "untracked.txt", r.Dir + "/untracked.txt", "x/../untracked.txt", "ci.txt"} {
		all = append(all, read(path)...)
	}
	r.script = providertest.Sequence(calls(all...), calls("search", `{"text":"kept"}`, "run", `{}`, "read_file", `{"path":7}`), said())
	if failed := r.review().Failed; len(failed) > 0 {
		t.Fatal(failed)
	}
	if got := strings.Join(r.sent[2].Results, "\n"); strings.Contains(got, "kept-private") || strings.Contains(got, token) || !strings.Contains(got, "use [redacted]") {
		t.Errorf("results:\n%s", got)
	}
}

func TestExploringIsBounded(t *testing.T) {
	r := newRig(t, gittest.Files{"calc.go": calcBefore, "big.txt": strings.Repeat(strings.Repeat("word ", 20)+"\n", 900)}, criteria.Defects)
	r.Stage(gittest.Files{"calc.go": calcAfter})
	r.options.Deep = true
	r.script = providertest.Sequence(calls("read_file", `{"path":"big.txt"}`, "read_file", `{"path":"big.txt","first":300}`))
	if failed := r.review().Failed; len(failed) != 1 || len(r.sent) > maxRounds+2 {
		t.Errorf("%d requests, failed = %v", len(r.sent), failed)
	}
	last := r.sent[len(r.sent)-1]
	if size := len(strings.Join(last.Results, "")); size > keptResultBytes+1000 || last.Results[0] != compacted {
		t.Errorf("the last request carries %d bytes of results", size)
	}
}

func TestALostQuoteGetsOneMoreAsk(t *testing.T) {
	r := calcRig(t)
	r.options.Deep, r.options.NoVerify = true, true
	r.script = providertest.Sequence(said(bug("a caller's line"), bug("another")), providertest.Response{Text: `{"quotes":[{"finding":1,"file":"calc.go","line":0,"quote":"n * 4"}]}`})
	result := r.review()
	r.wantFindings(result.Findings, "calc.go:8 must-fix wrong-logic")
	r.wantFindings(result.Dropped, "must-fix wrong-logic")
	r.wantRequests(2)
}

func TestAFailedAskToPlaceIsAFailureAndIsNotStored(t *testing.T) {
	for name, failure := range map[string]providertest.Response{"refused": {Status: 400}, "unreadable": {Text: "Sorry."}} {
		t.Run(name, func(t *testing.T) {
			r := calcRig(t)
			r.options.Deep, r.options.NoVerify = true, true
			r.script = providertest.Sequence(said(bug("a caller's line")), failure)
			if failed := r.review().Failed; len(failed) != 1 {
				t.Errorf("failed = %v", failed)
			}
			r.script = spotting(bug("n * 4"))
			r.wantFindings(r.review().Findings, "calc.go:8 must-fix wrong-logic")
		})
	}
}

func TestALargeChangeIsPlanned(t *testing.T) {
	r := newRig(t, nil, criteria.Defects)
	r.Stage(manyFiles(plannedPackets))
	r.options.Deep = true
	r.script = providertest.Sequence(providertest.Response{Text: `{"risks":[{"file":"f001.sh","check":"Compare the steps."}]}`}, said())
	r.review()
	r.wantRequests(1 + plannedPackets)
	for _, request := range r.sent[1:] {
		if strings.Contains(request.Prompt, "Compare the steps.") != strings.Contains(request.Prompt, "## item f001.sh") {
			t.Errorf("the plan went to the wrong packet: %.400s", request.Prompt)
		}
	}
	r.review()
	r.wantRequests(0)
}
