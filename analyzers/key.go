package analyzers

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"review/cache"
)

// settingPrefixes start the names of the variables that the tools obey.
var settingPrefixes = []string{"CARGO_", "CLIPPY_", "MYPY", "NODE_", "ODIN_", "PYENV_", "PYTHON", "RUFF_", "RUST", "SEMGREP_", "SHELLCHECK_", "VIRTUAL_ENV"}

// key covers what a run depends on: the content that the tool reads, as its
// difference from the stored tree base, and the state of the machine. That
// cannot all be seen, as a shim hides an upgrade, so a key also lasts a day.
func (c *invocation) key(base string) (cache.Key, error) {
	parts := []string{
		cache.Build(), c.tool.id, time.Now().Format(time.DateOnly), base,
		fmt.Sprintf("%#v %v", c.unit, c.trusted), stamp(c.program),
	}
	differing, err := c.tree.Since(base)
	if err != nil {
		return cache.Key{}, err
	}
	for _, entry := range differing {
		if c.tool.need.Selects(entry.Path) {
			parts = append(parts, fmt.Sprint(entry))
		}
	}
	for _, variable := range c.env {
		if slices.ContainsFunc(settingPrefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) }) {
			parts = append(parts, variable)
		}
	}
	if c.tool.outside != nil {
		for _, name := range c.tool.outside(c) {
			parts = append(parts, stamp(name))
		}
	}
	borrowed, err := c.borrowedStamps()
	return cache.KeyOf(append(parts, borrowed...)...), err
}

// stamp names a file and its state.
func stamp(name string) string { return name + " " + cache.Stamp(name) }

// borrowedStamps covers the ignored files that the tool reads: generated code,
// and installed packages by their folder.
func (c *invocation) borrowedStamps() (stamps []string, err error) {
	const perFolder = 5000 // bounds the walk through a build's output
	if c.tool.need.Borrows == nil {
		return nil, nil
	}
	ignored, err := c.repo.Ignored()
	for _, top := range ignored {
		if !c.tool.need.Borrows(top) {
			continue
		}
		seen := 0
		_ = filepath.WalkDir(filepath.Join(c.repo.Root, top), func(name string, entry fs.DirEntry, err error) error {
			if seen++; err != nil || seen > perFolder {
				return fs.SkipAll
			}
			if entry.IsDir() && entry.Name() == "node_modules" {
				stamps = append(stamps, stamp(name), stamp(filepath.Join(name, ".package-lock.json")), stamp(filepath.Join(name, ".modules.yaml")))
				return fs.SkipDir
			}
			if !entry.IsDir() && c.tool.need.Selects(name) {
				stamps = append(stamps, stamp(name))
			}
			return nil
		})
	}
	return stamps, err
}
