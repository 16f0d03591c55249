package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/comments"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/web"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       "print a branch's open comments and findings as Markdown, for an agent",
		Description: "It asks no model: the jobs' findings are those of earlier runs. The base and scope default to those last chosen in `review serve`.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "branch", Usage: "export the review of `NAME`", DefaultText: "the one checked out", Category: ofChange, Validator: notEmpty},
			&cli.StringFlag{Name: "base", Usage: "start from the merge base with `REF`", Category: ofChange, Validator: notEmpty},
			&cli.StringFlag{Name: "scope", Usage: "count lines in this `WORK`: commits, everything, uncommitted or staged", Category: ofChange, Validator: notEmpty},
		}, settingFlags()...),
		Action: noArguments(export),
	}
}

func export(ctx context.Context, c *cli.Command) error {
	repository, err := web.RepositoryAt(ctx, ".")
	if err != nil {
		return err
	}
	asked := comments.Selection{Branch: c.String("branch"), Base: c.String("base"), Scope: comments.Scope(c.String("scope"))}
	text, err := web.Export(ctx, repository, asked, settingsOf(c))
	if errors.Is(err, comments.ErrInvalid) {
		return pipeline.Usage(err)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Print(text)
	return err
}
