package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"review/cache"
	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/index"
	"review/jobs/answer"
	"review/jobs/provider"
	"review/jobs/provider/providertest"
	"review/report"
)

// rig is a real repository, a cache, and a model on loopback.
type rig struct {
	*gittest.Repo

	t       *testing.T
	spec    gitsrc.Spec
	options Options
	script  providertest.Script
	server  *providertest.Server
	// sent are the requests of the latest review.
	sent []providertest.Request
}

func newRig(t *testing.T, base gittest.Files, only ...string) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{Repo: gittest.New(t), t: t, script: providertest.Clean}
	r.Commit("Start the project", base)
	r.server = providertest.Start(func(request providertest.Request) providertest.Response { return r.script(request) })
	t.Cleanup(r.server.Close)
	rules := must(criteria.Load())
	r.options = Options{
		Criteria: rules, Templates: must(LoadTemplates("")), Store: cache.Open(t.TempDir()).Answers, Budget: 500_000, Concurrency: 8,
		Provider: must(provider.New(provider.Config{Name: "openai", Model: "m", Getenv: r.server.Getenv})),
		Progress: func(int, int) {}, Notice: func(string) {},
		Enabled: func(id string) bool {
			rule, _ := rules.Rule(id)
			return len(only) == 0 || strings.Contains(strings.Join(only, " "), rule.Job)
		},
	}
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) change() *index.Change {
	change := r.Resolve(r.spec)
	return (&index.Library{Repo: change.Repo}).Describe(change)
}

func (r *rig) review() report.Result { return r.reviewUntil(r.t.Context()) }

func (r *rig) reviewUntil(ctx context.Context) report.Result {
	before := len(r.server.Requests())
	outcome := Run(ctx, r.change(), r.options)
	r.sent = r.server.Requests()[before:]
	return outcome.Result
}

// shown is all that a first review would send.
func (r *rig) shown() string {
	var text strings.Builder
	packets, _ := Packets(r.change(), r.options)
	for _, packet := range packets {
		text.WriteString(packet.Prompt)
	}
	return text.String()
}

func (r *rig) sentBytes() (size int) {
	for _, request := range r.sent {
		size += len(request.Body)
	}
	return size
}

func (r *rig) wantRequests(want int) {
	r.t.Helper()
	if len(r.sent) != want {
		r.t.Errorf("%d requests, want %d", len(r.sent), want)
	}
}

// wantFindings compares lines of "path:line severity rule", which end in
// " verified" if the finding is.
func (r *rig) wantFindings(findings []report.Finding, want ...string) {
	r.t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, strings.TrimSpace(fmt.Sprint(f.Place(), " ", f.Severity, " ", f.Rule))+map[bool]string{true: " verified"}[f.Verified])
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Errorf("findings = %q, want %q", got, want)
	}
}

func said(findings ...answer.Finding) providertest.Response {
	return providertest.Response{Text: string(must(json.Marshal(map[string][]answer.Finding{"findings": append([]answer.Finding{}, findings...)})))}
}

func bug(quote string) answer.Finding {
	return answer.Finding{Rule: "wrong-logic", Severity: criteria.MustFix, Quote: quote, Message: "It is wrong.", Fix: "Right it."}
}

// spotting is a model that reports each finding whose rule and quote it is
// shown, and upholds the first that it is asked to verify.
func spotting(findings ...answer.Finding) providertest.Script {
	return func(request providertest.Request) providertest.Response {
		if request.Verifies() {
			return providertest.Response{Text: `{"verdicts":[{"finding":1,"holds":true,"reason":"So it is."}]}`}
		}
		var seen []answer.Finding
		for _, f := range findings {
			if strings.Contains(request.System+request.Prompt, "- "+f.Rule) && strings.Contains(request.Prompt, f.Quote) {
				seen = append(seen, f)
			}
		}
		return said(seen...)
	}
}

// manyFiles returns files of which no two fit in a packet.
func manyFiles(count int) gittest.Files {
	files := gittest.Files{}
	for i := range count {
		files[fmt.Sprintf("f%03d.sh", i)] = strings.Repeat(fmt.Sprintf("echo step of file %03d %s\n", i, strings.Repeat("and on ", 10)), 110)
	}
	return files
}

const (
	calcBefore = "package calc\n\nfunc Half(n int) int {\n\treturn n / 2\n}\n\nfunc Twice(n int) int {\n\treturn n * 2\n}\n"
	calcAfter  = "package calc\n\nfunc Half(n int) int {\n\treturn n / 3\n}\n\nfunc Twice(n int) int {\n\treturn n * 4\n}\n"
)

// calcRig has two changed functions staged, and only the defects job.
func calcRig(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, gittest.Files{"calc.go": calcBefore}, criteria.Defects)
	r.Stage(gittest.Files{"calc.go": calcAfter})
	return r
}
