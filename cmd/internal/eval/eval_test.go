package eval

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/outline"
	"review/jobs/provider/providertest"
	"review/report"
)

type silent struct{}

func (silent) Progress(string, string)    {}
func (silent) Done(string, time.Duration) {}
func (silent) Notice(string)              {}

func isolate(t *testing.T) *criteria.Set {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData", "REVIEW_CACHE_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	rules, err := criteria.Load()
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestOurCasesAreWithinTheirJobsEvidence(t *testing.T) {
	if !outline.CanParse("a.py") {
		t.Skip("this build parses only Go")
	}
	rules := isolate(t)
	cases, err := Load(filepath.Join("..", "..", "..", "testdata", "eval"), rules)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules.Rules {
		for _, kind := range []string{"-breach-", "-clean-"} {
			if !slices.ContainsFunc(cases, func(c *Case) bool { return strings.HasPrefix(c.Name, rule.ID+kind) }) {
				t.Errorf("no case is named %s%s*", rule.ID, kind)
			}
		}
	}
	for _, c := range cases {
		dir := t.TempDir()
		if err := gitsrc.Scratch(t.Context(), dir, c.drafts); err != nil {
			t.Fatal(err)
		}
		shown, err := pipeline.Review(t.Context(), pipeline.Request{Dir: dir, Change: gitsrc.Spec{Revision: c.revision}, Flags: settings.Flags{Only: c.Jobs}, Show: true})
		if err != nil || len(shown.Packets) == 0 {
			t.Errorf("%s gives its job nothing to judge: %v", c.Name, err)
			continue
		}
		for _, label := range c.Labels {
			if label.File != "" && !slices.ContainsFunc(shown.Packets, func(packet report.Ask) bool { return holds(packet.Prompt, label) }) {
				t.Errorf("%s: %s:%d is in no item", c.Name, label.File, label.First)
			}
		}
	}
}

func holds(prompt string, label Label) bool {
	for _, item := range strings.Split(prompt, "## item "+label.File)[1:] {
		item, _, _ = strings.Cut(item, "\n## ")
		for line := label.First; line <= label.Last; line++ {
			if strings.Contains(item, fmt.Sprintf("\n%d+", line)) || strings.Contains(item, fmt.Sprintf("\n%d|", line)) {
				return true
			}
		}
	}
	return false
}

func TestMistakesInACaseAreNamed(t *testing.T) {
	rules := isolate(t)
	const files = "-- head/a.sh --\necho a\necho b\n"
	for text, want := range map[string]string{
		files:                                   "no want: or clean:",
		"clean: typo\n" + files:                 `no job has the rule "typo"`,
		"want: race | a.sh | echo\n" + files:    "2 lines of head/a.sh",
		"want: race\n" + files:                  "0 lines",
		"clean: race\n-- head/../a.sh --\necho": "is not message, history",
		"clean: race\n":                         "changes nothing",
	} {
		if _, err := parseArchive("a", []byte(text), rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestEachLabelGetsOneFinding(t *testing.T) {
	// The first finding fits both labels, and must leave the second its only one.
	holders := assign(3, []pair{{0, 0}, {0, 1}, {1, 0}, {2, 0}})
	if len(holders) != 2 || holders[0] != 1 || holders[1] != 0 {
		t.Errorf("holders = %v", holders)
	}
}

func TestPullRequestsAreScoredByLocationAndByAJudge(t *testing.T) {
	isolate(t)
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"run.sh": "#!/bin/sh\n"})
	repo.Commit("Go on", gittest.Files{"run.sh": "#!/bin/sh\none\n\n\ntwo\n\n\nthree\n\n\nfour\n\n\nfive\n"})
	label := `{"path":"run.sh","from_line":%d,"to_line":%[1]d,"note":"Note."}`
	pulls := fmt.Sprintf(`[{"repo":"owner/%s","pr":1,"base":"HEAD~","head":"HEAD","positives":[%s,%s,%s]}, {"repo":"owner/absent","pr":2,"base":"a","head":"b"}]`,
		filepath.Base(repo.Dir), fmt.Sprintf(label, 3), fmt.Sprintf(label, 5), fmt.Sprintf(label, 11))
	file := filepath.Join(t.TempDir(), "pulls.json")
	if err := os.WriteFile(file, []byte(pulls), 0o644); err != nil {
		t.Fatal(err)
	}
	server := providertest.Start(func(request providertest.Request) providertest.Response {
		switch {
		case request.Verifies():
			return providertest.Response{Text: `{"verdicts":[{"finding":4,"holds":false},{"finding":5,"holds":false}]}`}
		case strings.Contains(request.Prompt, "## pair"):
			return providertest.Response{Text: `{"pairs":[{"pair":1,"same":true},{"pair":2,"same":false},{"pair":3,"same":true}]}`}
		}
		var findings []map[string]string
		for _, quote := range strings.Fields("one two three four five") {
			findings = append(findings, map[string]string{"rule": "race", "quote": quote, "message": "Wrong."})
		}
		text, _ := json.Marshal(map[string][]map[string]string{"findings": findings})
		return providertest.Response{Text: string(text)}
	})
	defer server.Close()
	for _, variable := range server.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	request := Request{Cases: file, Clones: filepath.Dir(repo.Dir), Flags: settings.Flags{Provider: "openai", Model: "m"}, Observer: silent{}}
	tokens := 0
	for _, want := range []Score{{2, 1, 1, 1, 1}, {1, 2, 2, 1, 1}, {1, 2, 2, 1, 1}} {
		result, err := Run(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		if result.Total != want || result.Unscored != 1 || result.MeanTokens == 0 || tokens > 0 && result.MeanTokens != tokens {
			t.Errorf("judged %v: %+v, want %+v", request.Judge, result, want)
		}
		request.Judge, tokens = true, result.MeanTokens
	}
	if requests := len(server.Requests()); requests != 3 {
		t.Errorf("%d requests, want one each to find, verify and judge", requests)
	}
}

func TestALabelWithNoPathIsForTheJudgeToPlace(t *testing.T) {
	isolate(t)
	findings := []report.Finding{{File: "a.go", Line: 3}, {File: "b.go", Line: 90}}
	if pairs := colocated(findings, []Label{{Note: "Copy lacks it."}, {Rules: []string{"message-claims-more"}}}); !slices.Equal(pairs, []pair{{0, 0}, {1, 0}}) {
		t.Errorf("pairs = %v", pairs)
	}
	_, err := Run(t.Context(), Request{Cases: filepath.Join(regressions, "left-out.json"), Flags: settings.Flags{Provider: "agent"}, Observer: silent{}})
	if err == nil || !strings.Contains(err.Error(), "only --judge") {
		t.Errorf("without a judge: %v", err)
	}
}

func TestPercentages(t *testing.T) {
	if s := (Score{Right: 1, Wrong: 1, Missed: 3}); s.Precision() != 50 || s.Recall() != 25 || s.F1() != 33.3 {
		t.Errorf("got %v, %v and %v", s.Precision(), s.Recall(), s.F1())
	}
}

func FuzzParseArchive(f *testing.F) {
	f.Add("Note\nwant: race, stale | a.go | x()\n-- message --\nAdd\n-- head/a.go --\npackage a\nfunc f() { x() }\n")
	rules, _ := criteria.Load()
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parseArchive("a", []byte(text), rules); err == nil && (len(c.Jobs) == 0 || len(c.drafts) < 2) {
			t.Errorf("accepted %+v", c)
		}
	})
}

const regressions = "../../../testdata/regressions"

func TestTheRegressionsLoadUnderTheirCommits(t *testing.T) {
	rules := isolate(t)
	for file, count := range map[string]int{"fixed-in-place.json": 39, "fixed-elsewhere.json": 20, "left-out.json": 33, "no-parser.json": 31} {
		cases, err := Load(filepath.Join(regressions, file), rules)
		if err != nil || len(cases) != count {
			t.Fatalf("%s has %d cases: %v", file, len(cases), err)
		}
		for _, c := range cases {
			if _, head, _ := strings.Cut(c.revision, ".."); c.Name != c.repository+"@"+head[:8] || len(c.Labels) != 1 || c.Labels[0].isAnywhere() == strings.HasPrefix(file, "fixed-") {
				t.Errorf("%s: %+v", file, c)
			}
		}
	}
}

func TestTheReviewedPullRequestsLoadWithTheirPlaces(t *testing.T) {
	cases, err := Load(filepath.Join(regressions, "reviewed.json"), isolate(t))
	if err != nil || len(cases) != 38 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		if len(c.Labels) == 0 || slices.ContainsFunc(c.Labels, func(l Label) bool { return l.File == "" || l.First < 1 || l.Note == "" }) {
			t.Errorf("%+v", c)
		}
	}
}
