package main

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/urfave/cli/v3"
)

//go:embed agent.md
var agentInstructions string

func agentCommand() *cli.Command {
	return &cli.Command{
		Name:        "agent",
		Usage:       "print instructions for a coding agent",
		Description: "review agent >> AGENTS.md",
		Action: noArguments(func(context.Context, *cli.Command) error {
			_, err := fmt.Print(agentInstructions)
			return err
		}),
	}
}
