package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"review/gitsrc"
	"review/gitsrc/outline"
)

// notInChange returns the mentions that no changed file holds. That leaves few,
// so that most messages load no index.
func notInChange(in *Input, mentions []mention) []mention {
	heldBy := map[string]func(gitsrc.Side) bool{}
	for _, m := range mentions {
		names, words := pathMatcher(m.name), []string{m.name}
		if isFileName(m.name) {
			words = append(words, pathSpellings(in, m.name)...)
		} else {
			words = spellings(m.name)
		}
		heldBy[m.name] = func(side gitsrc.Side) bool {
			return names(side.Path) || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(side.Text, word) })
		}
	}
	for _, file := range in.Change.Change.Files {
		for _, side := range []gitsrc.Side{file.New, file.Old} {
			if len(mentions) > 0 { // a shelved file is read once for them all
				side = in.Whole(side)
				mentions = slices.DeleteFunc(mentions, func(m mention) bool { return heldBy[m.name](side) })
			}
		}
	}
	return mentions
}

// isInRepository reports whether a name is in the tree or in recent history.
func isInRepository(in *Input, name string) bool {
	if isFileName(name) {
		if slices.ContainsFunc(pathSpellings(in, name), func(file string) bool { return isMentioned(in, file) }) {
			return true
		}
	} else if slices.ContainsFunc(spellings(name), func(word string) bool { return len(in.Before.Mentioning(word)) > 0 }) {
		return true
	}
	names := pathMatcher(name)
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
	// A macro pastes a prefix to a name in capitals, and so does a missed space.
	unprefixed := name
	if rest := strings.TrimLeft(name[len(words[0]):], "_"); len(words[0]) <= 3 && len(rest) > 4 && rest == strings.ToUpper(rest) {
		unprefixed = rest
	}
	return slices.Compact([]string{
		name, unprefixed, strings.ToUpper(name[:1]) + name[1:], strings.ToLower(name[:1]) + name[1:], strings.ToLower(name), strings.ToUpper(name),
		"_" + name, strings.TrimSuffix(name, "s"), name + "s", strings.Trim(name, "_"), strings.Join(words, "-"),
	})
}

// pathSpellings are the texts by which code may speak of a file.
func pathSpellings(in *Input, file string) []string {
	forms := slices.Compact([]string{file, strings.ToLower(file)})
	for i, form := range forms {
		// Code builds such paths from their parts, below a folder that is not in the tree.
		if top, _, nested := strings.Cut(form, "/"); nested {
			if entries, err := in.New.List(top); err == nil && len(entries) == 0 {
				forms[i] = path.Base(form)
			}
		}
	}
	return forms
}

// isMentioned reports whether the repository speaks of a file that it does not
// hold, as of one that is built, ignored or installed elsewhere.
func isMentioned(in *Input, file string) bool {
	const mostOpened = 20
	name := path.Base(file)
	words := strings.FieldsFunc(strings.TrimSuffix(name, path.Ext(name)), func(r rune) bool { return r == '.' || r == '-' })
	if len(words) == 0 {
		return true
	}
	holders := in.Before.Mentioning(slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) }))
	return slices.ContainsFunc(holders[:min(len(holders), mostOpened)], func(holder string) bool {
		return slices.ContainsFunc(in.Before.Lines(holder), func(line string) bool { return strings.Contains(line, file) })
	})
}

// changedName is a name that a change touches, and the same with no case or separators.
type changedName struct{ name, letters string }

func lettersOf(name string) string { return strings.Join(outline.Words(name), "") }

// changedNames returns the names of the changed files and declarations, and
// those on added lines.
func changedNames(in *Input) (names []changedName) {
	const most = 5000 // bounds the comparisons in a huge change
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] && len(names) < most {
			seen[name], names = true, append(names, changedName{name, lettersOf(name)})
		}
	}
	for _, file := range in.Files {
		add(path.Base(file.Path))
		for _, decl := range slices.Concat(file.Touched, file.Removed) {
			add(decl.Name)
		}
	}
	for _, file := range in.Files {
		for _, line := range file.AddedLines() {
			for name := range outline.Identifiers(line) {
				add(name)
			}
		}
	}
	return names
}

// nearestName returns the changed name that another is a slip for, if any: one
// letter in seven is wrong at most. Same says that only case and separators differ.
func nearestName(name string, changed []changedName) (near string, same bool) {
	letters := lettersOf(name)
	most := len(letters) / 7
	if strings.TrimRight(name, "0123456789") != name { // a next version, as open2 is of open
		most = 0
	}
	for _, other := range changed {
		switch gap := len(letters) - len(other.letters); {
		case other.letters == letters:
			return other.name, true
		case max(gap, -gap) > most:
		case strings.HasPrefix(letters, other.letters) || strings.HasPrefix(other.letters, letters): // a relative, as openAll is of open
		default:
			if edits := levenshtein.ComputeDistance(letters, other.letters); edits <= most {
				near, most = other.name, edits
			}
		}
	}
	return near, false
}
