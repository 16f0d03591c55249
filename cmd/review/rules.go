package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/cmd/internal/terminal"
	"review/criteria"
	"review/report"
)

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name:      "rules",
		Usage:     "explain the checks, analysers and criteria",
		ArgsUsage: "[JOB | RULE]",
		Description: `review rules                    one line for each rule
review rules duplicate-body     one rule in full
review rules tests              the criteria of one job
review rules --for db/up.sql    what applies to one file
review rules --dismissed        which rules people dismiss, where and why`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "for", Usage: "show what applies to the file at `PATH`", TakesFile: true, Validator: notEmpty},
			&cli.BoolFlag{Name: "dismissed", Usage: "count the dismissals of each rule"},
			rulesFlag(), jsonFlag(),
		},
		Action: rules,
	}
}

// ruleList is what `review rules --json` prints.
type ruleList struct {
	Rules    []pipeline.Explanation `json:"rules"`
	Guidance []criteria.Guidance    `json:"guidance,omitempty"`
}

func rules(ctx context.Context, c *cli.Command) error {
	if c.NArg() > 1 {
		return usagef("give one job or rule")
	}
	name := c.Args().First()
	if c.Bool("dismissed") {
		return dismissed(ctx, name, c.Bool("json"))
	}
	catalogue, err := pipeline.OpenCatalogue(ctx, "", settings.Flags{Rules: c.String("rules")})
	if err != nil {
		return err
	}
	var list ruleList
	if list.Rules, err = catalogue.Explain(name); err != nil {
		return err
	}
	if file := c.String("for"); file != "" {
		if list.Rules, list.Guidance, err = catalogue.For(file, list.Rules); err != nil {
			return err
		}
	}
	if c.Bool("json") {
		return printJSON(list)
	}
	if name == "" {
		summarise(list.Rules)
	} else {
		for _, rule := range list.Rules {
			describe(rule)
		}
	}
	for _, guidance := range list.Guidance {
		fmt.Println(report.InertLines(fmt.Sprintf("\nGuidance for %s (%s)\n%s", guidance.Job, guidance.Name, guidance.Text)))
	}
	return nil
}

func summarise(rules []pipeline.Explanation) {
	var groups []string
	for _, rule := range rules {
		if !slices.Contains(groups, rule.Group) {
			groups = append(groups, rule.Group)
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, group := range groups {
		fmt.Fprintln(table, group)
		for _, rule := range rules {
			if rule.Group == group {
				fmt.Fprintf(table, "  %s\t%s\t%s\n", report.Inert(rule.ID), rule.Level(), report.Inert(rule.Summary))
			}
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	fmt.Println("`review rules RULE` explains one.")
}

func describe(rule pipeline.Explanation) {
	paragraphs := []string{fmt.Sprintf("%s [%s] (%s)\n%s", rule.ID, rule.Level(), rule.Group, rule.Summary)}
	if rule.Detail != "" {
		paragraphs = append(paragraphs, strings.TrimSpace(rule.Detail))
	}
	if len(rule.Paths) > 0 {
		paragraphs = append(paragraphs, "Applies to "+strings.Join(rule.Paths, ", "))
	}
	if len(rule.Thresholds) > 0 {
		table := "[thresholds." + rule.ID + "]"
		for _, name := range slices.Sorted(maps.Keys(rule.Thresholds)) {
			table += fmt.Sprintf("\n%s = %v", name, rule.Thresholds[name])
		}
		paragraphs = append(paragraphs, table)
	}
	fmt.Println(report.InertLines(strings.Join(paragraphs, "\n\n")) + "\n")
}

func dismissed(ctx context.Context, name string, asJSON bool) error {
	status := terminal.NewStatus(false)
	all, err := pipeline.Dismissals(ctx, "", status)
	status.Close()
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(d pipeline.Dismissed) bool { return name != "" && !criteria.Covers(name, d.Rule) })
	if asJSON {
		return printJSON(all)
	}
	for _, rule := range all {
		fmt.Printf("%s: %s\n", rule.Rule, report.Count(rule.Count, "dismissal"))
		for _, place := range rule.Places {
			fmt.Printf("    %s:%d: %s\n", report.Inert(place.File), place.Line, report.Inert(place.Reason))
		}
	}
	if len(all) == 0 {
		fmt.Println("No dismissals.")
	}
	return nil
}
