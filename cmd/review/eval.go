package main

import (
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/eval"
	"review/cmd/internal/terminal"
)

func evalCommand() *cli.Command {
	isTrust := func(flag cli.Flag) bool { return slices.Contains(flag.Names(), "trust") } // no analyser runs
	return &cli.Command{
		Name:      "eval",
		Usage:     "score a provider on changes whose faults are known",
		ArgsUsage: "CASES",
		Description: `review eval testdata/eval --provider api                    a folder of .txtar cases
review eval pulls.json --clones src --judge --provider api  pull requests with their comments
review eval testdata/eval --provider agent --asks asks      no key: answer the files, and run again

It exits with 1 unless every case was scored.`,
		Flags: append(slices.DeleteFunc(settingFlags(), isTrust),
			&cli.StringFlag{Name: "clones", Usage: "find the repositories of pull requests in `DIR`, as owner/name or name", Value: ".", TakesFile: true},
			&cli.BoolFlag{Name: "judge", Usage: "count a match only if the model finds that finding and label say the same"},
			&cli.StringFlag{Name: "asks", Usage: "write each open ask to `DIR` as ID.md, and read ID.answer.json from there", TakesFile: true, Validator: notEmpty},
			&cli.BoolFlag{Name: "verbose", Usage: "also list what was missed or wrong", Category: ofOutput},
			jsonFlag(),
		),
		Action: runEval,
	}
}

func runEval(ctx context.Context, c *cli.Command) error {
	if c.NArg() != 1 {
		return usagef("give one folder or file of cases; see `review eval --help`")
	}
	status := terminal.NewStatus(false)
	result, err := eval.Run(ctx, eval.Request{
		Cases: c.Args().First(), Clones: c.String("clones"), Judge: c.Bool("judge"), AskDir: c.String("asks"),
		Flags: settingsOf(c), Observer: status,
	})
	status.Close()
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(result)
	} else {
		err = result.Write(os.Stdout, c.Bool("verbose"))
	}
	if err != nil || result.Unscored == 0 {
		return err
	}
	if len(result.Asks) > 0 && c.IsSet("asks") {
		terminal.Say("answer each ID.md in %s with an ID.answer.json beside it, and run this again", c.String("asks"))
	} else if len(result.Asks) > 0 {
		terminal.Say("read the asks with --json and reply with `review answer ID`, or pass --asks DIR; then run this again")
	}
	return exit(exitFailed)
}
