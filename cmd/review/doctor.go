package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"review/analyzers"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/jobs/provider"
	"review/report"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "show which analysers, parsers and providers are usable here",
		Description: "It contacts no provider, so it cannot tell whether a key is valid or an assistant is logged in.",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "trust", Usage: "look as a review with --trust would"}, jsonFlag()},
		Action:      noArguments(doctor),
	}
}

// diagnosis is what `review doctor --json` prints.
type diagnosis struct {
	// Setup is the repository, the settings and the choice of a provider.
	Setup     []part `json:"setup"`
	Analyzers []part `json:"analyzers"`
	Parsers   []part `json:"parsers"`
	Providers []part `json:"providers"`
}

// part is something that a review may use. If it is not usable, Detail says
// how to get it.
type part struct {
	Name   string `json:"name"`
	Usable bool   `json:"usable"`
	Detail string `json:"detail"`
}

func doctor(ctx context.Context, c *cli.Command) error {
	var d diagnosis
	var tree *gitsrc.Tree
	trusted := c.Bool("trust")
	repo, err := gitsrc.Open(ctx, "")
	if err == nil {
		defer repo.Close()
		head, err := repo.Head()
		if err != nil {
			return err
		}
		if trusted, err = pipeline.Trusted(repo, trusted); err != nil {
			return err
		}
		tree, d.Setup = repo.Tree(head.Tree), []part{{"repository", true, cmp.Or(repo.Root, repo.GitDir)}}
	} else {
		d.Setup = []part{{"repository", false, err.Error()}}
	}
	for _, status := range analyzers.Survey(ctx, repo, tree, trusted) {
		d.Analyzers = append(d.Analyzers, part{status.ID, status.Usable, status.Detail})
	}
	d.Setup, d.Parsers, d.Providers = append(d.Setup, settingParts(tree)...), parserParts(), providerParts()
	if c.Bool("json") {
		return printJSON(d)
	}
	return d.print()
}

func settingParts(tree *gitsrc.Tree) []part {
	catalogue, err := pipeline.NewCatalogue(settings.Flags{}, tree)
	if err != nil {
		return []part{{"settings", false, err.Error()}}
	}
	chosen := part{"provider", true, strings.TrimSpace(catalogue.Provider + " " + catalogue.Model)}
	if catalogue.Provider == "" {
		chosen = part{"provider", false, "none is chosen: pass --provider, or set REVIEW_PROVIDER"}
	} else if _, err := provider.New(provider.Config{Name: catalogue.Provider, Model: catalogue.Model}); err != nil {
		chosen = part{"provider", false, err.Error()}
	}
	for _, status := range provider.Survey() {
		if status.Name == catalogue.Provider && status.Missing != "" {
			chosen = part{"provider", false, status.Name + ": " + status.Missing}
		}
	}
	return []part{{"settings", true, report.Count(len(catalogue.Rules), "rule")}, chosen}
}

func parserParts() (parts []part) {
	present, absent := outline.Parsers()
	for _, name := range present {
		parts = append(parts, part{name, true, ""})
	}
	for _, name := range absent {
		parts = append(parts, part{name, false, "install a C compiler, and build review with CGO_ENABLED=1"})
	}
	return parts
}

func providerParts() (parts []part) {
	for _, status := range provider.Survey() {
		parts = append(parts, part{status.Name, status.Missing == "", status.Missing})
	}
	return append(parts, part{provider.Agent, true, ""}, part{provider.None, true, ""})
}

// print lists what is usable and needs no remark on one line, as parsers are many.
func (d diagnosis) print() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for i, parts := range [][]part{d.Setup, d.Analyzers, d.Parsers, d.Providers} {
		fmt.Fprintln(table, []string{"Setup", "\nAnalysers", "\nParsers", "\nProviders"}[i])
		var plain []string
		for _, p := range parts {
			switch {
			case !p.Usable:
				fmt.Fprintf(table, "  no\t%s\t%s\n", p.Name, report.Inert(p.Detail))
			case p.Detail != "":
				fmt.Fprintf(table, "  ok\t%s\t%s\n", p.Name, report.Inert(p.Detail))
			default:
				plain = append(plain, p.Name)
			}
		}
		if len(plain) > 0 {
			fmt.Fprintf(table, "  ok\t%s\n", strings.Join(plain, ", "))
		}
	}
	return table.Flush()
}
