package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"review/cmd/internal/hook"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/terminal"
	"review/criteria"
	"review/report"
)

// gate turns findings into an exit status. The zero gate is always open.
type gate struct {
	level  criteria.Severity
	status exit
}

// hookGate lets an incomplete review through, so that an outage stops no commit.
var hookGate = gate{criteria.MustFix, exitFailed}

func gateOf(c *cli.Command) (gate, error) {
	switch {
	case c.Bool("exit-code") && c.IsSet("fail-on"):
		return gate{}, usagef("--exit-code and --fail-on cannot be combined")
	case c.Bool("exit-code"):
		return hookGate, nil
	case c.IsSet("fail-on"):
		level, err := criteria.ParseSeverity(c.String("fail-on"))
		if err != nil {
			return gate{}, usagef("--fail-on: %v", err)
		}
		return gate{level, exitFailOn}, nil
	}
	return gate{}, nil
}

func (g gate) judge(request pipeline.Request, outcome *pipeline.Outcome) error {
	if g.status == 0 {
		return nil
	}
	blocking := outcome.Report.IDsAtLeast(g.level)
	if len(blocking) == 0 && g.status == exitFailOn && outcome.Report.Status == report.Incomplete {
		terminal.Say("the review is incomplete, so --fail-on %s cannot pass", g.level)
		return exit(exitFailed)
	}
	if len(blocking) == 0 {
		return nil
	}
	ids := strings.Join(blocking, ",")
	remedy := "a person may accept with --accept " + ids
	if file := request.Change.MessageFile; file != "" && hook.IsRunning() {
		again := hook.CommitAgain(file, outcome.Amends)
		remedy = fmt.Sprintf("fix and reuse the message with `%s`, or a person may accept with `REVIEW_ACCEPT=%s %s`", again, ids, again)
	}
	terminal.Say("blocked by %s at %s or above; %s", report.Count(len(blocking), "finding"), g.level, remedy)
	return g.status
}
