package gitsrc

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"review/textdiff"
)

// readWorktree adds the untracked files in paths to the pairs, and reads what
// git has not hashed. Files that were only touched drop out.
func (r *Repo) readWorktree(pairs []pair, paths []string) ([]pair, error) {
	untracked, err := r.untracked(paths)
	if err != nil {
		return nil, err
	}
	pairs = append(pairs, untracked...)
	opaque, err := r.storedOpaque(pairs)
	if err != nil {
		return nil, err
	}
	var changed []pair
	for _, p := range pairs {
		if opaque[p.new.Path] {
			p.new.ID = r.remember([]byte{0}, 1) // as binary as it will be once staged
		} else if r.isOnlyOnDisk(p) {
			if p.new, err = r.readFromDisk(p.new); err != nil {
				return nil, err
			}
		}
		if p.old != p.new && !r.sameText(p.old, p.new) {
			changed = append(changed, p)
		}
	}
	return r.pairMoves(changed), nil
}

// isOnlyOnDisk reports whether git has no blob of a file's new side. It hashes new
// files when it looks for renames, and does not store them.
func (r *Repo) isOnlyOnDisk(p pair) bool {
	switch isNew := p.old.Mode == Absent || p.old.Path != p.new.Path; {
	case p.new.ID == "":
		return p.new.Mode != Absent
	case !isNew || p.new.Mode == Submodule:
		return false
	}
	_, err := r.object(p.new.ID, 0)
	return errors.Is(err, ErrNoObject)
}

func (r *Repo) untracked(paths []string) ([]pair, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := r.withPaths([]string{"ls-files", "-z", "--others", "--exclude-standard", "--full-name"}, paths)
	var pairs []pair
	for file := range strings.FieldsFuncSeq(out, func(c rune) bool { return c == 0 }) {
		file = strings.TrimSuffix(file, "/") // a nested repository
		pairs = append(pairs, pair{old: Entry{Path: file}, new: Entry{Path: file, Mode: Regular}})
	}
	return pairs, err
}

func (r *Repo) readFromDisk(entry Entry) (Entry, error) {
	name := filepath.Join(r.Root, entry.Path)
	info, err := os.Lstat(name)
	if err != nil {
		return entry, err
	}
	if info.Mode()&os.ModeSymlink != 0 {
		target, err := os.Readlink(name)
		return Entry{entry.Path, Symlink, r.remember([]byte(target), len(target))}, err
	}
	if !info.Mode().IsRegular() {
		return Entry{Path: entry.Path, Mode: Submodule}, nil
	}
	blob, err := readBlob(name, maxBlob)
	if err != nil {
		return entry, err
	}
	if entry.ID = r.remember(blob.data, blob.size); len(blob.data) > MaxFileBytes {
		// It is not reviewed, so it is cheaper to read again than to hold.
		r.objects.unstored.Store(entry.ID, unstored(func(limit int) (object, error) { return readBlob(name, limit) }))
	}
	return entry, nil
}

func readBlob(name string, limit int) (object, error) {
	file, err := os.Open(name)
	if err != nil {
		return object{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return object{}, err
	}
	size := int(info.Size())
	blob := object{size: size, data: make([]byte, bytesToRead(size, limit))}
	_, err = io.ReadFull(file, blob.data)
	return blob, err
}

// sameText reports whether only line ends differ, as under core.autocrlf.
func (r *Repo) sameText(a, b Entry) bool {
	if a.Path != b.Path || a.Mode != b.Mode || !a.Mode.IsFile() {
		return false
	}
	text := r.textOf(a)
	return text != "" && text == r.textOf(b)
}

// textOf is "" for what cannot be read, which loading the file then reports.
func (r *Repo) textOf(entry Entry) string {
	side := Side{Entry: entry}
	_, _ = r.fill(&side)
	return side.Text
}

// pairMoves joins a deleted file with the untracked one that it became, which
// git cannot see. The two share their content, or half of their lines and a
// name, a folder or an extension.
func (r *Repo) pairMoves(pairs []pair) []pair {
	comparisons := 1000 // keeps a mass move from taking quadratic time
	created := map[string][]int{}
	keys := func(e Entry) []string {
		return []string{e.Path + "\x00", e.ID, path.Base(e.Path), path.Dir(e.Path) + "/", "*" + path.Ext(e.Path)}
	}
	for i, p := range pairs {
		if p.old.Mode == Absent && p.new.Mode.IsFile() {
			for _, key := range keys(p.new) {
				created[key] = append(created[key], i)
			}
		}
	}
	for i, gone := range pairs {
		if gone.new.Mode != Absent || !gone.old.Mode.IsFile() {
			continue
		}
		becomes := func(at int) bool {
			to := pairs[at]
			if to.old.Mode != Absent || to.new.ID == gone.old.ID || to.new.Path == gone.old.Path {
				return to.old.Mode == Absent
			}
			comparisons--
			return comparisons >= 0 && r.alike(gone.old, to.new)
		}
		for _, key := range keys(gone.old) {
			if at := slices.IndexFunc(created[key], becomes); at >= 0 {
				pairs[created[key][at]].old, pairs[i] = gone.old, pair{}
				break
			}
		}
	}
	return slices.DeleteFunc(pairs, func(p pair) bool { return p.old == p.new })
}

func (r *Repo) alike(a, b Entry) bool {
	before, after := textdiff.Lines(r.textOf(a)), textdiff.Lines(r.textOf(b))
	_, removed := (&File{Hunks: textdiff.Diff(before, after)}).Counts()
	return 2*(len(before)-removed) > max(len(before), len(after))
}
