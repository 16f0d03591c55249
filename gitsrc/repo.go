// Package gitsrc reads changes, trees and history. It is the only code that
// runs git, and uses only plumbing, whose output no user setting can distort.
// It never writes to the repository.
package gitsrc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Repo is an open repository. It is safe for concurrent use, and lives until
// Close or the end of the context that opened it.
type Repo struct {
	Root      string // the top of the working tree; empty in a bare repository
	GitDir    string
	CommonDir string // shared by all worktrees

	ctx     context.Context
	dir     string // where the user is, which paths are relative to
	env     []string
	sha256  bool
	objects objects
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	r := &Repo{ctx: ctx, dir: dir, env: append(os.Environ(),
		"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_REPLACE_OBJECTS=1", "LC_ALL=C")}
	// The reader starts up while git is asked where things are.
	reader, err := r.startReader()
	if err != nil {
		return nil, err
	}
	r.objects.init(reader)
	if err := r.locate(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Repo) locate() error {
	out, err := r.git("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--git-path", "index",
		"--show-object-format", "--is-inside-work-tree", "--show-cdup")
	if err != nil {
		return err
	}
	facts := strings.Split(out, "\n")
	if len(facts) < 6 || !filepath.IsAbs(facts[0]) {
		return fmt.Errorf("git 2.31 or later is needed: rev-parse printed %q", out)
	}
	r.GitDir, r.CommonDir, r.sha256 = facts[0], facts[1], facts[3] == "sha256"
	// A hook's variables may be relative, and later calls run in another folder.
	r.env = append(r.env, "GIT_DIR="+r.GitDir, "GIT_INDEX_FILE="+facts[2])
	if facts[4] == "true" {
		r.Root = filepath.Join(r.dir, facts[5])
		r.env = append(r.env, "GIT_WORK_TREE="+r.Root)
	}
	return nil
}

// Close ends the git processes that read objects.
func (r *Repo) Close() { r.objects.close() }

// FromRoot turns a path that the user typed into one from the top of the tree.
func (r *Repo) FromRoot(file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(r.dir, file)
	}
	if relative, err := filepath.Rel(cmp.Or(r.Root, r.dir), file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

// Config returns a setting of git's, or "" if it is not set. Options such as
// --type=bool go before the name.
func (r *Repo) Config(args ...string) (string, error) {
	out, err := r.git(append([]string{"config", "--default=", "--get"}, args...)...)
	return strings.TrimSuffix(out, "\n"), err
}

// command prepares git to run at the top of the working tree.
func (r *Repo) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, "git", args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	if r.Root != "" {
		cmd.Dir = r.Root
	}
	return cmd
}

func (r *Repo) git(args ...string) (string, error) { return r.output(r.command(args...)) }

// output runs a git command, and puts what git said in the error.
func (r *Repo) output(cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", r.failure(cmd, err, stderr.String())
	}
	return stdout.String(), nil
}

func (r *Repo) failure(cmd *exec.Cmd, err error, stderr string) error {
	switch said := strings.TrimPrefix(strings.TrimSpace(stderr), "fatal: "); {
	case r.ctx.Err() != nil:
		return context.Cause(r.ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on the PATH: install it and run again")
	case said != "":
		return fmt.Errorf("git %s: %s", cmd.Args[1], said)
	}
	return fmt.Errorf("git %s: %w", cmd.Args[1], err)
}
