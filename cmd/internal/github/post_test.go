package github

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"review/cmd/internal/github/githubtest"
	"review/criteria"
	"review/report"
)

const head = "abcdef0123456789"

var edited = githubtest.File{
	Filename: "a.go", Lines: []int{10, 11, 12, 40},
	Patch: "@@ -10,3 +10,3 @@ func f(a +1) {\n one\n-gone\n+two\n three\n@@ -40 +40 @@\n-x\n\\ No newline at end of file\n+last",
}

// pull posts to a server, and keeps the pauses that it would have made.
type pull struct {
	*githubtest.Server
	t      *testing.T
	token  string
	commit string
	waits  []time.Duration
}

func newPull(t *testing.T, files ...githubtest.File) *pull {
	return &pull{Server: githubtest.New(t, head, append(files, edited)...), t: t, token: githubtest.ActionsToken}
}

func at(line int, snippet string) report.Finding {
	return report.Finding{Job: "defects", Rule: "race", Severity: criteria.MustFix, File: "a.go", Line: line, Symbol: "f", Snippet: snippet, Message: "about " + snippet}
}

func found(findings ...report.Finding) report.Result { return report.Result{Findings: findings} }

func (p *pull) try(result report.Result, gate criteria.Severity) (Posted, error) {
	result.Identify()
	wait := func(_ context.Context, pause time.Duration) error {
		p.waits = append(p.waits, pause)
		return nil
	}
	posting := &posting{
		Target: Target{Repository: githubtest.Repository, Number: githubtest.Number, Commit: p.commit},
		client: &client{api: p.URL, token: p.token, wait: wait}, report: report.New("api/m", true, result),
	}
	err := posting.post(p.t.Context(), gate)
	return posting.Posted, err
}

func (p *pull) post(result report.Result, want Posted) {
	p.t.Helper()
	if got, err := p.try(result, ""); err != nil || got != want {
		p.t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
}

func has(t *testing.T, c githubtest.Comment, want ...string) {
	t.Helper()
	_, visible, _ := strings.Cut(c.Body, markEnd)
	for _, text := range want {
		if !strings.Contains(visible, text) {
			t.Errorf("no %q in:\n%s", text, c.Body)
		}
	}
}

func TestPushesPostNothingTwiceAndCloseWhatIsFixed(t *testing.T) {
	for _, token := range []string{githubtest.ActionsToken, githubtest.PersonalToken} {
		p := newPull(t)
		p.token = token
		message := report.Finding{Job: "hygiene", Rule: "two-changes", Severity: criteria.Note, Message: "split it -->"}
		all := found(at(11, "two"), at(12, "three"), at(13, "outside"), message)
		p.post(all, Posted{Inline: 2, Summarised: 2})
		has(t, p.Conversation[0], "3 must-fix, 1 note.", "about outside", "split it")
		original, writes := p.Inline[0].Body, p.Writes

		p.post(all, Posted{Summarised: 2})
		if p.Writes != writes {
			t.Error("an unchanged report was written again")
		}

		// The second twin now has the id that the first had.
		p.Head = "1234567890"
		p.post(found(at(12, "three"), at(13, "outside"), message), Posted{Closed: 1, Summarised: 2})
		p.post(found(at(12, "three, edited")), Posted{})
		has(t, p.Inline[0], "<summary>Fixed in 1234567</summary>", "about two")
		has(t, p.Conversation[0], "Fixed in 1234567: ~~about outside~~", "Fixed in 1234567: ~~split it")

		p.post(all, Posted{Summarised: 2})
		if p.Inline[0].Body != original || p.Reviews != 1 || len(p.Conversation) != 1 || strings.Contains(p.Conversation[0].Body, "Fixed") {
			t.Errorf("after the fault came back: %+v\n%+v", p.Inline, p.Conversation)
		}
	}
}

func TestOnlyAReviewThatLookedCallsAFindingFixed(t *testing.T) {
	p := newPull(t)
	p.post(found(at(11, "two"), report.Finding{Job: "tests", Rule: "cannot-fail", File: "a.go", Message: "no line"}), Posted{Inline: 1, Summarised: 1})
	p.post(report.Result{Failed: []report.Gap{{Name: "defects", Reason: "outage"}}}, Posted{})
	has(t, p.Conversation[0], "incomplete", "outage", "Not checked this time: no line")
	p.post(report.Result{Skipped: []report.Gap{{Name: "a.go", Reason: "excluded"}}}, Posted{})
	p.post(report.Result{Dismissed: []report.Finding{at(11, "two")}}, Posted{Closed: 1})
	has(t, p.Inline[0], "Dismissed in abcdef0")
}

func TestEveryPageIsReadAndOthersMarksCountForNothing(t *testing.T) {
	p := newPull(t, make([]githubtest.File, 250)...)
	result := found(at(40, "last"))
	result.Identify()
	for i := range 250 {
		by := githubtest.User{Login: "visitor"}
		p.Inline = append(p.Inline, githubtest.Comment{ID: i + 1, User: by, Body: marked(findingMark, recordOf(result.Findings[0]), "")})
		p.Conversation = append(p.Conversation, githubtest.Comment{ID: i + 1, User: by, Body: marked(summaryMark, []record{}, "")})
	}
	p.post(result, Posted{Inline: 1})
	p.post(result, Posted{})
	if len(p.Conversation) != 251 {
		t.Errorf("%d comments", len(p.Conversation))
	}
}

func TestRefusedReviewGoesToTheSummary(t *testing.T) {
	p := newPull(t)
	p.Files[0].Lines = nil
	posted, err := p.try(found(at(11, "two")), "")
	if err != nil || posted.Refused == nil || posted.Summarised != 1 {
		t.Fatal(posted, err)
	}
	has(t, p.Conversation[0], "about two")
}

func TestHugeReportFits(t *testing.T) {
	p := newPull(t)
	var result report.Result
	for i := range 1000 {
		f := at(11, "two")
		f.Symbol, f.Message, f.Fix = fmt.Sprint(i), strings.Repeat("@", 9000), strings.Repeat("<", 9000)
		result.Findings, result.Skipped = append(result.Findings, f), append(result.Skipped, report.Gap{Name: f.Symbol, Reason: f.Fix})
	}
	p.post(result, Posted{Inline: maxInline, Summarised: 900})
	p.post(result, Posted{Summarised: 900})
	has(t, p.Conversation[0], "1000 must-fix", "more are in the report")
	p.post(found(), Posted{Closed: maxInline})
	if len(p.waits) < maxInline-unpacedWrites {
		t.Errorf("%d pauses between %d edits", len(p.waits), maxInline)
	}
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	for _, test := range []struct {
		method  string
		status  int
		message string
		headers http.Header
		want    time.Duration
	}{
		{"POST", 429, "", http.Header{"Retry-After": {"7"}}, 7 * time.Second},
		{"POST", 403, "You have exceeded a secondary rate limit", nil, time.Minute},
		{"GET", 403, "", http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"1"}}, time.Second},
		{"GET", 502, "", nil, time.Second},
	} {
		p := newPull(t)
		p.Before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method != test.method {
				return false
			}
			p.Before = nil
			maps.Copy(w.Header(), test.headers)
			githubtest.Refuse(w, test.status, test.message)
			return true
		}
		p.post(found(at(11, "two")), Posted{Inline: 1})
		if !slices.Equal(p.waits, []time.Duration{test.want}) {
			t.Errorf("%+v: waited %v", test, p.waits)
		}
	}
}

func TestRefusals(t *testing.T) {
	p := newPull(t)
	p.token = githubtest.ForkToken
	if _, err := p.try(found(), ""); !errors.Is(err, ErrReadOnly) {
		t.Errorf("a fork's token: %v", err)
	}
	p.token = "expired"
	if _, err := p.try(found(), ""); err == nil || !strings.Contains(err.Error(), "401: Bad credentials") {
		t.Errorf("a bad token: %v", err)
	}
	p.token = githubtest.ActionsToken
	for status, tries := range map[int]int{http.StatusBadGateway: 1, http.StatusForbidden: attempts} {
		p.Before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodPost {
				tries--
				githubtest.Refuse(w, status, "rate limit")
			}
			return r.Method == http.MethodPost
		}
		if _, err := p.try(found(), ""); err == nil || errors.Is(err, ErrReadOnly) || tries != 0 {
			t.Errorf("%d: %v, with %d tries left", status, err, tries)
		}
	}
}

func TestTokenDoesNotFollowALinkElsewhere(t *testing.T) {
	p, other := newPull(t), newPull(t)
	other.Before = func(http.ResponseWriter, *http.Request) bool {
		t.Error("the other server was called")
		return true
	}
	p.Before = func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Link", "<"+other.URL+`/more>; rel="next"`)
		return false
	}
	if _, err := p.try(found(), ""); err == nil {
		t.Error("no error")
	}
}

func TestStatus(t *testing.T) {
	p := newPull(t)
	note := report.Finding{Severity: criteria.Note}
	for _, result := range []report.Result{found(note), found(at(11, "two")), {Truncated: true}} {
		if _, err := p.try(result, criteria.Consider); err != nil {
			t.Fatal(err)
		}
	}
	p.commit = "0ld"
	writes := p.Writes
	if posted, err := p.try(found(), criteria.Note); err != nil || posted.Superseded != head || p.Writes != writes+1 {
		t.Errorf("an older commit: %+v, %v", posted, err)
	}
	if want := []string{head + " success", head + " failure", head + " error", "0ld success"}; !slices.Equal(p.Statuses, want) {
		t.Errorf("got %v", p.Statuses)
	}
}

func TestLines(t *testing.T) {
	shown := shownLines(edited.Patch)
	if want := map[int]string{10: "one", 11: "two", 12: "three", 40: "last"}; !maps.Equal(shown, want) {
		t.Fatalf("got %v", shown)
	}
	for finding, want := range map[report.Finding]int{at(11, "two"): 11, at(44, "last"): 40, at(11, "[redacted]"): 11, at(13, "four"): 0, at(0, "two"): 0} {
		if got := lineFor(finding, shown); got != want {
			t.Errorf("%d %q: got %d", finding.Line, finding.Snippet, got)
		}
	}
}

func FuzzShownLines(f *testing.F) {
	f.Add(edited.Patch)
	f.Fuzz(func(t *testing.T, patch string) {
		for number, text := range shownLines(patch) {
			if number < 1 || !strings.Contains(patch, text) {
				t.Errorf("line %d: %q", number, text)
			}
		}
	})
}
