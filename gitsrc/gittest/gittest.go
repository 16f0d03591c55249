// Package gittest builds real git repositories for tests.
package gittest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/child"
)

// Files maps paths to their text.
type Files map[string]string

// Repo is a repository in a temporary folder.
type Repo struct {
	Dir string
	t   testing.TB
}

// New runs `git init` with the arguments.
func New(t testing.TB, args ...string) *Repo {
	t.Helper()
	repo := &Repo{Dir: t.TempDir(), t: t}
	repo.Git(append([]string{"init", "-q", "-b", "main"}, args...)...)
	return repo
}

// Git runs git, away from the user's own settings, and returns what it printed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := child.Command(r.t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write puts the files on disk. An empty text removes a file.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for name, text := range files {
		name = filepath.Join(r.Dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if err == nil && text == "" {
			err = os.Remove(name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o644)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

// Stage writes the files and stages everything.
func (r *Repo) Stage(files Files) {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "-A")
}

// Commit stages the files and commits them.
func (r *Repo) Commit(message string, files Files) {
	r.t.Helper()
	r.Stage(files)
	r.Git("commit", "-q", "--allow-empty", "-m", message)
}

// Open opens the repository until the test ends.
func (r *Repo) Open() *gitsrc.Repo {
	r.t.Helper()
	repo, err := gitsrc.Open(r.t.Context(), r.Dir)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(repo.Close)
	return repo
}

// Resolve reads a change.
func (r *Repo) Resolve(spec gitsrc.Spec) *gitsrc.Change {
	r.t.Helper()
	change, err := r.Open().Resolve(spec)
	if err != nil {
		r.t.Fatal(err)
	}
	return change
}
