// Command review reviews a git change with static checks, the language's
// analysers and narrow model jobs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/urfave/cli/v3"

	_ "review/cmd/internal/heapfloor"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/terminal"
)

// Exit statuses. A crash exits with 2 as well, which hooks let through.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitFailOn      = 3
	exitInterrupted = 130
)

// windDown is how long an interrupted run may take to end its children and
// store its work. Code that only computes does not watch for the signal.
const windDown = 3 * time.Second

// version is set when a release is linked.
var version string

// commands lists every subcommand.
func commands() []*cli.Command {
	return []*cli.Command{
		rulesCommand(),
		postCommand(),
		doctorCommand(),
		serveCommand(),
		exportCommand(),
		benchCommand(),
		evalCommand(),
		hookCommand(),
		agentCommand(),
		answerCommand(),
		mcpCommand(),
		cacheCommand(),
	}
}

// exit ends the program with a status. It is for an outcome that is no error,
// such as a closed gate, and has been explained already.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		stop() // a second signal kills at once
		time.Sleep(windDown)
		os.Exit(statusOf(ctx, ctx.Err()))
	})
	os.Exit(statusOf(ctx, run(ctx, os.Args)))
}

func run(ctx context.Context, args []string) error {
	// The parser drops "--", which is all that tells a path from a revision.
	var paths []string
	if at := slices.Index(args, "--"); at >= 0 && !slices.ContainsFunc(commands(), func(c *cli.Command) bool { return c.HasName(args[1]) }) {
		args, paths = args[:at], args[at+1:]
	}
	root := reviewCommand(paths)
	root.Commands = commands()
	root.Version = currentVersion()
	root.EnableShellCompletion = true
	root.ConfigureShellCompletionCommand = func(completion *cli.Command) { completion.Hidden = false }
	root.ExitErrHandler = func(context.Context, *cli.Command, error) {}
	reportUsageErrors(root)
	return root.Run(ctx, args)
}

func reportUsageErrors(command *cli.Command) {
	command.OnUsageError = func(_ context.Context, c *cli.Command, err error, _ bool) error {
		return pipeline.Usage(fmt.Errorf("%w; see `%s --help`", err, c.FullName()))
	}
	for _, sub := range command.Commands {
		reportUsageErrors(sub)
	}
}

func statusOf(ctx context.Context, err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exit](err); ok {
		return int(status)
	}
	if ctx.Err() != nil {
		terminal.Say("interrupted")
		return exitInterrupted
	}
	terminal.Say("%v", err)
	_, badFlag := errors.AsType[pipeline.UsageError](err)
	if _, badCommand := errors.AsType[cli.ExitCoder](err); badFlag || badCommand && isFromParser(err) {
		return exitUsage
	}
	return exitFailed
}

// isFromParser tells the parser's own errors from a child process's, which has
// an exit code too but always reaches us wrapped.
func isFromParser(err error) bool { return errors.Unwrap(err) == nil }

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	if version == "" {
		return "devel"
	}
	return version
}

// usagef is the error for a command line that makes no sense.
func usagef(format string, args ...any) error { return pipeline.Usage(fmt.Errorf(format, args...)) }

// noArguments guards a command that takes none, so that a misspelt subcommand
// is not taken for its parent.
func noArguments(action cli.ActionFunc) cli.ActionFunc {
	return func(ctx context.Context, c *cli.Command) error {
		if c.NArg() > 0 {
			return usagef("unexpected argument %q; see `%s --help`", c.Args().First(), c.FullName())
		}
		return action(ctx, c)
	}
}
