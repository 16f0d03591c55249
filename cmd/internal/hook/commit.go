// Package hook fits reviews into git's commit-msg hook and Claude Code's hooks.
package hook

import (
	"os"
	"path/filepath"
	"strings"

	"review/gitsrc"
)

// IsRunning reports whether `git commit` or `git merge` started this process.
func IsRunning() bool { return os.Getenv("GIT_INDEX_FILE") != "" }

// CommitAgain returns the command that repeats the commit being made, with the
// message in file.
func CommitAgain(file string, amends bool) string {
	words := []string{"git", "commit"}
	if amends {
		words = append(words, "--amend")
	}
	// Git stages into a temporary index for -a, and into another for paths.
	index := filepath.Base(os.Getenv("GIT_INDEX_FILE"))
	if index == "index.lock" {
		words = append(words, "-a")
	}
	// Without these, the comments and the diff in the file would be committed.
	if gitsrc.EditorRan() {
		words = append(words, "-e")
	}
	if text, _ := os.ReadFile(file); strings.Contains(string(text), gitsrc.Scissors) {
		words = append(words, "-v")
	}
	if absolute, err := filepath.Abs(file); err == nil && os.Getenv("GIT_PREFIX") != "" {
		file = absolute // the user is in a subfolder, and we are not
	}
	words = append(words, "-F", quote(file))
	if strings.HasPrefix(index, "next-index") {
		words = append(words, "PATH...")
	}
	return strings.Join(words, " ")
}

// quote makes text one word for a POSIX shell.
func quote(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./=,:-") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
