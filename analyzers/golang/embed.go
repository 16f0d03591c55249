package golang

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"review/analyzers/golang/load"
	"review/gitsrc"
	"review/report"
)

// missingEmbeds reports the added //go:embed patterns that match nothing, as
// when the embedded file was not staged.
func (r *review) missingEmbeds(t *target) (findings []report.Finding, err error) {
	for _, changed := range t.changed {
		if !slices.ContainsFunc(t.Files, func(f *load.File) bool {
			return f.Name == changed.Path && f.Built && slices.Contains(f.Imports, "embed")
		}) {
			continue
		}
		for line, text := range changed.AddedLines() {
			patterns, found := strings.CutPrefix(strings.TrimSpace(text), "//go:embed ")
			// Quoted patterns are rare, and a raw string may only hold Go source.
			if !found || strings.ContainsAny(patterns, "\"`") || strings.Count(strings.Join(changed.New.Lines[:line], ""), "`")%2 == 1 {
				continue
			}
			for pattern := range strings.FieldsSeq(patterns) {
				present, err := r.embeddable(t.Dir, strings.TrimPrefix(pattern, "all:"))
				if err != nil {
					return nil, err
				}
				if !present {
					findings = append(findings, compileError(load.Error{File: changed.Path, Line: line, Message: "pattern " + pattern + ": no matching files found"}))
				}
			}
		}
	}
	return findings, nil
}

// embeddable reports whether a pattern matches in the tree, or matches what a
// build step made and git ignores.
func (r *review) embeddable(dir, pattern string) (bool, error) {
	present, err := matchesBelow(r.change.New, dir, pattern)
	if present || err != nil || r.change.Repo.Root == "" {
		return present, err
	}
	ignored, err := r.change.Repo.Ignored()
	onDisk, _ := filepath.Glob(filepath.Join(r.change.Repo.Root, dir, pattern)) // a bad pattern matches nothing
	return slices.ContainsFunc(onDisk, func(file string) bool {
		inRepo, _ := filepath.Rel(r.change.Repo.Root, file) // both are absolute
		return load.IsIgnored(ignored, filepath.ToSlash(inRepo))
	}), err
}

func matchesBelow(tree *gitsrc.Tree, dir, pattern string) (bool, error) {
	first, rest, _ := strings.Cut(pattern, "/")
	entries, err := tree.List(dir)
	for _, entry := range entries {
		if matches, _ := path.Match(first, path.Base(entry.Path)); !matches {
			continue
		}
		if rest == "" || entry.Mode == gitsrc.Submodule {
			return true, nil
		}
		if found, err := matchesBelow(tree, entry.Path, rest); found || err != nil {
			return found, err
		}
	}
	return false, err
}
