package analyzers

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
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

var tsc = tool{
	id:      "tsc",
	summary: "The change brings a TypeScript compile error.",
	detail: "Runs tsc on each touched project, at its own strictness and without emitting. " +
		"An error off the added lines is reported only if it was not there before. The compiler in the project's `node_modules` needs trust.",
	program:     "tsc",
	install:     "install it with `npm install --global typescript`",
	installedAt: []string{"node_modules/.bin/tsc"},
	need: workspace.Need{
		Reads:   mayConcernTypeScript,
		Borrows: func(name string) bool { return strings.HasSuffix(name, "/") || mayConcernTypeScript(name) },
		Writes:  true, // we put a tsconfig beside the project's
	},
	handles: func(file *gitsrc.File) bool {
		return isTypeScript(file.Path) || isJavaScript(file.Path) || path.Base(file.Path) == "tsconfig.json"
	},
	units: typeScriptProjects,
	check: checkTypeScript,
}

func isTypeScript(file string) bool { return hasExtension(file, ".ts", ".tsx", ".mts", ".cts") }
func isJavaScript(file string) bool { return hasExtension(file, ".js", ".jsx", ".mjs", ".cjs") }

func mayConcernTypeScript(file string) bool {
	return isTypeScript(file) || isJavaScript(file) || hasExtension(file, ".json", ".jsonc")
}

func typeScriptProjects(tree *gitsrc.Tree, files []*gitsrc.File, _ Options) (units []unit, gaps []report.Gap) {
	units, loose := byProject(files, func(folder string) string {
		if config := path.Join(folder, "tsconfig.json"); tree.Has(config) {
			return config
		}
		return ""
	})
	if loose = slices.DeleteFunc(loose, isJavaScript); len(loose) > 0 {
		gaps = append(gaps, report.Gap{Name: "tsc", Reason: "no tsconfig.json is above " + report.Some(loose)})
	}
	return slices.DeleteFunc(units, func(u unit) bool {
		onlyJavaScript := !slices.ContainsFunc(u.Files, func(file string) bool { return !isJavaScript(file) })
		return onlyJavaScript && !strings.Contains(textOf(tree, u.Config), "checkJs")
	}), gaps
}

func checkTypeScript(c *invocation) (found outcome, err error) {
	projects, err := c.touchedProjects()
	if err != nil {
		return found, err
	}
	readAny := false
	var missing []string
	for _, project := range projects {
		said, read, err := c.compile(project)
		if err != nil {
			return found, err
		}
		said, felt := c.withoutMissingModules(project, said)
		found.Diagnostics, missing = append(found.Diagnostics, said...), append(missing, felt...)
		readAny = readAny || slices.ContainsFunc(c.Files, func(file string) bool { return read[file] })
	}
	if slices.Sort(missing); len(missing) > 0 {
		found.Failed = append(found.Failed, fmt.Sprintf(
			"checked only in part, as dependencies are not installed (%s): run `npm install` or its like", report.Some(slices.Compact(missing))))
	}
	onlySources := !slices.ContainsFunc(c.Files, func(file string) bool { return file == c.Config || !c.tree.Has(file) })
	if onlySources && !readAny && !c.Recheck {
		return outcome{}, c.leftOut(c.Files)
	}
	return found, nil
}

// tscLine matches "file(line,column): error TS1234: message" with the indented
// lines that explain it. The position is optional.
var tscLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:(\S.*?)\((\d+),\d+\): )?error (TS\d+): (.*(?:\n  .*)?)`)
})

// compile returns a project's errors, and the files that tsc read for it.
func (c *invocation) compile(project *tsProject) (diagnostics []diagnostic, read map[string]bool, err error) {
	derived, err := c.deriveConfig(project)
	if err != nil {
		return nil, nil, err
	}
	out, err := c.exec("--project", derived, "--pretty", "false", "--listFiles")
	if err = errors.Join(err, os.Remove(derived)); err != nil {
		return nil, nil, err
	}
	matches := tscLine().FindAllStringSubmatch(out.stdout, -1)
	if out.status > 2 || out.status != 0 && len(matches) == 0 {
		return nil, nil, c.crash(out)
	}
	for _, match := range matches {
		line, _ := strconv.Atoi(match[2]) // 0 without a position
		d := diagnostic{Code: match[3], Severity: criteria.MustFix, File: c.fileOf(match[1]), Line: line, Message: match[4], Reach: anyLine}
		switch {
		case d.File == "" || hasExtension(d.File, ".json") && !project.lists[d.File]: // tsc checks no types after these
			return nil, nil, c.badConfig(project.config, d)
		case !c.tree.Has(d.File):
		case len(project.References) > 0 && !project.lists[d.File] && !slices.Contains(c.Files, d.File): // another project's, at another strictness
		default:
			diagnostics = append(diagnostics, d)
		}
	}
	// Nor does it after a syntax error, which then is all that it reports.
	if !slices.ContainsFunc(diagnostics, func(d diagnostic) bool { return !slices.Contains(syntaxErrors, d.Code) }) {
		for i := range diagnostics {
			diagnostics[i].Reach = halting
		}
	}
	read = map[string]bool{}
	for line := range strings.Lines(out.stdout) {
		read[c.fileOf(strings.TrimSpace(line))] = true
	}
	return diagnostics, read, nil
}

// syntaxErrors are the parser's usual codes: it expected a token, an expression,
// a statement and so on.
var syntaxErrors = []string{
	"TS1002", "TS1003", "TS1005", "TS1010", "TS1068", "TS1109", "TS1110", "TS1127", "TS1128",
	"TS1131", "TS1134", "TS1135", "TS1136", "TS1138", "TS1160", "TS1161", "TS1434", "TS17008",
}

func (c *invocation) badConfig(config string, d diagnostic) error {
	said := fmt.Sprintf("%s: %s (%s)", config, c.tidy(d.Message), d.Code)
	if own := c.installedInProject(c.tool.installedAt); own != "" && own != c.program {
		return needsTrust("needs the compiler installed in the repository, as the one on the PATH rejects " + said)
	}
	return fmt.Errorf("%s; if dependencies are missing, run `npm install` or its like", said)
}

// deriveConfig writes a tsconfig that extends the project's and only checks.
// References are not inherited, so tsc reads their sources in place of outputs
// that nobody has built.
func (c *invocation) deriveConfig(project *tsProject) (string, error) {
	options := map[string]any{
		"noEmit": true, "emitDeclarationOnly": false, "composite": false, "generateTrace": nil, "noErrorTruncation": false,
		"incremental": true, "tsBuildInfoFile": c.scratch(project.config),
	}
	if project.CompilerOptions.Composite {
		options["declaration"] = true // which composite implies
	}
	if len(project.References) > 0 {
		options["rootDir"] = c.folder.Dir
	}
	// One missing package here would stop all checking.
	if types := project.CompilerOptions.Types; len(types) > 0 {
		missing, _ := c.missingPackages(project)
		options["types"] = slices.DeleteFunc(slices.Clone(types), func(entry string) bool {
			return slices.ContainsFunc(missing, func(name string) bool { return namesTypes(entry, name) })
		})
	}
	text, err := json.Marshal(map[string]any{"extends": "./" + path.Base(project.config), "compilerOptions": options})
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(c.folder.Dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	derived := path.Join(path.Dir(project.config), ".review.tsconfig.json")
	return c.abs(derived), errors.Join(root.RemoveAll(derived), root.WriteFile(derived, text, 0o600))
}
