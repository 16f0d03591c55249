package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"time"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/pipeline"
	"review/cmd/internal/terminal"
	"review/cmd/internal/web"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "read a branch in the browser, with the findings on its lines, and comment on it",
		Flags: append([]cli.Flag{
			&cli.Uint16Flag{Name: "port", Usage: "listen on port `N` of 127.0.0.1; 0 is any", DefaultText: fmt.Sprint(web.DefaultPort, ", or any if that is taken")},
			&cli.BoolFlag{Name: "no-open", Usage: "print the address, and open no browser"},
			&cli.StringFlag{Name: "root", Usage: "serve every repository in `DIR`", TakesFile: true, Validator: notEmpty},
			&cli.IntFlag{Name: "retention-days", Usage: "at the start, delete the reviews not touched for `N` days", DefaultText: "keep all", Validator: isDayCount},
		}, settingFlags()...),
		Action: noArguments(serve),
	}
}

// isDayCount has a ceiling, as a date far enough back wraps into the future.
func isDayCount(days int) error {
	if days < 1 || days > 100_000 {
		return errors.New("it must be from 1 to 100000")
	}
	return nil
}

func serve(ctx context.Context, c *cli.Command) error {
	repositories, err := servedRepositories(ctx, c.String("root"))
	if err != nil {
		return err
	}
	// A misspelt rule is told now. Faulty settings wait for the page, as the
	// branch under review may have its own.
	if _, err := pipeline.OpenCatalogue(ctx, repositories[0].Dir, settingsOf(c)); errors.As(err, new(pipeline.UsageError)) {
		return err
	}
	port := int(c.Uint16("port"))
	if !c.IsSet("port") {
		port = web.DefaultPort
	}
	server, err := web.Listen(port, repositories, settingsOf(c))
	if err != nil && !c.IsSet("port") {
		server, err = web.Listen(0, repositories, settingsOf(c))
	}
	if err != nil {
		return fmt.Errorf("%w; choose another --port", err)
	}
	if c.IsSet("retention-days") {
		if err := prune(repositories, c.Int("retention-days")); err != nil {
			return err
		}
	}
	fmt.Println(server.URL())
	terminal.Say("serving until Ctrl-C; whoever has that address can read the code")
	if !c.Bool("no-open") {
		go openBrowser(server.TicketURL())
	}
	return server.Serve(ctx)
}

func servedRepositories(ctx context.Context, root string) ([]web.Repository, error) {
	if root != "" {
		return web.RepositoriesUnder(ctx, root, func(err error) { terminal.Say("leaving out %v", err) })
	}
	repository, err := web.RepositoryAt(ctx, ".")
	if err != nil {
		return nil, fmt.Errorf("%w; for a folder of repositories, use --root", err)
	}
	return []web.Repository{repository}, nil
}

func prune(repositories []web.Repository, days int) error {
	for _, repository := range repositories {
		branches, err := repository.Store.Prune(time.Now().AddDate(0, 0, -days))
		if err != nil {
			return err
		}
		for _, branch := range branches {
			terminal.Say("deleted the review of %s in %s", branch, repository.Name)
		}
	}
	return nil
}

// openBrowser is not tied to our lifetime, as the browser is the user's.
func openBrowser(url string) {
	opener := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", url)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	if err := opener.Run(); err != nil {
		terminal.Say("no browser opened (%v): open the address above", err)
	}
}
