package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/pipeline"
	"review/cmd/internal/terminal"
	"review/jobs/provider"
	"review/report"
)

func reviewCommand(paths []string) *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "review a git change with static checks, analysers and narrow model jobs",
		UsageText: "review [options] [REV | A..B | A...B] [-- PATH...]\nreview COMMAND [options]",
		Description: `review                              the staged change
review HEAD                         the last commit
review --base main --worktree       this branch, with uncommitted work
review --provider none -- src/      static findings only, in one folder
review --json --baseline last.json  what was fixed and what is new
review --base main --fail-on must-fix --format github    in CI`,
		Flags:  slices.Concat(changeFlags(), settingFlags(), outputFlags()),
		Action: func(ctx context.Context, c *cli.Command) error { return review(ctx, c, paths) },
	}
}

func outputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "message-file", Usage: "judge the commit message in `FILE` too", Category: ofChange, Local: true, TakesFile: true, Validator: notEmpty},
		&cli.StringSliceFlag{Name: "accept", Usage: "let these finding or rule `IDS` through for this run", Category: ofRules, Local: true},
		jsonFlag(),
		&cli.StringFlag{Name: "format", Usage: "print as `NAME`: " + strings.Join(report.FormatNames(), ", "), Value: "text", Category: ofOutput, Local: true},
		&cli.StringFlag{Name: "baseline", Usage: "compare with the JSON report in `FILE`", Category: ofOutput, Local: true, TakesFile: true, Validator: notEmpty},
		&cli.BoolFlag{Name: "show", Usage: "print what each job would send, and ask nothing", Category: ofOutput, Local: true},
		&cli.BoolFlag{Name: "verbose", Usage: "also print ids, what was dismissed or dropped, and timings", Category: ofOutput, Local: true},
		&cli.BoolFlag{Name: "exit-code", Usage: "for hooks: exit 1 if a must-fix stands", Category: ofOutput, Local: true},
		&cli.StringFlag{Name: "fail-on", Usage: "for CI: exit 3 on a finding at `LEVEL` or above, 1 if incomplete", Category: ofOutput, Local: true},
	}
}

// output is what becomes of a report.
type output struct {
	format  report.Format
	gate    gate
	verbose bool
}

func review(ctx context.Context, c *cli.Command, paths []string) (err error) {
	out := output{verbose: c.Bool("verbose")}
	if out.gate, err = gateOf(c); err != nil {
		return err
	}
	if out.format, err = formatOf(c); err != nil {
		return err
	}
	request, err := requestOf(c, paths)
	if err != nil {
		return err
	}
	return reviewAndPrint(ctx, request, out)
}

func reviewAndPrint(ctx context.Context, request pipeline.Request, out output) error {
	status := terminal.NewStatus(out.verbose)
	request.Observer = status
	outcome, err := pipeline.Review(ctx, request)
	status.Close()
	if err != nil {
		return err
	}
	if err := out.print(outcome); err != nil {
		return err
	}
	if outcome.NoProvider && out.format.Name == report.Text.Name && request.Change.MessageFile == "" && canOffer() {
		if request.Flags.Provider, err = offerChain(ctx); err != nil {
			return err
		}
		if request.Flags.Provider == provider.Chain {
			return reviewAndPrint(ctx, request, out)
		}
		outcome.NoProvider = request.Flags.Provider == ""
	}
	advise(request, outcome)
	return out.gate.judge(request, outcome)
}

func requestOf(c *cli.Command, paths []string) (request pipeline.Request, err error) {
	request = pipeline.Request{Flags: settingsOf(c), Show: c.Bool("show")}
	if request.Change, err = changeSpec(c, paths); err != nil {
		return request, err
	}
	request.Change.MessageFile = c.String("message-file")
	if file := c.String("baseline"); file != "" {
		if request.Baseline, err = report.Read(file); err != nil {
			return request, fmt.Errorf("--baseline: %w", err)
		}
	}
	return request, nil
}

func formatOf(c *cli.Command) (report.Format, error) {
	name := c.String("format")
	if c.Bool("json") {
		if c.IsSet("format") && !strings.EqualFold(name, "json") {
			return report.Format{}, usagef("--json and --format %s cannot be combined", name)
		}
		name = "json"
	}
	format, err := report.FormatNamed(name)
	return format, pipeline.Usage(err)
}

func (out output) print(outcome *pipeline.Outcome) error {
	packets := os.Stdout
	if out.format.Name != report.Text.Name { // a program is reading stdout
		packets = os.Stderr
	}
	for _, packet := range outcome.Packets {
		fmt.Fprintf(packets, "=== %s ===\n%s\n\n", packet.Job, report.InertLines(strings.TrimSpace(packet.Prompt)))
	}
	style := terminal.Style()
	style.Verbose, style.Explain = out.verbose, outcome.Catalogue.Rule
	return out.format.Write(os.Stdout, outcome.Report, style)
}

// advise writes usage and hints to stderr.
func advise(request pipeline.Request, outcome *pipeline.Outcome) {
	if usage := outcome.Report.Usage; usage.In+usage.Out+usage.Replayed > 0 {
		line := fmt.Sprintf("%s: %d tokens in (%d cached), %d out, %s replayed",
			outcome.Report.Provider, usage.In, usage.Cached, usage.Out, report.Count(usage.Replayed, "item"))
		if usage.USD > 0 {
			line += fmt.Sprintf(", $%.4f", usage.USD)
		}
		terminal.Say("%s", line)
	}
	change := request.Change
	if outcome.NoProvider {
		terminal.Say("to add a model, pass --provider chain (or api, openai, claude, agent, …) or set REVIEW_PROVIDER; --provider none means static only")
	} else if outcome.Report.Status == report.Empty && change.Revision+change.Base+change.MessageFile == "" && !change.Worktree {
		terminal.Say("nothing is staged; try --worktree for uncommitted work, or `review HEAD` for the last commit")
	}
}
