// Package workspace puts the reviewed content on disk for outside tools: the
// working tree when it holds that content, and otherwise a copy.
//
// Copies live in the cache folder, and are brought up to date by writing only
// the files that differ, so a tool's own cache stays warm. One run at a time
// holds a copy, no write leaves it through a link, and the oldest leave first.
package workspace

import (
	"context"
	"fmt"
	"path/filepath"

	"review/gitsrc"
)

// Need says what a tool must find on disk.
type Need struct {
	// Name keeps this tool's copies apart from other tools'.
	Name string
	// Reads selects the tracked files that can change the tool's results. A copy
	// holds no others. Nil selects all.
	Reads func(file string) bool
	// Borrows selects the ignored files and folders, such as installed packages
	// and generated code, that a copy links to. Folders end in a slash. Nil
	// selects none. Submodules are always linked.
	Borrows func(name string) bool
	// Writes means that the tool may write beside the sources, and so never
	// gets the working tree.
	Writes bool
}

// Selects reports whether the tool reads a tracked file.
func (n Need) Selects(file string) bool { return n.Reads == nil || n.Reads(file) }

// Folder is a tree's content on disk. It is not safe for concurrent use.
type Folder struct {
	// Dir is the root of the content, with no link in its path.
	Dir string
	// Scratch is for the tool's caches and outputs. It is this run's alone until
	// Close, and later runs in the same repository find it as it was left.
	Scratch string

	repo *gitsrc.Repo
	need Need
	slot *slot
}

// Open puts tree on disk. The caller must close the folder.
func Open(ctx context.Context, repo *gitsrc.Repo, tree *gitsrc.Tree, options Options, need Need) (*Folder, error) {
	slot, err := takeSlot(ctx, options.cacheDirFor(need), need.Name, repo.GitDir)
	if err != nil {
		return nil, fmt.Errorf("making room for a copy of the reviewed files: %w", err)
	}
	folder := &Folder{Scratch: filepath.Join(slot.dir, scratchFolder), repo: repo, need: need, slot: slot}
	if err := folder.Switch(ctx, tree); err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

// Switch makes the folder hold another tree. Dir may change.
func (f *Folder) Switch(ctx context.Context, tree *gitsrc.Tree) error {
	if !f.need.Writes {
		same, err := tree.OnDisk(f.need.Selects)
		if same || err != nil {
			f.Dir = f.repo.Root
			return err
		}
	}
	f.Dir = filepath.Join(f.slot.dir, contentFolder)
	if err := f.update(ctx, tree); err != nil {
		return fmt.Errorf("copying the reviewed files: %w", err)
	}
	return nil
}

// Close lets other runs use the copy and the scratch folder.
func (f *Folder) Close() { f.slot.release() }
