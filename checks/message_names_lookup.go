package checks

import (
	"path"
	"slices"
	"strings"

	"review/gitsrc"
	"review/gitsrc/outline"
)

// isKnown reports whether a name is in the change, the tree or recent history.
// It looks in the cheap places first, so that most messages load no index.
func isKnown(in *Input, name string) bool {
	files := in.Change.Change.Files
	inTexts := func(holds func(text string) bool) bool {
		return slices.ContainsFunc(files, func(file *gitsrc.File) bool { return holds(file.New.Text) || holds(file.Old.Text) })
	}
	names := pathMatcher(name)
	if inTexts(func(text string) bool { return strings.Contains(text, name) }) ||
		slices.ContainsFunc(files, func(file *gitsrc.File) bool { return names(file.New.Path) || names(file.Old.Path) }) {
		return true
	}
	if isFileName(name) && isMentioned(in, name) {
		return true
	}
	if !isFileName(name) && slices.ContainsFunc(spellings(name), func(word string) bool {
		return len(in.Before.Mentioning(word)) > 0 || inTexts(func(text string) bool { return strings.Contains(text, word) })
	}) {
		return true
	}
	if slices.ContainsFunc(in.History(), func(commit *gitsrc.Past) bool {
		return strings.Contains(commit.Subject, name) || slices.ContainsFunc(commit.Files, names)
	}) {
		return true
	}
	all, err := in.New.Files()
	return err != nil || slices.ContainsFunc(all, func(entry gitsrc.Entry) bool { return names(entry.Path) })
}

// pathMatcher returns a test of whether a name stands for a path or a part of
// it. People leave out folders, and are loose with case and separators.
func pathMatcher(name string) func(file string) bool {
	loose := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "-", "_") }
	parts := strings.Split(loose(name), "/")
	return func(file string) bool {
		file = loose(file)
		for _, part := range parts {
			var found bool
			if _, file, found = strings.Cut(file, part); !found {
				return false
			}
		}
		return true
	}
}

// spellings are the ways to write one name that a reader takes for the same.
func spellings(name string) []string {
	words := outline.Words(name)
	return slices.Compact([]string{
		name, strings.ToUpper(name[:1]) + name[1:], strings.ToLower(name[:1]) + name[1:], strings.ToLower(name), strings.ToUpper(name),
		"_" + name, strings.TrimSuffix(name, "s"), strings.Trim(name, "_"), strings.Join(words, "-"),
	})
}

// isMentioned reports whether the repository speaks of a file that it does not
// hold, as of one that is built, ignored or installed elsewhere.
func isMentioned(in *Input, file string) bool {
	const mostOpened = 20
	name := path.Base(file)
	// Code builds such paths from their parts, below a folder that is not in the tree.
	if top, _, nested := strings.Cut(file, "/"); nested {
		if entries, err := in.New.List(top); err == nil && len(entries) == 0 {
			file = name
		}
	}
	words := strings.FieldsFunc(strings.TrimSuffix(name, path.Ext(name)), func(r rune) bool { return r == '.' || r == '-' })
	if len(words) == 0 || slices.ContainsFunc(in.Change.Change.Files, func(changed *gitsrc.File) bool { return strings.Contains(changed.New.Text, file) }) {
		return true
	}
	holders := in.Before.Mentioning(slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) }))
	return slices.ContainsFunc(holders[:min(len(holders), mostOpened)], func(holder string) bool {
		return slices.ContainsFunc(in.Before.Lines(holder), func(line string) bool { return strings.Contains(line, file) })
	})
}
