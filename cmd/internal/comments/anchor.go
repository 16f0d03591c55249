package comments

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"review/gitsrc"
	"review/textdiff"
)

// ChangedFile is Change.File for a path that may have been through JSON.
func ChangedFile(change *gitsrc.Change, name string) *gitsrc.File {
	if file := change.File(name); file != nil || !strings.ContainsRune(name, utf8.RuneError) {
		return file
	}
	for _, file := range change.Files {
		if asInJSON(file.Path) == name {
			return file
		}
	}
	return nil
}

// asInJSON replaces each byte of a name that is not UTF-8, as JSON does on the
// way to the page and to the store.
func asInJSON(name string) string { return string([]rune(name)) }

// Of returns that side of a file.
func (s Side) Of(file *gitsrc.File) *gitsrc.Side {
	if s == Old {
		return &file.Old
	}
	return &file.New
}

// version reads a file on one side, whether or not the change touches it. It
// returns nil if there is no such file. Trees, not the disk, are asked, so no
// path leads out of the repository.
func version(change *gitsrc.Change, side Side, name string) (*gitsrc.Side, error) {
	if file := ChangedFile(change, name); file != nil && side.Of(file).Mode != gitsrc.Absent {
		whole, err := change.Repo.Unshelve(*side.Of(file))
		return &whole, err
	}
	tree := change.New
	if side == Old {
		tree = change.Old
	}
	entry, err := tree.Entry(name)
	if err != nil || entry.Mode == gitsrc.Absent {
		return nil, err
	}
	found := &gitsrc.Side{Entry: entry}
	if !entry.Mode.IsFile() {
		return found, nil
	}
	data, err := change.Repo.Blob(entry, gitsrc.MaxFileBytes)
	if errors.Is(err, gitsrc.ErrTooLarge) || gitsrc.IsBinary(data) {
		return found, nil
	}
	found.Text = textdiff.Decode(data)
	found.Lines = textdiff.Lines(found.Text)
	return found, err
}

// anchor checks a draft's place, and returns it with the text of its file.
func anchor(change *gitsrc.Change, draft Draft) (_ Anchor, text string, _ error) {
	side, err := draft.Side.normal()
	if err != nil {
		return Anchor{}, "", err
	}
	name := path.Clean(filepath.ToSlash(draft.File))
	if file := ChangedFile(change, name); file != nil && file.Deleted() {
		side = Old
	}
	found, err := version(change, side, name)
	if err != nil {
		return Anchor{}, "", err
	}
	if found == nil {
		return Anchor{}, "", Invalid("the %s side has no file %q: give a path from the repository's root", side, draft.File)
	}
	if len(found.Text) > gitsrc.MaxFileBytes {
		found = &gitsrc.Side{Entry: found.Entry}
	}
	at := Anchor{File: found.Path, Side: side, Line: draft.Line, EndLine: cmp.Or(draft.EndLine, draft.Line), Blob: found.ID}
	switch {
	case at.Line == 0 && at.EndLine == 0:
	case len(found.Lines) == 0:
		return Anchor{}, "", Invalid("%s is empty, not text or over 1 MiB: comment on the whole file, with no line", name)
	case at.Line < 1 || at.EndLine < at.Line || at.EndLine > len(found.Lines):
		return Anchor{}, "", Invalid("lines %d to %d are not a range in %s, which has %d", at.Line, at.EndLine, name, len(found.Lines))
	default:
		at.Snippet = strings.Join(found.Lines[at.Line-1:at.EndLine], "\n")
	}
	return at, found.Text, nil
}
