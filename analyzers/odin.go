package analyzers

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"review/analyzers/workspace"
	"review/criteria"
	"review/gitsrc"
	"review/report"
)

var odin = tool{
	id:          "odin-check",
	summary:     "An Odin package that the change touches does not compile, or has a warning on an added line.",
	detail:      "Runs `odin check` on each touched package. Errors are must-fix, and warnings consider.",
	program:     "odin",
	versionFlag: "version",
	install:     "get it from https://odin-lang.org/docs/install/",
	need:        workspace.Need{Borrows: isOdin},
	handles:     func(file *gitsrc.File) bool { return isOdin(file.Path) },
	units:       odinPackages,
	check:       checkOdin,
}

func isOdin(file string) bool { return hasExtension(file, ".odin") }

func odinPackages(tree *gitsrc.Tree, files []*gitsrc.File, _ Options) (units []unit, _ []report.Gap) {
	for _, file := range files {
		dir := path.Dir(file.Path)
		if slices.ContainsFunc(units, func(u unit) bool { return u.Dir == dir }) {
			continue
		}
		left, _ := tree.List(dir) // as in textOf
		if slices.ContainsFunc(left, func(e gitsrc.Entry) bool { return isOdin(e.Path) }) {
			units = append(units, unit{Dir: dir})
		}
	}
	return units, nil
}

// odinLine matches "file(line:column) Error: message". The position is
// optional, and older compilers give a type error no label.
var odinLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:(\S.*?)\((\d+):\d+\) (?:(?:Syntax )?(Error|Warning): )?|(?:Syntax )?Error: )(.+)$`)
})

func checkOdin(c *invocation) (found outcome, err error) {
	out, err := c.exec("check", ".", "-no-entry-point")
	if err != nil {
		return found, err
	}
	for _, match := range odinLine().FindAllStringSubmatch(out.stderr+"\n"+out.stdout, -1) {
		line, _ := strconv.Atoi(match[2]) // 0 without a position
		d := diagnostic{Severity: criteria.MustFix, File: c.fileOf(match[1]), Line: line, Message: match[4], Reach: anyLine}
		switch {
		case strings.Contains(d.Message, "Unknown library collection"):
			return outcome{Failed: []string{c.Dir + " needs a -collection flag that only its build knows: " + d.Message}}, nil
		case match[3] == "Warning":
			d.Severity, d.Reach = criteria.Consider, ownLine
		case strings.Contains(match[0], "Syntax Error: "):
			d.Reach = halting
		}
		found.Diagnostics = append(found.Diagnostics, d)
	}
	if out.status > 1 || out.status == 1 && len(found.Diagnostics) == 0 {
		return found, c.crash(out)
	}
	return found, nil
}
