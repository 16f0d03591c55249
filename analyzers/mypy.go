package analyzers

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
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

var mypy = tool{
	id:      "mypy",
	summary: "The change brings a Python type error.",
	detail: "Runs mypy with the project's own settings: on the files that they list, or else on the changed files and those that import them. " +
		"An error off the added lines is reported only if it was not there before. Plugins need trust. `# type: ignore` is honoured.",
	program:     "mypy",
	install:     "install it with `pipx install mypy`, or into the project's environment",
	installedAt: inVirtualEnvironment("mypy"),
	need: workspace.Need{
		Reads:   func(file string) bool { return isPython(file) || hasExtension(file, ".toml", ".ini", ".cfg", ".typed") },
		Borrows: mayBeGeneratedPython,
		Writes:  true, // its settings may ask for reports
	},
	handles: func(file *gitsrc.File) bool { return isPython(file.Path) },
	units:   pythonProjects,
	executes: func(tree *gitsrc.Tree, u unit) string {
		if setting := readMypyConfig(tree, u.Config).riskySetting(); setting != "" {
			return fmt.Sprintf("%s sets %s, which makes mypy run code or write files", u.Config, setting)
		}
		return ""
	},
	outside: sitePackages,
	check:   checkMypy,
}

// mayBeGeneratedPython selects ignored modules, and folders that are neither at
// the top nor named as caches and environments are.
func mayBeGeneratedPython(name string) bool {
	folder, isFolder := strings.CutSuffix(name, "/")
	base := path.Base(folder)
	return isPython(name) || isFolder && base != folder && !strings.ContainsAny(base, ".-") &&
		!slices.Contains([]string{"__pycache__", "node_modules", "venv", "build", "_build", "dist"}, base)
}

func pythonProjects(tree *gitsrc.Tree, files []*gitsrc.File, _ Options) ([]unit, []report.Gap) {
	units, loose := byProject(files, func(folder string) string { return mypyConfigIn(tree, folder) })
	for _, file := range files {
		if file.Deleted() && len(units) == 0 { // what imports it may break
			loose = append(loose, file.Path)
		}
	}
	if len(loose) > 0 {
		units = append(units, unit{Dir: ".", Files: loose})
	}
	return units, nil
}

// python is the interpreter of the project's own environment, if it may run.
func (c *invocation) python() string {
	if !c.trusted {
		return ""
	}
	return c.installedInProject(inVirtualEnvironment("python"))
}

func sitePackages(c *invocation) (folders []string) {
	program, _ := filepath.EvalSymlinks(c.program) // it was just found
	for _, program := range []string{program, c.python()} {
		for _, pattern := range []string{"lib/python*/site-packages", "Lib/site-packages"} {
			found, _ := filepath.Glob(filepath.Join(filepath.Dir(filepath.Dir(program)), pattern))
			folders = append(folders, found...)
		}
	}
	return folders
}

func checkMypy(c *invocation) (found outcome, err error) {
	config := readMypyConfig(c.tree, c.Config)
	args := []string{
		"--config-file=", "--cache-dir=" + c.scratch("cache"), "--show-error-codes", "--no-pretty", "--no-color-output",
		"--no-error-summary", "--hide-error-context", "--hide-column-numbers", "--hide-error-end",
	}
	if c.Config != "" {
		args[0] += path.Base(c.Config)
	} else { // a project that does not use mypy owes it no annotations
		args = append(args, "--disable-error-code=var-annotated")
	}
	if python := c.python(); python != "" {
		args = append(args, "--python-executable="+python)
	}
	// An editable install would lead imports back to the working tree.
	if src := path.Join(c.Dir, "src"); !c.tree.Has(path.Join(src, "__init__.py")) && config["mypy_path"] == nil {
		c.env = append(c.env, "MYPYPATH="+strings.TrimSuffix(c.abs(src)+string(filepath.ListSeparator)+os.Getenv("MYPYPATH"), string(filepath.ListSeparator)))
	}
	batches, err := c.mypyBatches(config)
	if err != nil {
		return found, err
	}
	for _, batch := range batches {
		diagnostics, err := c.runMypy(slices.Concat(args, c.arguments(batch)), config)
		if err != nil {
			return found, err
		}
		found.Diagnostics = append(found.Diagnostics, diagnostics...)
	}
	return c.withoutMissingPackages(found), nil
}

// mypyLine matches "file:line: error: message  [code]".
var mypyLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(.+?\.(?i:pyi?))(?::(\d+))?(?::\d+)*: error: (.+?)(?:  \[([\w-]+)\])?$`)
})

// execMypy runs mypy again where its guesses about the project were wrong.
func (c *invocation) execMypy(args []string, config mypyConfig) (output, error) {
	out, err := c.exec(args...)
	says := func(text string) bool { return strings.Contains(out.stdout+out.stderr, text) }
	if says("Source file found twice") { // a package without __init__.py
		args = append(args, "--explicit-package-bases")
		out, err = c.exec(args...)
	}
	// Unless told, it targets the Python that it is installed in.
	newest := ""
	for _, match := range regexp.MustCompile(`requires Python (3\.\d\d) or newer`).FindAllStringSubmatch(out.stdout, -1) {
		newest = max(newest, match[1])
	}
	if newest != "" && config["python_version"] == nil {
		out, err = c.exec(append(args, "--python-version="+newest)...)
	}
	switch {
	case says("you likely need to run mypy using Python"):
		return out, unavailable("mypy is installed in a Python that is too old for this code")
	case c.Config == "" && (says("not a valid Python package name") || says("shadows library module")):
		return out, unavailable("the project has no settings for mypy, which rejects its layout: " + c.said(out))
	}
	return out, err
}

func (c *invocation) runMypy(args []string, config mypyConfig) (diagnostics []diagnostic, err error) {
	out, err := c.execMypy(args, config)
	if err != nil {
		return nil, err
	}
	const stopped = 2
	matches := mypyLine().FindAllStringSubmatch(out.stdout, -1)
	for _, match := range matches {
		line, _ := strconv.Atoi(match[2]) // 0 without a line
		d := diagnostic{Code: match[4], Severity: criteria.MustFix, File: c.fileOf(match[1]), Line: line, Message: match[3], Reach: anyLine}
		if out.status == stopped {
			d.Reach = halting
		}
		if c.tree.Has(d.File) && (line > 0 || out.status != stopped) {
			diagnostics = append(diagnostics, d)
		}
	}
	if out.status > stopped || out.status != 0 && len(matches) == 0 || out.status == stopped && len(diagnostics) == 0 || strings.Contains(out.stderr, "INTERNAL ERROR") {
		return nil, c.crash(out)
	}
	return diagnostics, nil
}

// withoutMissingPackages drops the errors that only mean that a package is not
// installed, and those that follow from its types being unknown. Mypy checks
// the rest as it would have.
func (c *invocation) withoutMissingPackages(found outcome) outcome {
	var missing []string
	found.Diagnostics = slices.DeleteFunc(found.Diagnostics, func(d diagnostic) bool {
		if !strings.HasPrefix(d.Code, "import") {
			return false
		}
		_, module, _ := strings.Cut(d.Message, `"`)
		module, _, _ = strings.Cut(module, `"`)
		top, _, nested := strings.Cut(module, ".")
		own := c.tree.Has(path.Join(c.Dir, top, "__init__.py")) || c.tree.Has(path.Join(c.Dir, "src", top, "__init__.py"))
		if nested && own && d.Code == "import-not-found" {
			return false
		}
		if !slices.Contains(missing, top) {
			missing = append(missing, top)
		}
		return true
	})
	if len(missing) == 0 {
		return found
	}
	slices.Sort(missing)
	found.Caveats = append(found.Caveats, fmt.Sprintf("uses of %s were not checked: install them, or their stubs, where mypy runs", report.Some(missing)))
	found.Diagnostics = slices.DeleteFunc(found.Diagnostics, func(d diagnostic) bool {
		return slices.Contains([]string{"no-any-return", "no-any-unimported", "untyped-decorator", "unused-ignore"}, d.Code) ||
			d.Code == "misc" && (strings.Contains(d.Message, `"Any"`) || strings.Contains(d.Message, "Untyped decorator"))
	})
	return found
}
