package gitsrc

import (
	"iter"
	"slices"
	"strings"

	"review/textdiff"
)

// Change is what a review reads.
type Change struct {
	Repo *Repo
	// Base is the commit before the change, or "" if there is none. Head is the
	// commit after it, or "" for staged and uncommitted work.
	Base, Head string
	// Amends says that the change is a commit being made in place of HEAD.
	Amends bool
	// Old and New hold the whole repository, whichever paths were chosen.
	Old, New *Tree
	// Files are the chosen files that differ, sorted by path.
	Files []*File
	// Message describes the change. It is nil unless this is one of Parts.
	Message *Message
	// Parts are the messages to judge, each with the diff that it describes:
	// usually the change itself, and for a range each of its commits.
	Parts []*Change
}

// File returns the changed file at a path, or nil.
func (c *Change) File(path string) *File {
	at, found := slices.BinarySearchFunc(c.Files, path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return nil
	}
	return c.Files[at]
}

// File is one changed file. A skipped text file has its hunks too, and its lines
// unless they are Shelved, as secrets and conflict markers are looked for everywhere.
type File struct {
	// Path is the new path, or the old one of a deleted file.
	Path     string
	Old, New Side
	Hunks    []textdiff.Hunk
	// Skipped says why the file is not reviewed, and is "" if it is.
	Skipped string
	// Unread marks a skipped file that should have been reviewed.
	Unread bool
}

// Side is a file before or after the change. Its mode is Absent if it does not
// exist there.
type Side struct {
	Entry
	Text  string // as textdiff.Decode reads it
	Lines []string
	// Shelved says that Text and Lines are left empty to save memory, as the file
	// is skipped and over MaxFileBytes. Repo.Unshelve reads them again.
	Shelved bool
}

// Line returns the text of a line, counting from 1, or "" if there is none.
func (s *Side) Line(number int) string { return textdiff.Line(s.Lines, number) }

// Created reports whether the file is new.
func (f *File) Created() bool { return f.Old.Mode == Absent }

// Deleted reports whether the file is gone.
func (f *File) Deleted() bool { return f.New.Mode == Absent }

// Adds reports whether the change adds that line.
func (f *File) Adds(line int) bool { return textdiff.Added(f.Hunks, line) }

// AddedLines yields the number and text of each added line.
func (f *File) AddedLines() iter.Seq2[int, string] {
	return f.New.within(f.Hunks, func(h textdiff.Hunk) (int, int) { return h.NewStart, h.NewEnd() })
}

// RemovedLines yields the old number and text of each removed line.
func (f *File) RemovedLines() iter.Seq2[int, string] {
	return f.Old.within(f.Hunks, func(h textdiff.Hunk) (int, int) { return h.OldStart, h.OldEnd() })
}

func (s *Side) within(hunks []textdiff.Hunk, span func(textdiff.Hunk) (start, end int)) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, hunk := range hunks {
			for line, end := span(hunk); line < end; line++ {
				if !yield(line, s.Line(line)) {
					return
				}
			}
		}
	}
}

// Counts returns how many lines are added and removed.
func (f *File) Counts() (added, removed int) {
	for _, hunk := range f.Hunks {
		added += hunk.NewCount
		removed += hunk.OldCount
	}
	return added, removed
}

// Exclude skips the files that match any of the globs, in the parts too. A file
// that is renamed into an excluded folder is still reviewed, and one that is renamed out of it is new.
func (c *Change) Exclude(globs []string) error {
	if len(globs) == 0 {
		return nil
	}
	comesOut := func(file *File) (bool, error) {
		return Ignores(globs, file.Old.Path) && !Ignores(globs, file.Path), nil
	}
	for _, part := range append([]*Change{c}, c.Parts...) {
		if err := part.adopt(comesOut); err != nil {
			return err
		}
		for _, file := range part.Files {
			if Ignores(globs, file.Path) && (file.Created() || Ignores(globs, file.Old.Path)) {
				file.Skipped, file.Unread = "excluded by settings", false
			}
		}
	}
	return nil
}
