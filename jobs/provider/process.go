package provider

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"review/gitsrc/child"
	"review/textdiff"
)

// output is what a program that has ended left behind.
type output struct {
	stdout, stderr string
	status         int
}

// execute runs a program with input on its stdin. That it ends with a failure
// is no error here: its output says why.
func execute(ctx context.Context, cmd *exec.Cmd, input string) (output, error) {
	stdout, stderr := child.Capture{Limit: maxReplyBytes}, child.Capture{Limit: maxReplyBytes}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return output{}, context.Cause(ctx)
	case stdout.Err() != nil, stderr.Err() != nil:
		return output{}, cmp.Or(stdout.Err(), stderr.Err())
	case cmd.ProcessState == nil:
		return output{}, fail(ErrUnavailable, "%v", err)
	}
	return output{stdout.Text(), stderr.Text(), cmd.ProcessState.ExitCode()}, nil
}

// failure explains a program that failed and did not say why in its own format.
func (o output) failure(name string) error {
	// The cause comes after any banner and warnings, and before a stack trace.
	var said []string
	for _, line := range textdiff.Lines(cmp.Or(strings.TrimSpace(o.stderr), o.stdout)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "at ") {
			said = append(said, line)
		}
	}
	const lines = 4
	message := strings.Join(said[max(len(said)-lines, 0):], " ")
	return fail(kindOf(0, message), "%s", strings.TrimSuffix(fmt.Sprintf("%s exited with status %d: %s", name, o.status, brief(message)), ": "))
}
