package evidence

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"review/gitsrc"
	"review/gitsrc/outline"
	"review/textdiff"
)

// What a model may look up for itself. All of it comes from the reviewed tree,
// never from the disk.

const (
	maxReadLines     = 200
	maxListed        = 100
	maxSearchedFiles = 60
	maxMatches       = 40
)

var errNotReadable = errors.New("no such text file in the reviewed tree")

// Read returns lines of a file from first on, to last if that is not 0.
func (s *Source) Read(file string, first, last int) ([]Excerpt, error) {
	file = strings.TrimPrefix(file, "./")
	lines := s.Lines(s.After, file)
	if len(lines) == 0 {
		return nil, errNotReadable
	}
	if first = max(first, 1); first > len(lines) {
		return nil, fmt.Errorf("the file has %d lines", len(lines))
	}
	if last < first || last-first >= maxReadLines {
		last = first + maxReadLines - 1
	}
	excerpt := Excerpt{Path: file, Lines: pick(lines, first, last, nil)}
	if last < len(lines) {
		excerpt.Lines = omit(excerpt.Lines)
	}
	return []Excerpt{excerpt}, nil
}

// Find lists the files that a glob selects.
func (s *Source) Find(glob string) ([]Excerpt, error) {
	entries, err := s.New.Files()
	var files []string
	for _, entry := range entries {
		if len(files) == maxListed {
			files = append(files, "… and perhaps more")
			break
		}
		if entry.Mode.IsFile() && gitsrc.MatchAny([]string{glob}, entry.Path) && !s.hides(entry.Path) {
			files = append(files, entry.Path)
		}
	}
	if len(files) == 0 {
		return nil, err
	}
	return []Excerpt{List("files", files)}, nil
}

// Search returns the lines that hold text, in the files that glob selects or in
// all. The index narrows the files, so the words of text must be whole.
func (s *Source) Search(text, glob string) ([]Excerpt, error) {
	words := slices.DeleteFunc(slices.Collect(outline.Identifiers(text)), func(word string) bool { return unicode.IsDigit(rune(word[0])) })
	if len(words) == 0 {
		return nil, errors.New("the text must hold a whole name")
	}
	files := s.After.Mentioning(slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) }))
	files = slices.DeleteFunc(files, func(file string) bool {
		return gitsrc.NotAuthoredByName(file) != "" || glob != "" && !gitsrc.MatchAny([]string{glob}, file)
	})
	var found []Excerpt
	matches := 0
	for i, file := range files {
		if i == maxSearchedFiles || matches >= maxMatches {
			return append(found, List("the search stopped here; narrow it with a glob", nil)), nil
		}
		excerpt := Excerpt{Path: file}
		for at, line := range s.Lines(s.After, file) {
			if matches < maxMatches && strings.Contains(line, text) {
				excerpt.Lines, matches = append(excerpt.Lines, Line{at + 1, Kept, textdiff.Clip(line, maxKeptLine)}), matches+1
			}
		}
		if len(excerpt.Lines) > 0 {
			found = append(found, excerpt)
		}
	}
	return found, nil
}

// Diff returns the edits of a changed file.
func (s *Source) Diff(path string) ([]Excerpt, error) {
	file := s.File(strings.TrimPrefix(path, "./"))
	if file == nil || s.hides(file.Path) {
		return nil, errors.New("the change has no such file")
	}
	var excerpts []Excerpt
	for _, edit := range s.Edits(file) {
		excerpts = append(excerpts, edit.Excerpt)
	}
	return excerpts, nil
}
