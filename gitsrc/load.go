package gitsrc

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"review/textdiff"
)

// Past either limit a file is named as unread.
const (
	MaxFileBytes    = 1 << 20
	maxChangedLines = 10_000
)

// pair is a file's entries before and after a change.
type pair struct {
	old, new Entry
	unmerged bool
}

func (p pair) path() string {
	if p.new.Mode == Absent && p.old.Mode != Absent {
		return p.old.Path
	}
	return p.new.Path
}

// load reads and compares the files of a change whose trees are set.
func (c *Change) load(pairs []pair) error {
	c.Files = make([]*File, len(pairs))
	var group errgroup.Group
	// A usual change is read sooner than a second git process starts.
	group.SetLimit(min(1+len(pairs)/16, runtime.GOMAXPROCS(0)))
	for i, p := range pairs {
		group.Go(func() (err error) {
			c.Files[i], err = c.loadFile(p)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return c.adopt(c.becomesSource)
}

func (c *Change) loadFile(p pair) (*File, error) {
	file, err := c.compare(p)
	if err == nil && file.Skipped != "" {
		file.Old.shelve()
		file.New.shelve()
	}
	return file, err
}

func (c *Change) compare(p pair) (*File, error) {
	file := &File{Path: p.path(), Old: Side{Entry: p.old}, New: Side{Entry: p.new}}
	oldBlob, err := c.Repo.fill(&file.Old)
	if err != nil {
		return nil, err
	}
	newBlob, err := c.Repo.fill(&file.New)
	if err != nil {
		return nil, err
	}
	latest, blob := &file.New, newBlob
	if file.Deleted() {
		latest, blob = &file.Old, oldBlob
	}
	switch {
	case p.unmerged:
		file.Skipped, file.Unread = "has unresolved merge conflicts", true
	case latest.Mode == Submodule:
		file.Skipped = "submodule"
	case latest.Mode == Symlink:
		file.Skipped = "symbolic link"
	case IsBinary(blob.data):
		file.Skipped = "binary"
	case strings.HasPrefix(latest.Text, "version https://git-lfs.github.com/spec/"):
		file.Skipped = "Git LFS pointer"
	case p.old.ID == p.new.ID && p.old.Mode != p.new.Mode:
		file.Skipped = "only its mode changed"
	case p.old.ID != p.new.ID && p.old.Path == p.new.Path && file.New.Text != "" && file.Old.Text == file.New.Text:
		file.Skipped = "only its line endings or encoding changed"
	}
	if file.Skipped != "" || p.old.ID == p.new.ID {
		return file, nil
	}
	if newBlob.whole() {
		file.Hunks = textdiff.Diff(file.Old.Lines, file.New.Lines)
	}
	if file.Skipped, err = c.notAuthored(file); err != nil || file.Skipped != "" {
		return file, err
	}
	switch added, removed := file.Counts(); {
	case blob.size > MaxFileBytes:
		file.Skipped = fmt.Sprintf("%.1f MiB (%d bytes) is over the limit of 1 MiB", float64(blob.size)/(1<<20), blob.size)
	case added+removed > maxChangedLines && !file.Deleted():
		file.Skipped = fmt.Sprintf("%d changed lines are over the limit of %d", added+removed, maxChangedLines)
	}
	file.Unread = file.Skipped != "" && !file.Deleted()
	return file, nil
}

func (s *Side) shelve() {
	if len(s.Text) > MaxFileBytes {
		*s = Side{Entry: s.Entry, Shelved: true}
		runtime.GC() // or the heap would grow to twice the size of such a text first
	}
}

// Unshelve returns the side with its text.
func (r *Repo) Unshelve(side Side) (_ Side, err error) {
	if side.Shelved {
		runtime.GC() // as in shelve, of the one read before
		side.Shelved = false
		_, err = r.fill(&side)
	}
	return side, err
}

// fill reads a side's text, unless it is binary or too large.
func (r *Repo) fill(side *Side) (object, error) {
	if !side.Mode.IsFile() {
		return object{}, nil
	}
	blob, err := r.object(side.ID, maxBlob)
	if err != nil {
		return blob, fmt.Errorf("reading %s: %w", side.Path, err)
	}
	if blob.whole() && !IsBinary(blob.data) {
		side.Text = textdiff.Decode(blob.data)
		side.Lines = textdiff.Lines(side.Text)
	}
	return blob, nil
}

// IsBinary applies git's own test.
func IsBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), sniffBytes)], 0) >= 0 }

// notAuthored says why nobody writes the file by hand. Both sides must agree,
// or a change could hide a file by marking it.
func (c *Change) notAuthored(file *File) (reason string, err error) {
	for _, side := range []struct {
		*Side
		tree *Tree
	}{{&file.Old, c.Old}, {&file.New, c.New}} {
		if side.Mode == Absent {
			continue
		}
		if reason, err = side.tree.NotAuthored(side.Path, side.Text); reason == "" {
			break
		}
	}
	return reason, err
}
