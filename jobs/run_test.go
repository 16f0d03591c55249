package jobs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"review/cache"
	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/jobs/answer"
	"review/jobs/provider"
	"review/jobs/provider/providertest"
)

func TestFindingsAreVerifiedAndReplayed(t *testing.T) {
	r := calcRig(t)
	r.script = func(request providertest.Request) providertest.Response {
		if request.Verifies() {
			return providertest.Response{Text: `{"verdicts":[{"finding":2,"holds":false,"reason":"Meant."},{"finding":1,"holds":true},{"finding":9,"holds":false}]}`}
		}
		return said(bug("n / 3"), bug("n * 4"), bug("not there"))
	}
	first := r.review()
	r.wantRequests(2)
	r.wantFindings(first.Findings, "calc.go:4 must-fix wrong-logic verified")
	r.wantFindings(first.Retracted, "calc.go:8 must-fix wrong-logic")
	second := r.review()
	r.wantRequests(0)
	if second.Usage.Replayed != 2 || len(second.Dropped) != 1 {
		t.Errorf("replay = %+v", second)
	}
	if second.Usage = first.Usage; !reflect.DeepEqual(first, second) {
		t.Errorf("the replay differs:\n%+v\n%+v", first, second)
	}

	r.options.Fresh, r.script = true, providertest.Clean
	r.review()
	r.options.Fresh = false
	r.wantFindings(r.review().Findings)
	r.wantRequests(0)
}

func TestAVerdictThatWasNotAskedForComesLater(t *testing.T) {
	r := calcRig(t)
	note := bug("n * 4")
	note.Severity = criteria.Note
	r.script, r.options.NoVerify = spotting(bug("n / 3"), note), true
	r.wantFindings(r.review().Findings, "calc.go:4 must-fix wrong-logic", "calc.go:8 note wrong-logic")
	r.wantRequests(1)
	r.options.NoVerify = false
	r.wantFindings(r.review().Findings, "calc.go:4 must-fix wrong-logic verified", "calc.go:8 note wrong-logic")
	if r.wantRequests(1); strings.Contains(r.sent[0].Prompt, "2. [") {
		t.Error("a note was verified")
	}
}

func TestAFindingWithNoVerdictStands(t *testing.T) {
	r := calcRig(t)
	r.script = providertest.Sequence(said(bug("n / 3")), providertest.Response{Text: "Hmm."})
	result := r.review()
	r.wantFindings(result.Findings, "calc.go:4 must-fix wrong-logic")
	if len(result.Failed) != 1 || result.Failed[0].Name != "verify" {
		t.Errorf("failed = %v", result.Failed)
	}
	r.script = providertest.Sequence(said(bug("n / 3"))) // a fixture: the same answer to everything
	for _, requests := range []int{1, 0} {
		if result = r.review(); len(result.Failed) > 0 {
			t.Errorf("failed = %v", result.Failed)
		}
		r.wantFindings(result.Findings, "calc.go:4 must-fix wrong-logic")
		r.wantRequests(requests)
	}
}

func TestUselessAnswersAreRetriedOnceAndNeverStored(t *testing.T) {
	r := calcRig(t)
	for _, useless := range []providertest.Response{{}, {Text: "Looks fine!"}, {Refused: true}, {Text: `{"findings":[]}`, CutOff: true}} {
		r.script = providertest.Sequence(useless)
		if failed := r.review().Failed; len(failed) != 1 || failed[0].Name != criteria.Defects {
			t.Errorf("%+v: failed = %v", useless, failed)
		}
		r.wantRequests(2)
	}
	r.script = providertest.Sequence(providertest.Response{}, said())
	if failed := r.review().Failed; len(failed) > 0 {
		t.Errorf("failed = %v", failed)
	}
}

func TestARefusedKeyStopsEverything(t *testing.T) {
	r := newRig(t, nil)
	r.Stage(manyFiles(5))
	r.script, r.options.Concurrency = providertest.Sequence(providertest.Response{Status: http.StatusUnauthorized, Text: "bad key"}), 1
	if failed := r.review().Failed; len(failed) != 1 || !strings.Contains(failed[0].Reason, "bad key") {
		t.Errorf("failed = %v", failed)
	}
	r.wantRequests(1)
}

func TestALongPromptIsSplitOrFails(t *testing.T) {
	r := calcRig(t)
	tooLong := providertest.Response{Status: http.StatusBadRequest, Text: "This model's maximum context length is 4096 tokens"}
	r.script = providertest.Sequence(tooLong)
	if result := r.review(); len(result.Failed) != 1 {
		t.Errorf("failed = %v", result.Failed)
	}
	r.script = func(request providertest.Request) providertest.Response {
		if strings.Count(request.Prompt, "## item") > 1 {
			return tooLong
		}
		return spotting(bug("n * 4"))(request)
	}
	r.wantFindings(r.review().Findings, "calc.go:8 must-fix wrong-logic verified")
}

func TestTheBudgetHoldsAndNamesWhatIsLeft(t *testing.T) {
	r := newRig(t, nil)
	files := manyFiles(300)
	files["a_test.go"], files["a.yml"] = "package a\n\nvar cases = `\n"+files["f000.sh"]+"`\n", files["f000.sh"]
	r.Stage(files)
	r.options.Budget = 30_000
	result := r.review()
	if spent := result.Usage.In + result.Usage.Out; spent > 30_000 || spent < 20_000 || !result.Truncated {
		t.Errorf("spent %d, truncated %v", spent, result.Truncated)
	}
	left := fmt.Sprint(result.Skipped)
	for name := range files {
		read := false
		for _, request := range r.sent {
			read = read || strings.Contains(request.Prompt, "## item "+name)
		}
		if read == strings.Contains(left, name) || name == "f000.sh" && !read || name[0] == 'a' && read {
			t.Errorf("%s: read %v, but what is left is %.200s", name, read, left)
		}
	}
}

func TestAnInterruptedReviewResumes(t *testing.T) {
	r := newRig(t, nil)
	r.Stage(manyFiles(5))
	ctx, interrupt := context.WithCancelCause(t.Context())
	r.options.Concurrency = 1
	r.script = func(request providertest.Request) providertest.Response {
		if request.Number == 3 {
			interrupt(errors.New("the time ran out"))
			return providertest.Response{Status: http.StatusServiceUnavailable}
		}
		return said()
	}
	if result := r.reviewUntil(ctx); !result.Truncated || len(result.Skipped) != 3 || result.Skipped[0].Reason != "left unread by defects: the time ran out" {
		t.Errorf("result = %+v", result)
	}
	if result := r.review(); result.Usage.Replayed != 2 || result.Truncated {
		t.Errorf("result = %+v", result)
	}
	r.wantRequests(3)
}

func TestReplayOnlyAsksNothing(t *testing.T) {
	r := calcRig(t)
	r.options.ReplayOnly = true
	if result := r.review(); !result.Truncated {
		t.Errorf("result = %+v", result)
	}
	r.wantRequests(0)
}

// No answer comes until every job has asked, and one job's first answer waits
// for another's verify request. Any deeper chain would hang.
func TestJobsAskAtOnceAndVerifyWithoutWaiting(t *testing.T) {
	r := newRig(t, gittest.Files{"calc.go": calcBefore})
	r.Commit("Add a third", gittest.Files{
		"calc.go":      calcBefore + "\n// Third rounds toward zero.\nfunc Third(n int) int { return n / 3 }\n",
		"calc_test.go": "package calc\n\nimport \"testing\"\n\nfunc TestThird(t *testing.T) { Third(3) }\n",
	})
	r.spec = gitsrc.Spec{Revision: "HEAD"}
	var asked sync.WaitGroup
	asked.Add(len(criteria.Jobs))
	verifying := make(chan struct{})
	r.script = func(request providertest.Request) providertest.Response {
		if request.Verifies() {
			close(verifying)
		} else {
			asked.Done()
			asked.Wait()
		}
		if strings.Contains(request.System, "noun-for-type") {
			<-verifying
		}
		return spotting(bug("n / 3"))(request)
	}
	r.wantFindings(r.review().Findings, "calc.go:12 must-fix wrong-logic verified")
	r.wantRequests(len(criteria.Jobs) + 1)
}

// ledgerFile has three functions, of which the second calls the first.
func ledgerFile(n int) string {
	return strings.ReplaceAll(`
// parseAmountN reads a price such as "12.50" as cents.
func parseAmountN(text string) (int, error) {
	whole, cents, _ := strings.Cut(strings.TrimSpace(text), ".")
	units, err := strconv.Atoi(whole + cents)
	if err != nil {
		return 0, fmt.Errorf("amount %q: %w", text, err)
	}
	return units + N, nil
}

// sumAmountsN adds up the prices, and stops at the first bad one.
func sumAmountsN(lines []string) (int, error) {
	total := N
	for _, line := range lines {
		amount, err := parseAmountN(line)
		if err != nil {
			return 0, err
		}
		total += amount
	}
	return total, nil
}

// formatAmountN writes cents with two decimals.
func formatAmountN(cents int) string {
	if cents < 0 {
		return "-" + formatAmountN(-cents)
	}
	return fmt.Sprintf("%d.%02d", cents/100, cents%100)
}
`, "N", fmt.Sprint(n))
}

func TestTheFixLoopCostsWhatItChanges(t *testing.T) {
	version := func(padding string, added bool) gittest.Files {
		files := gittest.Files{}
		for n := range 10 {
			text := fmt.Sprintf("%spackage ledger\n\nfunc currency%d() string {\n\treturn \"EUR\"\n}\n", padding, n)
			if added {
				text += ledgerFile(n)
			}
			files[fmt.Sprintf("ledger%d.go", n)] = text
		}
		return files
	}
	r := newRig(t, version("", false))
	r.Commit("Add up amounts", version("", true))
	r.spec, r.script = gitsrc.Spec{Revision: "HEAD"}, spotting(bug("units + 3"), bug("total := 7"))
	r.wantFindings(r.review().Findings, "ledger3.go:14 must-fix wrong-logic verified", "ledger7.go:19 must-fix wrong-logic")
	first := r.sentBytes()

	const padding = "// Copyright the authors.\n\n"
	r.Git("reset", "-q", "--hard", "HEAD~")
	r.Commit("Add notices", version(padding, false))
	files := version(padding, true)
	r.Commit("Add up amounts", files)
	r.wantFindings(r.review().Findings, "ledger3.go:16 must-fix wrong-logic verified", "ledger7.go:21 must-fix wrong-logic")
	if r.wantRequests(1); !strings.Contains(r.sent[0].System, "two-changes") {
		t.Error("a job other than hygiene asked again after a rebase")
	}

	r.Stage(gittest.Files{"ledger3.go": strings.Replace(files["ledger3.go"], "units + 3", "units", 1)})
	r.Git("commit", "-q", "--amend", "--no-edit")
	r.wantFindings(r.review().Findings, "ledger7.go:21 must-fix wrong-logic")
	t.Logf("a fix costs %d bytes of the first run's %d", r.sentBytes(), first)
	if r.sentBytes()*100 > first*15 {
		t.Error("that is over 15%")
	}
}

func TestAFixInAnItemThatAFindingNamesReopensIt(t *testing.T) {
	r := calcRig(t)
	mismatch := bug("n / 3")
	mismatch.Message = "It no longer undoes Twice."
	r.script = spotting(mismatch)
	r.review()
	r.Stage(gittest.Files{"calc.go": strings.Replace(calcAfter, "n * 4", "n * 3", 1)})
	r.script = providertest.Clean
	r.wantFindings(r.review().Findings)
}

func TestACacheFolderReplaysInAnotherClone(t *testing.T) {
	r, dir, moved := calcRig(t), t.TempDir(), t.TempDir()
	r.options.Store, r.script = cache.Open(dir).Answers, spotting(bug("n / 3"))
	r.review()
	if err := os.CopyFS(moved, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	r.Repo, r.options.Store = gittest.New(t), cache.Open(moved).Answers
	r.Commit("Begin elsewhere", gittest.Files{"calc.go": calcBefore, "notes.txt": "More."})
	r.Stage(gittest.Files{"calc.go": calcAfter})
	r.wantFindings(r.review().Findings, "calc.go:4 must-fix wrong-logic verified")
	r.wantRequests(0)
}

func TestOwnRulesAndTemplatesReopenOnlyTheirItems(t *testing.T) {
	r := calcRig(t)
	r.Stage(gittest.Files{"run.sh": "echo hello\n", "guide.md": "Simply run it.\n"})
	r.review()
	r.options.Enabled = func(id string) bool { return id == "no-simply" || id == "race" }
	r.options.Criteria = must(criteria.Load([]criteria.File{{Path: "ours.md", Text: "## no-simply\npaths: *.md\nNever write simply."}}))
	r.script = spotting(answer.Finding{Rule: "no-simply", Severity: criteria.MustFix, Quote: "Simply run", Message: "It does."})
	result := r.review()
	r.wantFindings(result.Findings, "guide.md:1 consider no-simply verified")
	if result.Usage.Replayed != 3 {
		t.Errorf("replayed %d items", result.Usage.Replayed)
	}

	dir := t.TempDir()
	for text, valid := range map[string]bool{"Be brief.": false, "Be brief.\r\n{{criteria}}": true} {
		if err := os.WriteFile(filepath.Join(dir, "find.md"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if templates, err := LoadTemplates(dir); (err == nil) != valid {
			t.Errorf("%q: %v", text, err)
		} else if valid {
			r.options.Templates = templates
		}
	}
	if r.review().Usage.Replayed != 0 || !strings.HasPrefix(r.sent[0].System, "Be brief.\nRead every changed line") {
		t.Errorf("sent %s", r.sent[0].System)
	}
}

func TestMessages(t *testing.T) {
	r := newRig(t, gittest.Files{"calc.go": calcBefore}, criteria.Hygiene)
	r.Commit("Add tests for halving", gittest.Files{"calc.go": calcAfter})
	r.Commit("fixup! Add tests for halving", gittest.Files{"calc.go": calcBefore + "\n"})
	r.spec = gitsrc.Spec{Revision: "HEAD~2..HEAD"}
	r.script = spotting(answer.Finding{Rule: "message-claims-more", File: "calc.go", Line: 3, Quote: "Add tests", Message: "There are none."})
	result := r.review()
	r.wantFindings(result.Findings, "must-fix message-claims-more verified")
	if result.Findings[0].Snippet != "Add tests for halving" || strings.Contains(r.sent[0].Prompt, "fixup!") {
		t.Errorf("found %+v from %s", result.Findings, r.sent[0].Prompt)
	}
	change := r.change()
	for _, part := range change.Parts {
		part.Message.Doubtful = true
	}
	r.wantFindings(Run(t.Context(), change, r.options).Findings, "consider message-claims-more verified")
}

func TestAnAgentsAnswerOutlivesAnEditElsewhere(t *testing.T) {
	r := calcRig(t)
	r.answerAsAgent(bugAt(4, "n / 3"), bugAt(8, "n * 4"))
	r.Stage(gittest.Files{"calc.go": "// Package calc counts.\n" + strings.Replace(calcAfter, "n * 4", "n + n", 1)})
	result := r.review()
	r.wantFindings(result.Findings, "calc.go:5 must-fix wrong-logic")
	r.wantFindings(result.Dropped)
	if len(result.Asks) != 1 || !strings.Contains(result.Asks[0].Prompt, "n + n") || strings.Contains(result.Asks[0].Prompt, "n / 3") {
		t.Errorf("asks = %v", result.Asks)
	}
}

func TestAFindingOnAnEditedItemMovesToNoOther(t *testing.T) {
	r := calcRig(t)
	r.answerAsAgent(bugAt(8, "return n"))
	r.Stage(gittest.Files{"calc.go": strings.Replace(calcAfter, "n * 4", "n + n", 1)})
	r.wantFindings(r.review().Findings)
}

func bugAt(line int, quote string) answer.Finding {
	finding := bug(quote)
	finding.Line = line
	return finding
}

func (r *rig) answerAsAgent(findings ...answer.Finding) {
	r.t.Helper()
	r.options.NoVerify, r.options.Provider = true, must(provider.New(provider.Config{Name: provider.Agent, Store: r.options.Store, Getenv: r.server.Getenv}))
	if err := provider.Answer(r.options.Store, r.review().Asks[0].ID, said(findings...).Text); err != nil {
		r.t.Fatal(err)
	}
}
