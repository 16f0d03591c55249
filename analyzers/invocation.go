package analyzers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"review/analyzers/workspace"
	"review/cache"
	"review/gitsrc"
	"review/gitsrc/child"
	"review/textdiff"
	"review/textdiff/secret"
)

// invocation is a tool about to read one unit of one tree.
type invocation struct {
	unit
	ctx     context.Context
	tool    *tool
	repo    *gitsrc.Repo
	tree    *gitsrc.Tree
	trusted bool

	program string
	env     []string
	folder  *workspace.Folder
	// printed, if set, answers every call in the program's place.
	printed *output
}

// output is what a program printed, and its exit status.
type output struct {
	stdout, stderr string
	status         int
}

// exec runs the program in the unit's folder. Every exit status is an answer.
func (c *invocation) exec(args ...string) (output, error) {
	if c.printed != nil {
		return *c.printed, nil
	}
	// Windows runs a batch file, as npm installs, through a shell that no quoting tames.
	if line := strings.Join(args, " "); hasExtension(c.program, ".cmd", ".bat") && strings.ContainsAny(line, `&|<>^%!"`) {
		return output{}, fmt.Errorf("%s cannot safely be given %s", filepath.Base(c.program), line)
	}
	cmd := child.Command(c.ctx, c.program, args...)
	cmd.Dir = c.workDir()
	cmd.Env = append(slices.Clone(c.env), "NO_COLOR=1", "PWD="+cmd.Dir)
	stdout, stderr := child.Capture{Limit: maxOutput}, child.Capture{Limit: maxOutput}
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	out := output{stdout.Text(), stderr.Text(), cmd.ProcessState.ExitCode()}
	const notFound = 127 // as a version manager's shim exits with nothing behind it
	switch {
	case c.ctx.Err() != nil:
		return out, context.Cause(c.ctx)
	case stdout.Err() != nil, stderr.Err() != nil:
		return out, cmp.Or(stdout.Err(), stderr.Err())
	case out.status == notFound:
		return out, unavailable(fmt.Sprintf("%s does not start (%s): %s", c.tool.program, c.said(out), c.tool.install))
	case out.status >= 0 && (errors.As(err, new(*exec.ExitError)) || errors.Is(err, exec.ErrWaitDelay)):
		return out, nil
	}
	return out, err
}

// execJSON is exec for a program that prints one JSON value and exits with 0
// or 1, unless it fails.
func execJSON[T any](c *invocation, args ...string) (answer T, err error) {
	out, err := c.exec(args...)
	if err == nil && (out.status > 1 || json.Unmarshal([]byte(out.stdout), &answer) != nil) {
		err = c.crash(out)
	}
	return answer, err
}

// crash is the error for output that is not a list of diagnostics.
func (c *invocation) crash(out output) error {
	return fmt.Errorf("%s gave no result (exit status %d): %s", c.tool.program, out.status, c.said(out))
}

// said shortens a program's complaint to its two ends, where the cause is.
func (c *invocation) said(out output) string {
	const runes = 200
	said := []rune(c.tidy(cmp.Or(strings.TrimSpace(out.stderr), strings.TrimSpace(out.stdout), "it printed nothing")))
	if len(said) > 2*runes {
		return string(said[:runes]) + " … " + string(said[len(said)-runes:])
	}
	return string(said)
}

// tidy makes a tool's words one line, without credentials or our folder's name.
func (c *invocation) tidy(text string) string {
	text = strings.ReplaceAll(text, c.folder.Dir+string(filepath.Separator), "")
	return textdiff.SingleSpaced(secret.Redact(text))
}

// abs returns where a file of the tree is on disk.
func (c *invocation) abs(file string) string { return filepath.Join(c.folder.Dir, file) }

func (c *invocation) workDir() string { return c.abs(c.Dir) }

// scratch names a file of this project's own among the tool's caches.
func (c *invocation) scratch(name string) string {
	key := cache.KeyOf(c.Dir, name)
	return filepath.Join(c.folder.Scratch, fmt.Sprintf("%x", key[:6]))
}

// arguments names files of the tree so that none can pass for an option.
func (c *invocation) arguments(files []string) []string {
	args := make([]string, len(files))
	for i, file := range files {
		relative, _ := filepath.Rel(c.workDir(), c.abs(file)) // both are absolute
		args[i] = "." + string(filepath.Separator) + relative
	}
	return args
}

// fileOf turns a name that the tool printed into a path from the root. Of a
// file elsewhere it returns the absolute name.
func (c *invocation) fileOf(name string) string {
	if name == "" {
		return ""
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(c.workDir(), name)
	}
	return filepath.ToSlash(strings.TrimPrefix(filepath.Clean(name), c.folder.Dir+string(filepath.Separator)))
}

// maxOutput is some hundred thousand diagnostics.
const maxOutput = 128 << 20
