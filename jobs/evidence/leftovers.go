package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/gitsrc"
	"review/gitsrc/outline"
	"review/textdiff"
)

const (
	// maxRetired bounds the searches for one edit.
	maxRetired = 4
	// A name that stays in more files than this is in common use, and not left over.
	maxLeftoverFiles = 6
	// maxOpenedForName bounds the files that hold a name's parts, and are read for the whole.
	maxOpenedForName = 40
	maxLeftovers     = 4
)

// keyPattern matches a name as flags, targets and packages spell it too.
var keyPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_][\pL\d_]*(?:-[\pL\d_]+)*`) })

// Leftovers returns the lines that still hold a key, flag, variable or target that
// an edit renames. No outline declares those, and their users are often in
// another language.
func (s *Source) Leftovers(edit Edit) []Excerpt {
	var leftovers []Excerpt
	for _, name := range edit.retired() {
		leftovers = append(leftovers, s.holdersOf(name, edit)...)
	}
	return leftovers[:min(len(leftovers), maxLeftovers)]
}

// retired returns the names that an edit replaces and no longer adds.
func (e Edit) retired() []string {
	if outline.IsTest(e.Path) || outline.IsFixture(e.Path) {
		return nil
	}
	var added, removed, names []string
	for _, line := range e.code() {
		if text := strings.TrimSpace(line.Text); line.Mark == Added {
			added = append(added, text)
		} else if line.Mark == Removed {
			removed = append(removed, text)
		}
	}
	addedText := strings.Join(added, "\n")
	for _, line := range removed {
		for _, at := range keyPattern().FindAllStringIndex(line, -1) {
			before, name, after := line[:at[0]], line[at[0]:at[1]], line[at[1]:]
			isSuccessor := func(other string) bool {
				rest, opens := strings.CutPrefix(other, before)
				successor := keyPattern().FindString(rest)
				rest, follows := strings.CutPrefix(rest, successor)
				return opens && follows && successor != "" && (rest == after || 2*sharedWords(name, successor) >= len(outline.Words(name)))
			}
			if len(names) < maxRetired && e.isKey(before, name, after) && !slices.Contains(names, name) && slices.ContainsFunc(added, isSuccessor) && keyEnd(addedText, name) == 0 {
				names = append(names, name)
			}
		}
	}
	return names
}

// isKey reports whether a name between two texts is one that other files may know.
// In code, a bare one is a local, or else has callers.
func (e Edit) isKey(before, name, after string) bool {
	inString := strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1 || strings.Count(before, "`")%2 == 1
	isProperty := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "@") || strings.HasPrefix(strings.TrimPrefix(after, "?"), ":")
	return len(outline.Words(name)) > 1 && (!e.File.Outline.Parsed() || inString || isProperty && outline.Language(e.Path) != "go")
}

// keyEnd returns where a whole name first ends in a text, or 0.
func keyEnd(text, name string) int {
	if strings.Contains(text, name) {
		for _, at := range keyPattern().FindAllStringIndex(text, -1) {
			if text[at[0]:at[1]] == name {
				return at[1]
			}
		}
	}
	return 0
}

// holdersOf returns the first use of a name in each file that still has one. It
// stops at the name: a setting's value may be a password that no mask would know.
func (s *Source) holdersOf(name string, edit Edit) []Excerpt {
	if len(s.After.Declaring(name)) > 0 {
		return nil
	}
	parts := strings.Split(name, "-")
	files := s.After.Mentioning(parts[0])
	for _, part := range parts[1:] {
		others := s.After.Mentioning(part)
		files = slices.DeleteFunc(files, func(file string) bool { _, found := slices.BinarySearch(others, file); return !found })
	}
	files = nearest(files, maxOpenedForName, func(file string) int {
		switch {
		case outline.IsTest(file) || outline.IsFixture(file) || outline.IsChangeLog(file) || gitsrc.NotAuthoredByName(file) != "":
			return 0
		case IsManual(file):
			return 1
		}
		return 2
	})
	var holders []Excerpt
	for _, file := range files {
		for at, line := range s.Lines(s.After, file) {
			if end := keyEnd(line, name); end > 0 && withoutComment(line) != "" && !edit.shows(file, at+1) {
				shown := Line{Number: at + 1, Mark: Kept, Text: textdiff.Clip(strings.TrimSpace(line[:end]), maxKeptLine) + " …"}
				holders = append(holders, Excerpt{Path: file, Symbol: s.After.Outline(file).SymbolAt(at + 1), Role: "still has " + name, Lines: []Line{shown}})
				break
			}
		}
		if len(holders) > maxLeftoverFiles {
			return nil
		}
	}
	return holders
}
