package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/hook"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/cmd/internal/terminal"
	"review/gitsrc"
	"review/report"
)

func hookCommand() *cli.Command {
	return &cli.Command{
		Name:  "hook",
		Usage: "review each commit as it is made, by a person or by Claude Code",
		Commands: []*cli.Command{
			{
				Name:  "install",
				Usage: "write the commit-msg hook, which passes these options on",
				Description: `review hook install                    with your usual provider, for up to 60 s
review hook install --provider none    instant: checks and analysers only`,
				Flags:  append(settingFlags(), &cli.BoolFlag{Name: "force", Usage: "move another commit-msg hook aside"}),
				Action: noArguments(installHook),
			},
			{Name: "uninstall", Usage: "remove the commit-msg hook, if it is ours", Action: noArguments(uninstallHook)},
			{
				Name: "commit-msg", Usage: "be the hook, for pre-commit, lefthook or husky", ArgsUsage: "MESSAGE_FILE",
				Flags: settingFlags(), Action: commitMessageHook,
			},
			{Name: "claude", Usage: "answer a PreToolUse event of Claude Code's on stdin", Flags: settingFlags(), Action: noArguments(claudeHook)},
		},
	}
}

func installHook(ctx context.Context, c *cli.Command) error {
	file, shared, err := hookLocation(ctx)
	if err != nil {
		return err
	}
	// A hook with a bad option would let every commit through.
	catalogue, err := pipeline.OpenCatalogue(ctx, "", settingsOf(c))
	if err == nil && catalogue.Provider != "" {
		_, err = catalogue.NewProvider(nil, new(terminal.Status))
	}
	if err != nil {
		return err
	}
	binary, err := ownPath()
	if err != nil {
		return err
	}
	flags, err := hookFlags(c)
	if err != nil {
		return err
	}
	script := hook.Script(binary, flags)
	if shared {
		fmt.Printf("core.hooksPath is set, so nothing was written. Put this in %s and make it executable:\n\n%s", report.Inert(file), script)
	} else {
		backup, err := hook.Install(file, script, c.Bool("force"))
		if err != nil {
			return err
		}
		fmt.Println("Installed", report.Inert(file))
		if backup != "" {
			fmt.Println("The hook that was there is now", report.Inert(backup))
		}
	}
	if catalogue.Provider == "" {
		fmt.Println("No model is named, so each review will say that it is incomplete. Install again with --provider chain, or with --provider none for static only.")
	}
	fmt.Printf("\nTo review Claude Code's commits before they run, add this to .claude/settings.local.json:\n\n%s\n",
		hook.ClaudeStanza(binary, flags, hookSettings(c).Timeout))
	return nil
}

// hookFlags writes out the options that were given, and the deadline.
func hookFlags(c *cli.Command) (flags []string, err error) {
	for _, flag := range settingFlags() {
		name := flag.Names()[0]
		if !c.IsSet(name) {
			continue
		}
		switch value := c.Value(name).(type) {
		case bool:
			if value {
				flags = append(flags, "--"+name)
			}
		case []string:
			flags = append(flags, "--"+name, strings.Join(value, ","))
		default:
			flags = append(flags, "--"+name, fmt.Sprint(value))
		}
		if name == "rules" { // the hook runs in another folder
			flags[len(flags)-1], err = filepath.Abs(c.String(name))
		}
	}
	if !c.IsSet("timeout") {
		flags = append(flags, "--timeout", fmt.Sprint(hook.Deadline.Seconds(), "s"))
	}
	return flags, err
}

// ownPath keeps the links in the path that we were started by, since a package
// manager's link outlives the versioned folder behind it.
func ownPath() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	// Each is empty if it fails, and then not the same file.
	started, _ := exec.LookPath(os.Args[0])
	link, _ := os.Stat(started)
	target, _ := os.Stat(executable)
	if os.SameFile(link, target) {
		return filepath.Abs(started)
	}
	return executable, nil
}

func uninstallHook(ctx context.Context, _ *cli.Command) error {
	file, _, err := hookLocation(ctx)
	if err != nil {
		return err
	}
	removed, err := hook.Uninstall(file)
	if err != nil {
		return err
	}
	if removed {
		fmt.Println("Removed", report.Inert(file))
	} else {
		fmt.Println("Nothing was removed: no hook of ours is at", report.Inert(file))
	}
	return nil
}

func hookLocation(ctx context.Context) (file string, shared bool, err error) {
	repo, err := gitsrc.Open(ctx, "")
	if err != nil {
		return "", false, err
	}
	defer repo.Close()
	return hook.Location(repo)
}

// commitMessageHook takes the file as an argument, as hook managers put the
// user's own options between the command and the file.
func commitMessageHook(ctx context.Context, c *cli.Command) error {
	if c.NArg() != 1 {
		return usagef("give the file that holds the commit message")
	}
	request := pipeline.Request{Change: gitsrc.Spec{MessageFile: c.Args().First()}, Flags: hookSettings(c)}
	return reviewAndPrint(ctx, request, output{format: report.Text, gate: hookGate})
}

func claudeHook(ctx context.Context, c *cli.Command) error {
	return hook.Claude(ctx, os.Stdin, os.Stdout, hookSettings(c))
}

func hookSettings(c *cli.Command) settings.Flags {
	flags := settingsOf(c)
	flags.Timeout = cmp.Or(flags.Timeout, hook.Deadline)
	return flags
}
