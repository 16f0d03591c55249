package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/github"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/terminal"
	"review/criteria"
	"review/report"
)

// postTimeout outlasts a few of GitHub's minute-long pauses.
const postTimeout = 10 * time.Minute

func postCommand() *cli.Command {
	return &cli.Command{
		Name:  "post",
		Usage: "publish a saved report on a pull request",
		Action: func(context.Context, *cli.Command) error {
			return usagef("say where to post: `review post github REPORT`")
		},
		Commands: []*cli.Command{{
			Name:      "github",
			Usage:     "comment on a GitHub pull request, with the token in GITHUB_TOKEN",
			ArgsUsage: "[REPORT]",
			Description: `review --base origin/main --json > report.json
review post github report.json --status            in GitHub Actions
review post github --repo OWNER/NAME --pr 12 < report.json`,
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "repo", Usage: "the repository, as `OWNER/NAME`", DefaultText: "$GITHUB_REPOSITORY"},
				&cli.IntFlag{Name: "pr", Usage: "the pull request's `NUMBER`", DefaultText: "the event's", Validator: positive},
				&cli.StringFlag{Name: "commit", Usage: "the `ID` of the reviewed commit", DefaultText: "the event's head"},
				&cli.StringFlag{Name: "api-url", Usage: "the `URL` of the REST API", DefaultText: "$GITHUB_API_URL, or GitHub's own"},
				&cli.BoolFlag{Name: "annotate", Usage: "only print annotations and write the job's summary, which needs no token"},
				&cli.BoolFlag{Name: "status", Usage: "set a commit status too"},
				&cli.StringFlag{Name: "status-level", Usage: "the status fails on a finding at `LEVEL` or above", DefaultText: string(criteria.MustFix)},
			},
			Action: postToGitHub,
		}},
	}
}

func postToGitHub(ctx context.Context, c *cli.Command) (err error) {
	var gate criteria.Severity
	if c.Bool("status") || c.IsSet("status-level") {
		if gate, err = criteria.ParseSeverity(cmp.Or(c.String("status-level"), string(criteria.MustFix))); err != nil {
			return usagef("--status-level: %v", err)
		}
	}
	target := github.Target{API: c.String("api-url"), Repository: c.String("repo"), Number: c.Int("pr"), Commit: c.String("commit")}
	saved, err := reportToPost(c)
	if err != nil {
		return err
	}
	if c.Bool("annotate") {
		return annotate(saved)
	}
	if err := target.Complete(); err != nil {
		return pipeline.Usage(err)
	}
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	posted, err := github.Post(ctx, target, saved, gate)
	switch {
	case errors.Is(err, github.ErrReadOnly):
		terminal.Say("%v; printing annotations instead", err)
		return annotate(saved)
	case err != nil:
		return err
	case posted.Superseded != "":
		terminal.Say("no comments posted: the pull request has moved on to %s", posted.Superseded)
		return nil
	case posted.Refused != nil:
		terminal.Say("%v; the findings are in the summary", posted.Refused)
	}
	terminal.Say("%s#%d: %s, %d closed, %s in the summary", target.Repository, target.Number,
		report.Count(posted.Inline, "new comment"), posted.Closed, report.Count(posted.Summarised, "finding"))
	return nil
}

func reportToPost(c *cli.Command) (*report.Report, error) {
	file := c.Args().First()
	switch {
	case c.NArg() > 1, file == "" && terminal.Is(os.Stdin):
		return nil, usagef("give one report, as `review --json` wrote it")
	case file != "" && file != "-":
		return report.Read(file)
	}
	raw, err := io.ReadAll(os.Stdin)
	if err != nil {
		return nil, err
	}
	return report.Parse(raw)
}

// annotate shows a report in the ways that need no token. The job's summary has
// room for what the limit of ten annotations a level leaves out.
func annotate(saved *report.Report) error {
	write := func(name string, to io.Writer) error {
		format, err := report.FormatNamed(name)
		if err != nil {
			return err
		}
		return format.Write(to, saved, report.Style{})
	}
	name := os.Getenv("GITHUB_STEP_SUMMARY")
	if err := write("github", os.Stdout); err != nil || name == "" {
		return err
	}
	summary, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("GITHUB_STEP_SUMMARY: %w", err)
	}
	return errors.Join(write("markdown", summary), summary.Close())
}
