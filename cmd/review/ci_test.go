package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"review/cmd/internal/github/githubtest"
	"review/gitsrc/gittest"
)

// schemaCommand is `schema FILE`: the file must be a report as
// docs/report.schema.json describes it.
func schemaCommand(ts *testscript.TestScript, negated bool, args []string) {
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join("..", "..", "docs", "report.schema.json"))
	ts.Check(err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	if err := schema.Validate(value); (err != nil) != negated {
		ts.Fatalf("validating %s: %v", args[0], err)
	}
}

func projectFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestExampleWorkflowPassesActionlint(t *testing.T) {
	if found, err := condition("tool:actionlint"); err != nil {
		t.Fatal(err)
	} else if !found {
		t.Skip("no actionlint: source .ci/tools")
	}
	example := projectFile(t, "docs/examples/github.yml")
	repo := gittest.New(t)
	repo.Write(gittest.Files{
		"action.yml":                    projectFile(t, "action.yml"),
		"step":                          projectFile(t, ".github/action/step"),
		".github/workflows/example.yml": example,
		// Only a local action has its metadata and inputs checked.
		".github/workflows/local.yml": strings.ReplaceAll(example, "OWNER/review@main", "./"),
	})
	for _, command := range [][]string{{"actionlint"}, {"shellcheck", "step"}} {
		lint := exec.CommandContext(t.Context(), command[0], command[1:]...)
		lint.Dir = repo.Dir
		if out, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", command[0], err, out)
		}
	}
}

// TestAction runs the action's own steps, as a runner would, against a loopback GitHub.
func TestAction(t *testing.T) {
	repo, temp := gittest.New(t), t.TempDir()
	repo.Commit("Start the notes", gittest.Files{"notes.txt": "one\n"})
	base := repo.Git("rev-parse", "HEAD")
	server := githubtest.New(t, "", githubtest.File{
		Filename: "notes.txt", Patch: "@@ -1 +1,6 @@\n one\n+<<<<<<< ours\n+a\n+=======\n+b\n+>>>>>>> theirs", Lines: []int{1, 2, 3, 4, 5, 6},
	})
	step, _ := filepath.Abs(filepath.Join("..", "..", ".github", "action", "step"))
	binary, _ := exec.LookPath("review")
	if err := errors.Join(os.MkdirAll(temp+"/review/bin", 0o755), os.Symlink(binary, temp+"/review/bin/review")); err != nil {
		t.Fatal(err)
	}
	job := func(token string) (printed string, status int) {
		server.Head = repo.Git("rev-parse", "HEAD")
		event := fmt.Sprintf(`{"pull_request": {"number": %d, "head": {"sha": %q}}}`, githubtest.Number, server.Head)
		if err := os.WriteFile(temp+"/event", []byte(event), 0o600); err != nil {
			t.Fatal(err)
		}
		run := exec.CommandContext(t.Context(), "sh", "-c", `"$0" review && "$0" publish`, step)
		run.Dir, run.Env = repo.Dir, []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + temp, "RUNNER_TEMP=" + temp, "GORACE=atexit_sleep_ms=0",
			"GITHUB_OUTPUT=" + temp + "/output", "GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_EVENT_PATH=" + temp + "/event",
			"GITHUB_API_URL=" + server.URL, "GITHUB_REPOSITORY=" + githubtest.Repository, "GITHUB_TOKEN=" + token,
			"INPUT_PROVIDER=none", "INPUT_MODEL=", "INPUT_FAIL_ON=must-fix", "INPUT_ARGS=--only\nconflict-marker",
			"INPUT_BASE=" + base, "INPUT_HEAD=" + server.Head, "INPUT_COMMENT=true", "INPUT_STATUS=true",
		}
		out, _ := run.CombinedOutput()
		return string(out), run.ProcessState.ExitCode()
	}

	repo.Commit("Merge the notes", gittest.Files{"notes.txt": "one\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"})
	out, status := job(githubtest.ForkToken)
	summary, _ := os.ReadFile(temp + "/summary")
	if status != exitFailOn || !strings.Contains(out, "\n::error file=notes.txt,line=2,") || !strings.Contains(string(summary), "1 must-fix") {
		t.Fatalf("from a fork: exit status %d\n%s\n%s", status, out, summary)
	}
	if out, status = job(githubtest.ActionsToken); status != exitFailOn || len(server.Inline) != 1 || server.Inline[0].Line != 2 {
		t.Fatalf("exit status %d, %+v\n%s", status, server.Inline, out)
	}
	faulty := server.Head
	repo.Commit("Resolve the conflict", gittest.Files{"notes.txt": "one\na\n"})
	out, status = job(githubtest.ActionsToken)
	if status != 0 || !strings.Contains(server.Inline[0].Body, "Fixed in") || !strings.Contains(server.Conversation[0].Body, "No issues found.") ||
		!slices.Equal(server.Statuses, []string{faulty + " failure", server.Head + " success"}) {
		t.Fatalf("after the fix: exit status %d, %+v %+v %v\n%s", status, server.Inline, server.Conversation, server.Statuses, out)
	}
}
