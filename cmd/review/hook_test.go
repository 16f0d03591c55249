package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"review/gitsrc/gittest"
	"review/jobs/provider/providertest"
)

// TestClaudeCodeIsBlocked gives the real Claude Code the stanza that
// `hook install` prints, and a model that commits a fault, fixes it and commits.
func TestClaudeCodeIsBlocked(t *testing.T) {
	installed := assistants(t)
	if !offline(t) {
		return
	}
	p := newMeanProject(t)
	p.Commit("Add the mean", nil)
	p.Write(gittest.Files{"a.sql": "<<<<<<< HEAD\nSELECT 1;\n=======\nSELECT 2;\n>>>>>>> topic\n"})
	printed, _, _ := p.run("", "hook", "install", "--provider", "none")
	p.run("", "hook", "uninstall") // or git's own hook would be what blocks
	writeBelow(t, p.home, ".claude/settings.json", printed[strings.Index(printed, "{"):])

	const commit = `git add a.sql && git -c user.name=test -c user.email=test@example.com commit -m 'Select a row'`
	commands := []string{commit, "echo 'SELECT 2;' > a.sql", commit}
	server := p.serve(func(request providertest.Request) modelResponse {
		if step := len(request.Results); step < len(commands) && len(request.Tools) > 0 {
			return modelResponse{Calls: []providertest.Call{{Name: "Bash", Input: `{"command": "` + commands[step] + `"}`}}}
		}
		return modelResponse{Text: "Done."}
	})
	claude := exec.CommandContext(t.Context(), filepath.Join(installed, "claude"), "-p", "Commit a.sql", "--allowedTools", "Bash", "--max-turns", "6")
	claude.Dir, claude.Env = p.Dir, p.env
	if out, err := claude.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	requests := server.Requests()
	results := requests[len(requests)-1].Results
	if len(results) != len(commands) || !strings.Contains(results[0], "a.sql:1: [must-fix]") {
		t.Errorf("the model was told %q", results)
	}
	if committed := p.Git("log", "-p", "--format=%s", "--", "a.sql"); !strings.Contains(committed, "+SELECT 2;") || strings.Contains(committed, "<<<") {
		t.Errorf("the history has\n%s", committed)
	}
}

// assistants returns the folder of the command lines that .ci/tools installs.
func assistants(t *testing.T) string {
	t.Helper()
	installed := os.Getenv("REVIEW_TEST_ASSISTANTS")
	if installed == "" && os.Getenv("CI") == "" {
		t.Skip("source .ci/tools to install the assistants")
	}
	return installed
}
