package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"review/jobs/provider/providertest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"review": main}) }

// scriptCommands are the commands that scripts have besides testscript's own.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"api":    apiCommand,
	"commit": commitCommand,
	"model":  modelCommand,
	"schema": schemaCommand,
	"status": statusCommand,
}

// TestScript runs the real binary against real git. Each script starts in a new
// repository on the branch main, with its files on disk and nothing committed.
// Files below .data/ are ignored by git, and HOME is empty.
func TestScript(t *testing.T) {
	goEnv, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	goFolders := strings.Split(strings.TrimSpace(string(goEnv)), "\n")
	project, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(project, "testdata", "script"),
		RequireExplicitExec: true,
		Cmds:                scriptCommands,
		Condition:           condition,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".data", "home")
			for name, value := range map[string]string{
				"HOME": home, "XDG_CONFIG_HOME": filepath.Join(home, ".config"), "REVIEW_CACHE_DIR": filepath.Join(home, "cache"),
				"GOCACHE": goFolders[0], "GOMODCACHE": goFolders[1], "GOPROXY": "off", "GIT_CONFIG_NOSYSTEM": "1",
				"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
				"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
				"GORACE": "atexit_sleep_ms=0", "PROJECT": project,
			} {
				env.Setenv(name, value)
			}
			git := exec.Command("git", "init", "-q", "-b", "main", "--template=")
			git.Dir, git.Env = env.WorkDir, env.Vars
			exclude := filepath.Join(env.WorkDir, ".git", "info", "exclude")
			return errors.Join(os.MkdirAll(home, 0o755), git.Run(), os.MkdirAll(filepath.Dir(exclude), 0o755), os.WriteFile(exclude, []byte("/.data/\n/.tmp/\n"), 0o644))
		},
	})
}

// condition adds [tool:NAME], which is [exec:NAME] except that in CI a missing
// tool fails the test.
func condition(name string) (bool, error) {
	tool, ok := strings.CutPrefix(name, "tool:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	_, err := exec.LookPath(tool)
	if os.Getenv("CI") == "" {
		return err == nil, nil
	}
	return err == nil, err
}

// commitCommand is `commit MESSAGE`: it stages everything and commits.
func commitCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--no-verify", "--allow-empty", "-m", strings.Join(args, " ")))
}

// statusCommand is `status N PROGRAM ARG...`: it runs the program, which must
// exit with N.
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

// modelCommand is `model`: it points the api and openai providers at a loopback
// server that finds nothing.
func modelCommand(ts *testscript.TestScript, _ bool, _ []string) {
	server := providertest.Start(providertest.Clean)
	ts.Defer(server.Close)
	for _, variable := range server.Env() {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
	}
}
