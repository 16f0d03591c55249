package analyzers

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"review/criteria"
	"review/gitsrc"
	"review/report"
)

var semgrep = tool{
	id:      "semgrep",
	summary: "One of the repository's Semgrep rules matches an added line.",
	detail: "Runs the rules in `.semgrep.yml`, `.semgrep.yaml`, `semgrep.yml`, `semgrep.yaml` and `.semgrep/` on the changed files, " +
		"and a registry ruleset if your own settings name one. ERROR is must-fix, WARNING consider and INFO a note. `nosemgrep` is honoured.",
	program:     "semgrep",
	install:     "install it with `pipx install semgrep`",
	installedAt: inVirtualEnvironment("semgrep"),
	// Otherwise even --version calls its makers.
	env: []string{"SEMGREP_ENABLE_VERSION_CHECK=0"},
	// The examples beside the rules are written to match them.
	handles: func(file *gitsrc.File) bool { return !gitsrc.MatchAny(semgrepRuleFiles, file.Path) },
	units:   semgrepUnits,
	check:   checkSemgrep,
}

var semgrepRuleFiles = []string{".semgrep.yml", ".semgrep.yaml", "semgrep.yml", "semgrep.yaml", ".semgrep"}

func semgrepRules(tree *gitsrc.Tree) []string {
	return slices.DeleteFunc(slices.Clone(semgrepRuleFiles), func(name string) bool {
		inside, _ := tree.List(name) // as in textOf
		return len(inside) == 0 && !tree.Has(name)
	})
}

func semgrepUnits(tree *gitsrc.Tree, files []*gitsrc.File, options Options) ([]unit, []report.Gap) {
	if options.SemgrepRuleset == "" && len(semgrepRules(tree)) == 0 {
		return nil, nil
	}
	units := inBatches(files)
	for i := range units {
		units[i].Remote = options.SemgrepRuleset
	}
	return units, nil
}

type semgrepOutput struct {
	Results []struct {
		CheckID    string `json:"check_id"`
		Path       string
		Start, End struct{ Line int }
		Extra      struct{ Message, Severity, Fix string }
	}
	Errors []struct {
		Level, Message, Path string
		LongMessage          string `json:"long_msg"`
	}
}

func checkSemgrep(c *invocation) (found outcome, err error) {
	c.env = append(c.env, "SEMGREP_SETTINGS_FILE="+c.scratch("settings"), "SEMGREP_LOG_FILE="+c.scratch("log"))
	args := []string{"scan", "--json", "--quiet", "--metrics=off", "--no-rewrite-rule-ids", "--no-git-ignore"}
	for _, rules := range append(c.arguments(semgrepRules(c.tree)), c.Remote) {
		if rules != "" {
			args = append(args, "--config="+rules)
		}
	}
	out, err := c.exec(append(args, c.arguments(c.Files)...)...)
	if err != nil {
		return found, err
	}
	var said semgrepOutput
	if json.Unmarshal([]byte(out.stdout), &said) != nil || out.status > 1 && len(said.Errors) == 0 {
		return found, c.crash(out)
	}
	var failure error
	for _, s := range said.Errors {
		if reason := c.said(output{stderr: s.LongMessage, stdout: s.Message}); s.Level == "error" || out.status > 1 {
			failure = cmp.Or(failure, errors.New(reason))
		} else if s.Path != "" {
			found.Caveats = append(found.Caveats, fmt.Sprintf("did not read all of %s: %s", c.fileOf(s.Path), reason))
		}
	}
	for _, s := range said.Results {
		d := diagnostic{Code: s.CheckID, File: c.fileOf(s.Path), Line: s.Start.Line, LastLine: s.End.Line, Message: s.Extra.Message, Fix: s.Extra.Fix}
		if d.Severity, err = criteria.ParseSeverity(s.Extra.Severity); s.Extra.Severity == "CRITICAL" {
			d.Severity = criteria.MustFix
		} else if err != nil { // INVENTORY and EXPERIMENT report no fault
			continue
		}
		found.Diagnostics = append(found.Diagnostics, d)
	}
	return found, failure
}
