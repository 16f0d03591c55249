package gitsrc

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"review/textdiff"
)

// Mode is an entry's type and permissions, as git stores them.
type Mode uint32

// The modes that git knows.
const (
	Absent     Mode = 0
	Folder     Mode = 0o040000
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// IsFile reports whether the entry is an ordinary file.
func (m Mode) IsFile() bool { return m&0o170000 == 0o100000 }

// Entry is a file, link, submodule or folder in a tree.
type Entry struct {
	Path string // from the root, with forward slashes
	Mode Mode
	ID   string // changes exactly when the content does; unset for a folder
}

// ErrTooLarge is returned for a file that is too large to read.
var ErrTooLarge = errors.New("too large to read")

// Tree is one side of a change: every file as a commit, the index or the
// working tree has it. It never changes, and is safe for concurrent use.
type Tree struct {
	// Stored is the git tree that this one equals or, for staged and working
	// content, is laid over. It is "" for the empty tree.
	Stored string

	repo       *Repo
	edits      map[string]Entry
	attributes sync.Map // folder → []attributeRule
}

// Tree returns the stored tree with that id.
func (r *Repo) Tree(id string) *Tree { return &Tree{Stored: id, repo: r} }

// Entry returns what is at file, with the mode Absent if that is no file, link
// or submodule.
func (t *Tree) Entry(file string) (Entry, error) {
	if edit, ok := t.edits[file]; ok {
		return edit, nil
	}
	entry, err := t.storedEntry(file)
	if entry.Mode == Folder {
		entry = Entry{}
	}
	entry.Path = file
	return entry, err
}

func (t *Tree) storedEntry(file string) (Entry, error) {
	entry := Entry{Mode: Folder, ID: t.Stored}
	if file == "" || file == "." {
		return entry, nil
	}
	for name := range strings.SplitSeq(file, "/") {
		children, err := t.repo.children(entry)
		at, found := slices.BinarySearchFunc(children, Entry{Path: name}, byPath)
		if !found {
			return Entry{}, err
		}
		entry = children[at]
	}
	return entry, nil
}

// Has reports whether an ordinary file is at that path. A folder that git
// cannot read holds none.
func (t *Tree) Has(file string) bool {
	entry, err := t.Entry(file)
	return err == nil && entry.Mode.IsFile()
}

// Read returns a file's bytes. The error wraps fs.ErrNotExist for anything but
// an ordinary file, so a link is never followed.
func (t *Tree) Read(file string) ([]byte, error) {
	entry, err := t.Entry(file)
	if err != nil {
		return nil, err
	}
	if !entry.Mode.IsFile() {
		return nil, &fs.PathError{Op: "read", Path: file, Err: fs.ErrNotExist}
	}
	return t.repo.Blob(entry, maxBlob)
}

// Text returns a file as textdiff.Decode reads it.
func (t *Tree) Text(file string) (string, error) {
	data, err := t.Read(file)
	return textdiff.Decode(data), err
}

// Blob returns the content of a file or the target of a link, and ErrTooLarge
// past limit bytes. Callers must not change it.
func (r *Repo) Blob(entry Entry, limit int) ([]byte, error) {
	blob, err := r.object(entry.ID, limit)
	if err == nil && (blob.size > limit || !blob.whole()) {
		err = ErrTooLarge
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: entry.Path, Err: err}
	}
	return blob.data, nil
}

// List returns the entries directly in a folder, sorted; "" or "." is the root.
func (t *Tree) List(folder string) ([]Entry, error) {
	stored, err := t.storedEntry(folder)
	if err != nil {
		return nil, err
	}
	children, err := t.repo.children(stored)
	if err != nil {
		return nil, err
	}
	prefix := strings.TrimPrefix(path.Clean(folder)+"/", "./")
	entries := make(map[string]Entry, len(children))
	for _, child := range children {
		if child.Path = prefix + child.Path; child.Mode == Folder {
			child.ID = ""
		}
		entries[child.Path] = child
	}
	for _, edit := range t.edits {
		rest, inside := strings.CutPrefix(edit.Path, prefix)
		name, _, deeper := strings.Cut(rest, "/")
		switch {
		case !inside:
		case edit.Mode != Absent && deeper:
			entries[prefix+name] = Entry{Path: prefix + name, Mode: Folder}
		case edit.Mode != Absent:
			entries[edit.Path] = edit
		case entries[edit.Path].Mode != Folder:
			delete(entries, edit.Path)
		}
	}
	return slices.SortedFunc(maps.Values(entries), byPath), nil
}

// Files returns every file, link and submodule, sorted. Its cost follows the
// size of the repository.
func (t *Tree) Files() ([]Entry, error) { return t.Since("") }

// Since returns the entries that differ from those of a stored tree, sorted,
// with the mode Absent for what is gone. It reads only the folders that differ.
func (t *Tree) Since(stored string) ([]Entry, error) {
	differing := map[string]Entry{}
	if err := t.repo.compare("", Entry{Mode: Folder, ID: stored}, Entry{Mode: Folder, ID: t.Stored}, differing); err != nil {
		return nil, err
	}
	other := t.repo.Tree(stored)
	for file, edit := range t.edits {
		was, err := other.Entry(file)
		if err != nil {
			return nil, err
		}
		if differing[file] = edit; was == edit {
			delete(differing, file)
		}
	}
	return slices.SortedFunc(maps.Values(differing), byPath), nil
}

func (r *Repo) compare(file string, from, to Entry, differing map[string]Entry) error {
	if from.Mode == to.Mode && from.ID == to.ID {
		return nil
	}
	if to.Mode != Folder && to.Mode != Absent {
		differing[file] = Entry{file, to.Mode, to.ID}
	} else if from.Mode != Folder && from.Mode != Absent {
		differing[file] = Entry{Path: file}
	}
	was, wasErr := r.children(from)
	now, nowErr := r.children(to)
	err := errors.Join(wasErr, nowErr)
	for err == nil && len(was)+len(now) > 0 {
		var a, b Entry
		order := cmp.Compare(len(now), len(was))
		if len(was) > 0 && len(now) > 0 {
			order = byPath(was[0], now[0])
		}
		if order <= 0 {
			a, was = was[0], was[1:]
		}
		if order >= 0 {
			b, now = now[0], now[1:]
		}
		if a != b {
			err = r.compare(path.Join(file, cmp.Or(a.Path, b.Path)), a, b, differing)
		}
	}
	return err
}

// children returns a stored folder's entries, with bare names as paths.
func (r *Repo) children(folder Entry) ([]Entry, error) {
	if folder.Mode != Folder || folder.ID == "" {
		return nil, nil
	}
	if known, ok := r.objects.trees.Load(folder.ID); ok {
		return known.([]Entry), nil
	}
	tree, err := r.object(folder.ID, math.MaxInt)
	if err != nil {
		return nil, err
	}
	entries, err := parseTree(tree.data, len(folder.ID)/2)
	if err != nil {
		return nil, fmt.Errorf("tree %s: %w", folder.ID, err)
	}
	r.objects.trees.Store(folder.ID, entries)
	return entries, nil
}

func parseTree(data []byte, idBytes int) ([]Entry, error) {
	var entries []Entry
	for len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{0})
		octal, name, _ := strings.Cut(string(head), " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		// A name that climbs out of its folder would escape any copy of the tree.
		if err != nil || len(rest) < idBytes || name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, fmt.Errorf("malformed entry %q", head)
		}
		entries = append(entries, Entry{name, Mode(mode), hex.EncodeToString(rest[:idBytes])})
		data = rest[idBytes:]
	}
	slices.SortFunc(entries, byPath) // git orders folders as if they ended in a slash
	return entries, nil
}

func byPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }
