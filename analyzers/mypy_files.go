package analyzers

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"review/gitsrc"
	"review/gitsrc/outline"
)

// mypyBatches returns the files to name in each run. An empty batch lets the
// project's settings choose.
func (c *invocation) mypyBatches(config mypyConfig) (batches [][]string, err error) {
	targets, excluded := config.targets(), config.excluded()
	wanted := func(file string) bool {
		file = strings.TrimPrefix(file, c.Dir+"/")
		return c.Recheck || !excluded(file) && (len(targets) == 0 || gitsrc.MatchAny(targets, file))
	}
	files := slices.DeleteFunc(slices.Clone(c.Files), func(file string) bool { return !wanted(file) })
	if len(files) == 0 {
		return nil, c.leftOut(c.Files)
	}
	if len(targets) > 0 {
		return [][]string{nil}, nil
	}
	importers, err := c.importersOf(files)
	files = slices.DeleteFunc(append(files, importers...), func(file string) bool { return !wanted(file) || !c.tree.Has(file) })
	// Mypy refuses two files with one module name, as two conftest.py are.
	namesakes := map[string]int{}
	for _, file := range files {
		module := c.moduleOf(file)
		if namesakes[module] == len(batches) {
			batches = append(batches, nil)
		}
		batches[namesakes[module]] = append(batches[namesakes[module]], file)
		namesakes[module]++
	}
	var short [][]string
	for _, batch := range batches {
		short = slices.AppendSeq(short, slices.Chunk(batch, filesPerRun))
	}
	return short, err
}

// moduleOf names a file as Python would, from the top of its package.
func (c *invocation) moduleOf(file string) string {
	module := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__")
	top := path.Dir(file)
	for top != "." && c.tree.Has(path.Join(top, "__init__.py")) {
		top = path.Dir(top)
	}
	return strings.ReplaceAll(strings.TrimPrefix(module, top+"/"), "/", ".")
}

// importersOf returns the project's other files with an import that names one
// of these modules, as they break when a signature changes.
func (c *invocation) importersOf(files []string) (importers []string, err error) {
	var names []string
	for _, file := range files {
		module := c.moduleOf(file)
		names = append(names, regexp.QuoteMeta(strings.ToValidUTF8(module[strings.LastIndex(module, ".")+1:], "")))
	}
	imports := regexp.MustCompile(`(?m)^[ \t]*(from|import) .*\b(` + strings.Join(names, "|") + `)\b`)
	entries, err := c.tree.Files()
	for _, entry := range entries {
		file := entry.Path
		if !isPython(file) || !entry.Mode.IsFile() || slices.Contains(files, file) || !slices.Contains(upFrom(path.Dir(file)), c.Dir) ||
			outline.IsFixture(file) || gitsrc.NotAuthoredByName(file) != "" {
			continue
		}
		if text, _ := os.ReadFile(c.abs(file)); imports.Match(text) { // one too large to copy imports nothing
			importers = append(importers, file)
		}
		if len(importers) == filesPerRun { // bounds the cost of editing a module that everything imports
			break
		}
	}
	return importers, err
}
