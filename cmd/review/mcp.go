package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/mcp"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "serve reviews to a coding agent, by the Model Context Protocol on stdio",
		Description: `claude mcp add review -- review mcp    the agent is the model, unless you have named a provider
review mcp --provider api              a second model reviews the agent's work`,
		Flags: append(settingFlags(), &cli.StringFlag{Name: "dir", Usage: "serve the repository at `PATH`", DefaultText: "the current one", TakesFile: true}),
		Action: noArguments(func(ctx context.Context, c *cli.Command) error {
			return mcp.Serve(ctx, mcp.Options{Dir: c.String("dir"), Flags: settingsOf(c), Version: currentVersion()})
		}),
	}
}
