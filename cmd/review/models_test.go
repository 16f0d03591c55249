package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"review/gitsrc/gittest"
	"review/jobs/provider/providertest"
	"review/report"
)

// A change with one fault, and what a model that sees it would say.
const (
	faultyMean  = "package stats\n\nfunc Mean(total int, values []int) int {\n\treturn total / len(values)\n}\n"
	meanFinding = `{"findings": [{"rule": "nil-or-bounds", "severity": "must-fix", "file": "mean.go", "line": 1,` +
		` "quote": "return total / len(values)", "message": "No values make it divide by zero.", "fix": "Return early."}]}`
	upheld = `{"verdicts": [{"finding": 1, "reason": "Nothing guards it.", "holds": true}]}`
)

type modelResponse = providertest.Response

func expectMeanFinding(t *testing.T, got report.Report) {
	t.Helper()
	if got.Status != report.Complete || len(got.Findings) != 1 || got.Findings[0].Place() != "mean.go:4" || !got.Findings[0].Verified {
		t.Fatalf("got %+v", got)
	}
}

// upholding is a model that gives these responses in turn, and upholds what it found.
func upholding(responses ...modelResponse) providertest.Script {
	return func(request providertest.Request) modelResponse {
		if request.Verifies() {
			return modelResponse{Text: upheld}
		}
		return providertest.Sequence(responses...)(request)
	}
}

// meanProject is a repository with faultyMean staged, and a user with an empty home.
type meanProject struct {
	*gittest.Repo

	t    *testing.T
	home string
	env  []string
}

func newMeanProject(t *testing.T) *meanProject {
	t.Helper()
	p := &meanProject{Repo: gittest.New(t), t: t, home: t.TempDir()}
	p.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "REVIEW_CACHE_DIR=" + p.home + "/cache", "GORACE=atexit_sleep_ms=0"}
	p.Stage(gittest.Files{"mean.go": faultyMean})
	return p
}

func (p *meanProject) serve(script providertest.Script) *providertest.Server {
	server := providertest.Start(script)
	p.t.Cleanup(server.Close)
	p.env = append(p.env, server.Env()...)
	return server
}

func (p *meanProject) run(stdin string, args ...string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	cmd := exec.Command("review", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Dir, p.env, strings.NewReader(stdin), &out, &errs
	_ = cmd.Run() // the status tells
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// review runs the defects job alone.
func (p *meanProject) review(args ...string) (got report.Report, stderr string) {
	p.t.Helper()
	stdout, stderr, status := p.run("", append([]string{"--json", "--only", "defects"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 {
		p.t.Fatalf("status %d, %v: %s", status, err, stderr)
	}
	return got, stderr
}

func TestSloppyAnswersAndPassingFailuresEndInTheFinding(t *testing.T) {
	good := modelResponse{Text: meanFinding}
	for name, c := range map[string]struct {
		responses []modelResponse
		says      string
	}{
		"fenced after reasoning": {[]modelResponse{{Text: `{"findings": [{"rule": "race", "message": "decoy"}]}</think>` + "```json\n" + meanFinding + "\n```"}}, "tokens in"},
		"plain lines":            {[]modelResponse{{Text: "mean.go:4: must-fix: [nil-or-bounds] Divides by zero."}}, "recovered from lines"},
		"cut off once":           {[]modelResponse{{Text: `{"findings": []}`, CutOff: true}, good}, "tokens in"},
		"schema refused":         {[]modelResponse{{Status: 400, Text: "no schema here"}, good}, "asking without"},
		"rate limited":           {[]modelResponse{{Status: 429, Header: map[string]string{"Retry-After": "0"}}, good}, "tokens in"},
	} {
		for _, provider := range []string{"api", "openai"} {
			t.Run(name+"/"+provider, func(t *testing.T) {
				p := newMeanProject(t)
				p.serve(upholding(c.responses...))
				got, stderr := p.review("--provider", provider, "--model", "m")
				if expectMeanFinding(t, got); got.Provider != provider+"/m" || !strings.Contains(stderr, c.says) {
					t.Errorf("%s said %q", got.Provider, stderr)
				}
			})
		}
	}
}

func TestModelThatFailsIsNeverCleanOrCached(t *testing.T) {
	for says, response := range map[string]modelResponse{
		"empty":                   {},
		"unreadable":              {Text: "Looks good to me."},
		"refused":                 {Text: `{"findings": []}`, Refused: true},
		"HTTP 402":                {Status: 402},
		"would pass the deadline": {Status: 429, Header: map[string]string{"Retry-After": "600"}},
		"read only 256 tokens":    {Text: `{"findings": []}`, In: 256},
	} {
		t.Run(says, func(t *testing.T) {
			p := newMeanProject(t)
			server := p.serve(providertest.Sequence(response))
			for range 2 {
				before := len(server.Requests())
				stdout, _, status := p.run("", "--only", "defects", "--provider", "openai", "--model", "m", "--fail-on", "note")
				if status != exitFailed || !strings.Contains(stdout, says) || strings.Contains(stdout, "No issues") || len(server.Requests()) == before {
					t.Fatalf("status %d: %s", status, stdout)
				}
			}
		})
	}
}

func TestChainReplaysWithoutProbing(t *testing.T) {
	p := newMeanProject(t)
	server := p.serve(func(request providertest.Request) modelResponse {
		if request.Model != "local" {
			return modelResponse{Status: http.StatusUnauthorized}
		}
		return upholding(modelResponse{Text: meanFinding})(request)
	})
	p.env = append(p.env, "XDG_CONFIG_HOME="+p.home)
	writeBelow(t, p.home, "review/config.toml", `chain = [{provider = "api"}, {provider = "openai", model = "local"}]`)
	first, stderr := p.review("--provider", "chain")
	if expectMeanFinding(t, first); first.Provider != "openai/local" || !strings.Contains(stderr, "skipping api: HTTP 401") {
		t.Errorf("%s said %q", first.Provider, stderr)
	}
	asked := len(server.Requests())
	again, stderr := p.review("--provider", "chain")
	if expectMeanFinding(t, again); again.Provider != first.Provider || len(server.Requests()) != asked || strings.Contains(stderr, "skipping") {
		t.Errorf("%s said %q", again.Provider, stderr)
	}
}

func writeBelow(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAgentAnswersOneAskAtATimeAndLosesNone(t *testing.T) {
	p := newMeanProject(t)
	for file := range 12 {
		p.Stage(gittest.Files{fmt.Sprintf("q%d.sql", file): strings.Repeat(fmt.Sprintf("SELECT name FROM stock WHERE shelf = %d;\n", file), 30+10*file)})
	}
	got, _ := p.review("--provider", "agent")
	pending := got.Asks
	if _, stderr, status := p.run(`{"findings": [{"rule": "race"}]}`, "answer", pending[0].ID); len(pending) < 3 || status != exitFailed || !strings.Contains(stderr, "findings[0].message is missing") {
		t.Fatalf("%d asks; status %d: %s", len(pending), status, stderr)
	}
	answer := func(ask report.Ask, text string) {
		if _, stderr, status := p.run(text, "answer", ask.ID); status != 0 {
			t.Fatal(stderr)
		}
		got, _ = p.review("--provider", "agent")
	}
	for _, ask := range pending {
		if strings.Contains(ask.Prompt, "func Mean") {
			answer(ask, meanFinding)
		} else {
			answer(ask, `{"findings": []}`)
		}
	}
	if len(got.Asks) != 1 || got.Status != report.Incomplete {
		t.Fatalf("%d asks are left, and the review is %s", len(got.Asks), got.Status)
	}
	answer(got.Asks[0], upheld)
	expectMeanFinding(t, got)
}

func TestCredentialIsInNoRequestReportTranscriptOrTrace(t *testing.T) {
	token := "ghp_" + "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNbVc"
	p := newMeanProject(t)
	p.Commit("Start", gittest.Files{"mean.go": "package stats\n", "run.sh": "a=" + token + "\nb=" + token + "\n", ".gitignore": ".env\n"})
	p.Stage(gittest.Files{"mean.go": faultyMean, "run.sh": "a=" + token + "\nc=" + token + "\n", ".env": "TOKEN=" + token})
	writeBelow(t, p.home, "message", "Use "+token+" to log in\n")
	server := p.serve(upholding(modelResponse{Text: strings.Replace(meanFinding, "Return early.", token, 1)}))
	var exported sync.Map
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails the test below
		exported.Store(r.URL.Path, string(body))
	}))
	defer collector.Close()
	p.env = append(p.env, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL)

	stdout, stderr, _ := p.run("", "--provider", "api", "--skip", "analyzers", "--json", "--verbose", "--message-file", p.home+"/message")
	transcripts, _ := filepath.Glob(p.home + "/cache/transcripts/*.jsonl") // the pattern is valid
	if len(transcripts) != 1 {
		t.Fatalf("transcripts: %v; %s", transcripts, stderr)
	}
	transcript, err := os.ReadFile(transcripts[0])
	if err != nil || bytes.Count(transcript, []byte("\n")) != len(server.Requests()) {
		t.Fatalf("%d requests; %v: %s", len(server.Requests()), err, transcript)
	}
	var sent []byte
	for _, request := range server.Requests() {
		sent = append(sent, request.Body...)
	}
	spans, _ := exported.Load("/v1/traces")
	metrics, _ := exported.Load("/v1/metrics")
	for holds, text := range map[string]string{
		`"fix":"[redacted]"`: stdout, "tokens in": stderr, "c=[redacted]": string(sent), "divide by zero": string(transcript),
		"ask defects": fmt.Sprint(spans), "checks": fmt.Sprint(spans), "gen_ai.client.token.usage": fmt.Sprint(metrics),
	} {
		if !strings.Contains(text, holds) || strings.Contains(text, token) {
			t.Errorf("want %q and no credential in %q", holds, text)
		}
	}

	collector.Close()
	if got, stderr := p.review("--provider", "api"); got.Status != report.Complete || !strings.Contains(stderr, "review: telemetry: ") {
		t.Errorf("without its collector the review is %s: %s", got.Status, stderr)
	}
}
