package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/bench"
	"review/cmd/internal/terminal"
	"review/report"
)

func benchCommand() *cli.Command {
	return &cli.Command{
		Name:  "bench",
		Usage: "replay the static checks over history, and show how often each fires",
		Description: `review bench                          the rate of each rule over the last 200 commits
review bench --rule duplicate-body    every finding of one rule
review bench -n 500 --author alex     one author's commits

Settings come from the working tree, so an edit to .review/config.toml shows at once.`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "n", Usage: "replay the last `N` commits that are not merges", Value: bench.DefaultCommits, Validator: positive},
			&cli.StringFlag{Name: "author", Usage: "only commits whose author's name or address holds `TEXT`", Validator: notEmpty},
			&cli.StringFlag{Name: "rule", Usage: "run only the check `ID`, and list its findings", Validator: notEmpty},
			jsonFlag(),
		},
		Action: noArguments(runBench),
	}
}

func runBench(ctx context.Context, c *cli.Command) error {
	status := terminal.NewStatus(false)
	result, err := bench.Run(ctx, bench.Request{
		Commits: c.Int("n"), Author: c.String("author"), Rule: c.String("rule"),
		Progress: func(detail string) { status.Progress("bench", detail) },
	})
	status.Close()
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(result)
	} else {
		err = printBench(result, c.IsSet("rule"))
	}
	for _, gap := range result.Skipped {
		terminal.Say("skipped %.12s: %s", gap.Name, gap.Reason)
	}
	for _, gap := range result.Failed {
		terminal.Say("%s: %s", gap.Name, gap.Reason)
	}
	if err == nil && len(result.Failed) > 0 {
		return exit(exitFailed)
	}
	return err
}

func printBench(result *bench.Result, withFirings bool) error {
	if result.Commits == 0 {
		fmt.Println("No commits to replay.")
		return nil
	}
	if withFirings {
		printFirings(result.Rules[0].Firings)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "rule\tseverity\tcommits\t  rate\tfindings")
	for _, rule := range result.Rules {
		fmt.Fprintf(table, "%s\t%s\t%7d\t%5.1f%%\t%8d\n", rule.ID, rule.Severity, rule.Commits, 100*rule.Rate, len(rule.Firings))
	}
	fmt.Fprintf(table, "\nA hook would have blocked %d of %s (%.1f%%).\n", result.Blocked, report.Count(result.Commits, "commit"), 100*result.BlockedRate)
	return table.Flush()
}

func printFirings(firings []bench.Firing) {
	for i, firing := range firings {
		if i == 0 || firing.Commit != firings[i-1].Commit {
			fmt.Printf("%.12s %s\n", firing.Commit, report.Inert(firing.Subject))
		}
		line := fmt.Sprintf("[%s] %s", firing.Severity, firing.Message)
		if firing.File != "" {
			line = firing.Place() + ": " + line
		}
		fmt.Println("    " + report.Inert(line))
	}
	if len(firings) > 0 {
		fmt.Println()
	}
}
