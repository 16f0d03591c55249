package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"review/gitsrc/gittest"
	"review/jobs/provider/providertest"
	"review/report"
)

// offline runs the test again in a network namespace that has only loopback,
// and reports whether this is that run.
func offline(t *testing.T) bool {
	t.Helper()
	const marker = "REVIEW_TEST_OFFLINE"
	if os.Getenv(marker) != "" {
		return true
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("unshare", "--net", "--map-root-user", "sh", "-c", `PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"`, "sh", self, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1")
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Error(err)
	}
	return false
}

// TestAssistants runs the real command lines that .ci/tools installs, and never
// the user's own, against a loopback server.
func TestAssistants(t *testing.T) {
	installed := assistants(t)
	if !offline(t) {
		return
	}
	for _, name := range []string{"claude", "codex", "gemini", "pi"} {
		t.Run(name, func(t *testing.T) {
			if _, err := os.Stat(filepath.Join(installed, name)); err != nil {
				t.Fatal(err)
			}
			p := newMeanProject(t)
			server := p.serve(func(request providertest.Request) modelResponse {
				if strings.Contains(request.Prompt, "Median") {
					return modelResponse{Status: http.StatusBadRequest, Text: "planted failure"}
				}
				return upholding(modelResponse{Text: meanFinding})(request)
			})
			p.env = append(p.env, "PATH="+installed+string(filepath.ListSeparator)+os.Getenv("PATH"),
				"CODEX_API_KEY=loopback", "GEMINI_API_KEY=loopback", "GOOGLE_GEMINI_BASE_URL="+server.URL, "REVIEW_PI_PROVIDER=anthropic")
			writeBelow(t, p.home, ".pi/agent/models.json", `{"providers": {"anthropic": {"baseUrl": "`+server.URL+`"}}}`)
			writeBelow(t, p.home, ".gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}}`)
			const private = "not for any model"
			for _, file := range []string{filepath.Join(p.home, "private.txt"), p.Dir + "/AGENTS.md", p.Dir + "/CLAUDE.md", p.Dir + "/GEMINI.md"} {
				writeBelow(t, "", file, private)
			}
			p.Stage(gittest.Files{"notes.sh": "cat @" + filepath.Join(p.home, "private.txt") + "\n"})

			got, _ := p.review("--provider", name)
			if expectMeanFinding(t, got); got.Usage.In == 0 || len(server.Requests()) != 2 {
				t.Errorf("%d requests, usage %+v", len(server.Requests()), got.Usage)
			}
			for _, request := range server.Requests() {
				if tools := strings.Join(request.Tools, " "); tools != "" && tools != "StructuredOutput" || strings.Contains(string(request.Body), private) {
					t.Errorf("it sent %s", request.Body)
				}
			}

			p.Stage(gittest.Files{"mean.go": strings.Replace(faultyMean, "Mean", "Median", 1)})
			if got, _ = p.review("--provider", name); got.Status != report.Incomplete || len(got.Failed) != 1 || !strings.Contains(got.Failed[0].Reason, "planted failure") {
				t.Errorf("got %+v", got)
			}
		})
	}
}
