package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/cmd/internal/terminal"
	"review/gitsrc"
	"review/report"
)

// Categories of flags in the help.
const (
	ofChange = "Choosing the change"
	ofRules  = "Choosing rules"
	ofModels = "Models"
	ofOutput = "Output"
)

// changeFlags choose a change. All flags are local, so that a subcommand takes
// only those that it lists.
func changeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "base", Usage: "review from the merge base with `REF`", Category: ofChange, Local: true, Validator: notEmpty},
		&cli.BoolFlag{Name: "worktree", Usage: "review staged, unstaged and untracked work", Category: ofChange, Local: true},
	}
}

func changeSpec(c *cli.Command, paths []string) (gitsrc.Spec, error) {
	spec := gitsrc.Spec{Revision: c.Args().First(), Base: c.String("base"), Worktree: c.Bool("worktree"), Paths: paths}
	if c.NArg() > 1 {
		return spec, usagef("give one commit or range, not %s; paths go after --", strings.Join(c.Args().Slice(), " "))
	}
	if c.NArg() == 1 && spec.Revision == "" {
		return spec, usagef("the revision is empty")
	}
	return spec, pipeline.Usage(spec.Validate())
}

// settingFlags are the flags that settingsOf reads.
func settingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "only", Usage: "run only these `IDS`: rules, jobs, analysers, or checks, analyzers, jobs", Category: ofRules, Local: true},
		&cli.StringSliceFlag{Name: "skip", Usage: "leave out these `IDS`", Category: ofRules, Local: true},
		rulesFlag(),
		&cli.BoolFlag{Name: "trust", Usage: "let analysers run this repository's code", Category: ofRules, Local: true},
		&cli.StringFlag{Name: "provider", Usage: "ask `NAME`: chain, api, openai, claude, codex, gemini, pi, command, agent or none", Category: ofModels, Local: true},
		&cli.StringFlag{Name: "model", Usage: "the provider's `MODEL`", Category: ofModels, Local: true},
		&cli.IntFlag{Name: "budget", Usage: "spend at most this many `TOKENS`", DefaultText: fmt.Sprint(settings.DefaultBudget), Category: ofModels, Local: true, Validator: positive},
		&cli.StringFlag{Name: "timeout", Usage: "stop after `TIME`, and name what was left", DefaultText: "5m", Category: ofModels, Local: true, Validator: isDuration},
		&cli.IntFlag{Name: "concurrency", Usage: "ask `N` questions at once", DefaultText: fmt.Sprint(settings.DefaultConcurrency), Category: ofModels, Local: true, Validator: positive},
		&cli.BoolFlag{Name: "deep", Usage: "let the defects job read and search the repository", Category: ofModels, Local: true},
		&cli.BoolFlag{Name: "fresh", Usage: "ask again, and replace the stored answers", Category: ofModels, Local: true},
		&cli.BoolFlag{Name: "no-verify", Usage: "skip the second reading of the model's findings", Category: ofModels, Local: true},
	}
}

func settingsOf(c *cli.Command) settings.Flags {
	var timeout settings.Duration
	_ = timeout.UnmarshalText([]byte(c.String("timeout"))) // valid or unset
	return settings.Flags{
		Provider: c.String("provider"), Model: c.String("model"),
		Only: c.StringSlice("only"), Skip: c.StringSlice("skip"), Accept: c.StringSlice("accept"),
		Budget: c.Int("budget"), Timeout: time.Duration(timeout), Concurrency: c.Int("concurrency"),
		Rules: c.String("rules"), Trust: c.Bool("trust"), Fresh: c.Bool("fresh"), NoVerify: c.Bool("no-verify"), Deep: c.Bool("deep"),
	}
}

func rulesFlag() cli.Flag {
	return &cli.StringFlag{Name: "rules", Usage: "add the criteria in the file or folder at `PATH`", Category: ofRules, Local: true, TakesFile: true}
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print JSON", Category: ofOutput, Local: true}
}

// printJSON prints a command's result under --json.
func printJSON[T any](result T) error {
	return report.WriteJSON(os.Stdout, result, terminal.Is(os.Stdout))
}

func notEmpty(value string) error {
	if value == "" {
		return errors.New("it is empty")
	}
	return nil
}

func positive(value int) error {
	if value < 1 {
		return errors.New("it must be 1 or more")
	}
	return nil
}

func isDuration(value string) error { return new(settings.Duration).UnmarshalText([]byte(value)) }
