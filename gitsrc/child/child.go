// Package child starts programs other than git so that they cannot outlive a
// review or act on the repository of the hook that started it.
package child

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// repositoryVariables tell git which repository, index and objects to use.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
}

// Command is exec.CommandContext for a program that is killed, along with its
// own children, when ctx ends. Its environment is ours without the variables
// that locate a repository.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
	cmd.WaitDelay = time.Second // a daemon that it left may hold its pipes
	tie(cmd)
	return cmd
}

// WithoutKeys returns env without the variables whose names suggest a
// credential.
func WithoutKeys(env []string) []string {
	hints := []string{"KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIAL", "CREDENTIALS", "HEADERS", "PAT"}
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		if strings.HasPrefix(name, "GIT_CONFIG_KEY_") { // git refuses to run with a gap in this list
			return false
		}
		return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return slices.Contains(hints, word) })
	})
}
