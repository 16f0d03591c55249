package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"review/analyzers/workspace"
	"review/criteria"
	"review/gitsrc"
)

var shellcheck = tool{
	id:      "shellcheck",
	summary: "ShellCheck reports an added line of a shell script.",
	detail: "Runs on changed sh, bash, dash and ksh scripts, known by their extension or their `#!` line. " +
		"Errors are must-fix, warnings consider, and the rest notes. `.shellcheckrc` and `# shellcheck disable=` are honoured.",
	program: "shellcheck",
	install: "install it with your package manager, as in `apt-get install shellcheck` or `brew install shellcheck`",
	// Line ends matter to a shell, and git may have converted those of the working tree.
	need:    workspace.Need{Reads: mayBeShell, Writes: true},
	handles: isShellScript,
	check:   checkShell,
}

var shellExtensions = []string{".sh", ".bash", ".dash", ".ksh", ".bats"}

func mayBeShell(file string) bool {
	return hasExtension(file, shellExtensions...) || hasExtension(file, "", ".shellcheckrc")
}

func isShellScript(file *gitsrc.File) bool {
	command, ok := strings.CutPrefix(file.New.Line(1), "#!")
	if !ok {
		return hasExtension(file.Path, shellExtensions...)
	}
	return mayBeShell(file.Path) && slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return slices.Contains(shellExtensions, "."+path.Base(word))
	})
}

type shellcheckOutput struct {
	Comments []struct {
		File, Level, Message string
		Line, Code           int
	}
}

func checkShell(c *invocation) (found outcome, err error) {
	const carriageReturn, expectedSomethingElse, unparsed, noShebang = 1017, 1072, 1073, 2148
	parsingStopped := []int{1070, expectedSomethingElse, unparsed, 1088, 1089}
	// The excluded codes only place a parse error, or say that a sourced file was not followed.
	args := []string{"--format=json1", "--exclude=SC1009,SC1090,SC1091"}
	said, err := execJSON[shellcheckOutput](c, append(args, c.arguments(c.Files)...)...)
	codes := map[string][]int{}
	for _, s := range said.Comments {
		d := diagnostic{Code: fmt.Sprint("SC", s.Code), Severity: criteria.Note, File: c.fileOf(s.File), Line: s.Line, Message: s.Message}
		switch {
		case s.Code == carriageReturn && slices.Contains(codes[s.File], carriageReturn), // once a file, not once a line
			s.Code == expectedSomethingElse && slices.Contains(codes[s.File], unparsed):
			continue
		case s.Code == noShebang: // right for a file that is only sourced
		case s.Level == "error":
			d.Severity = criteria.MustFix
		case s.Level == "warning":
			d.Severity = criteria.Consider
		}
		if slices.Contains(parsingStopped, s.Code) {
			d.Reach = halting
		}
		codes[s.File] = append(codes[s.File], s.Code)
		found.Diagnostics = append(found.Diagnostics, d)
	}
	return found, err
}
