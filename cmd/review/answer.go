package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/pipeline"
	"review/cmd/internal/terminal"
	"review/jobs/provider"
)

func answerCommand() *cli.Command {
	return &cli.Command{
		Name:      "answer",
		Usage:     "answer an open ask of --provider agent, with JSON on stdin",
		ArgsUsage: "ID",
		Description: `review --provider agent --json                lists the asks
echo '{"findings": []}' | review answer ID    answers one
review --provider agent --json                goes on from there`,
		Action: answerAsk,
	}
}

func answerAsk(ctx context.Context, c *cli.Command) error {
	if c.NArg() != 1 || terminal.Is(os.Stdin) {
		return usagef("give one ask's id, and the answer on stdin: review answer ID < answer.json")
	}
	text, err := io.ReadAll(io.LimitReader(os.Stdin, provider.MaxAnswerBytes+1))
	if err != nil {
		return err
	}
	if err := pipeline.Answer(ctx, "", c.Args().First(), string(text)); err != nil {
		return err
	}
	fmt.Println("Answer kept. When every ask is answered, run the review again.")
	return nil
}
