package analyzers

import (
	"cmp"
	"slices"
	"strings"

	"review/analyzers/workspace"
	"review/criteria"
	"review/gitsrc"
)

var ruff = tool{
	id:      "ruff",
	summary: "Ruff reports an added line of Python.",
	detail: "Runs `ruff check` on the changed files with the project's own settings, and never applies a fix. " +
		"A syntax error is must-fix. Codes for likely bugs (F, B, PLE, S, ASYNC) are consider, and the rest are notes. `# noqa` is honoured.",
	program:     "ruff",
	install:     "install it with `pipx install ruff`",
	installedAt: inVirtualEnvironment("ruff"),
	need:        workspace.Need{Reads: func(file string) bool { return isPython(file) || hasExtension(file, ".toml") }},
	handles:     func(file *gitsrc.File) bool { return isPython(file.Path) },
	check:       checkRuff,
}

func isPython(file string) bool { return hasExtension(file, ".py", ".pyi") }

func inVirtualEnvironment(program string) []string {
	return []string{".venv/bin/" + program, "venv/bin/" + program, ".venv/Scripts/" + program, "venv/Scripts/" + program}
}

type ruffDiagnostic struct {
	Code, Filename, Message string
	Location                struct{ Row int }
	Fix                     struct{ Message string }
}

func checkRuff(c *invocation) (found outcome, err error) {
	c.env = slices.DeleteFunc(c.env, func(variable string) bool { return strings.HasPrefix(variable, "RUFF_OUTPUT_FILE=") })
	args := []string{"check", "--output-format=json", "--no-fix", "--no-fix-only", "--no-cache", "--force-exclude"}
	said, err := execJSON[[]ruffDiagnostic](c, append(args, c.arguments(c.Files)...)...)
	broken := map[string]bool{}
	for _, s := range said {
		d := diagnostic{
			Code: cmp.Or(s.Code, "invalid-syntax"), Severity: criteria.Note,
			File: c.fileOf(s.Filename), Line: s.Location.Row, Message: s.Message, Fix: s.Fix.Message,
		}
		switch family := strings.TrimRight(d.Code, "0123456789"); {
		case d.Code == "invalid-syntax" || d.Code == "E999":
			if broken[d.File] { // the parser is only finding its way back
				continue
			}
			broken[d.File], d.Severity, d.Reach = true, criteria.MustFix, halting
		case slices.Contains([]string{"F", "B", "PLE", "S", "ASYNC"}, family):
			d.Severity = criteria.Consider
		}
		found.Diagnostics = append(found.Diagnostics, d)
	}
	return found, err
}
