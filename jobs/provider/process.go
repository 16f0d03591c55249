package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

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
	var stdout, stderr bounded
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return output{}, context.Cause(ctx)
	case stdout.overflowed, stderr.overflowed:
		return output{}, errOverflow
	case cmd.ProcessState == nil:
		return output{}, fail(ErrUnavailable, "%v", err)
	}
	return output{textdiff.Decode(stdout.data), textdiff.Decode(stderr.data), cmd.ProcessState.ExitCode()}, nil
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

var errOverflow = errors.New("the program wrote more than 16 MiB")

// bounded collects output up to a limit, and then breaks the pipe.
type bounded struct {
	data       []byte
	overflowed bool
}

func (b *bounded) Write(data []byte) (int, error) {
	if b.overflowed = len(b.data)+len(data) > maxReplyBytes; b.overflowed {
		return 0, errOverflow
	}
	b.data = append(b.data, data...)
	return len(data), nil
}
