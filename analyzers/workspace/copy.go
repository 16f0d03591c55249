package workspace

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"review/cache"
	"review/gitsrc"
)

const (
	// maxFileBytes is far above any source file. Larger ones are left out.
	maxFileBytes = 16 << 20
	// maxCopyBytes is about ten seconds of writing.
	maxCopyBytes = 2 << 30
)

// manifest says what a copy holds. It exists only while that is true, so an
// interrupted update is followed by a whole new copy.
type manifest struct {
	Build    string // another build may select other files
	Stored   string
	Edits    []gitsrc.Entry // how the copy differs from Stored
	Borrowed []string
}

func (f *Folder) update(ctx context.Context, tree *gitsrc.Tree) error {
	record := filepath.Join(f.slot.dir, manifestFile)
	held, err := takeManifest(record)
	var stale []gitsrc.Entry
	if err == nil {
		stale, err = held.outdatedBy(tree)
	}
	if err != nil { // there is no copy yet, or git has pruned the tree that it held
		held = manifest{}
		if stale, err = tree.Files(); err != nil {
			return err
		}
		if err := errors.Join(os.RemoveAll(f.Dir), os.MkdirAll(f.Dir, 0o700)); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	stale = slices.DeleteFunc(stale, func(e gitsrc.Entry) bool {
		// With a .git in it, the copy would pass for a repository with settings of its own.
		inGit := slices.Contains(strings.Split(strings.ToLower(e.Path), "/"), ".git")
		return inGit || e.Mode.IsFile() && !f.need.Selects(e.Path)
	})
	for _, name := range held.Borrowed {
		remove(root, name)
	}
	for _, entry := range stale {
		remove(root, entry.Path)
	}
	if err := f.write(ctx, root, stale); err != nil {
		return err
	}
	now := manifest{Build: cache.Build(), Stored: tree.Stored}
	if now.Edits, err = tree.Since(tree.Stored); err != nil {
		return err
	}
	if now.Borrowed, err = f.borrow(root); err != nil {
		return err
	}
	return now.save(record)
}

// takeManifest reads the record and removes it.
func takeManifest(record string) (held manifest, err error) {
	file, err := os.Open(record)
	if err != nil {
		return held, err
	}
	err = errors.Join(gob.NewDecoder(file).Decode(&held), file.Close(), os.Remove(record))
	if err == nil && held.Build != cache.Build() {
		return held, errors.New("made by another build")
	}
	if err == nil {
		_, err = os.Stat(filepath.Join(filepath.Dir(record), contentFolder))
	}
	return held, err
}

func (m manifest) save(record string) error {
	file, err := os.Create(record)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(m), file.Close())
}

// outdatedBy returns the entries of tree that the copy does not hold, with the
// mode Absent for what it should no longer hold.
func (m manifest) outdatedBy(tree *gitsrc.Tree) ([]gitsrc.Entry, error) {
	differing, err := tree.Since(m.Stored)
	if err != nil {
		return nil, err
	}
	stale := make(map[string]gitsrc.Entry, len(differing))
	for _, entry := range differing {
		stale[entry.Path] = entry
	}
	for _, held := range m.Edits {
		if stale[held.Path], err = tree.Entry(held.Path); err != nil {
			return nil, err
		}
		if stale[held.Path] == held {
			delete(stale, held.Path)
		}
	}
	return slices.Collect(maps.Values(stale)), nil
}

// remove deletes name and the folders that it leaves empty, which Python would
// take for packages. What is missing or still in use is no error.
func remove(root *os.Root, name string) {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := root.Lstat(folder); err != nil || !info.IsDir() {
			return // name is not there, though a link may lead to a namesake
		}
	}
	_ = root.RemoveAll(name)
	for folder := path.Dir(name); folder != "." && root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
}

func (f *Folder) write(ctx context.Context, root *os.Root, entries []gitsrc.Entry) error {
	written := 0
	for _, entry := range entries {
		if entry.Mode == gitsrc.Absent {
			continue
		}
		if entry.Mode == gitsrc.Submodule {
			f.linkToWorkingTree(root, entry.Path)
			continue
		}
		data, err := f.repo.Blob(entry, maxFileBytes)
		if errors.Is(err, gitsrc.ErrTooLarge) {
			continue
		}
		if written += len(data); written > maxCopyBytes {
			return fmt.Errorf("they are over the limit of %d GiB", maxCopyBytes>>30)
		}
		if err := errors.Join(err, context.Cause(ctx), root.MkdirAll(path.Dir(entry.Path), 0o700)); err != nil {
			return err
		}
		if entry.Mode.IsFile() {
			if err := root.WriteFile(entry.Path, data, fs.FileMode(entry.Mode)&0o700); err != nil {
				return err
			}
		} else if target := string(data); !path.IsAbs(target) && filepath.IsLocal(path.Join(path.Dir(entry.Path), target)) {
			_ = root.Symlink(target, entry.Path) // Windows may forbid links; a tool that needs this one will say so
		}
	}
	return nil
}

// borrow links the ignored files that the tool needs, and returns their names.
func (f *Folder) borrow(root *os.Root) (borrowed []string, err error) {
	if f.need.Borrows == nil {
		return nil, nil
	}
	ignored, err := f.repo.Ignored()
	for _, name := range ignored {
		if file := strings.TrimSuffix(name, "/"); f.need.Borrows(name) && f.linkToWorkingTree(root, file) {
			borrowed = append(borrowed, file)
		}
	}
	return borrowed, err
}

// linkToWorkingTree reports whether it made the link. It never replaces a file.
func (f *Folder) linkToWorkingTree(root *os.Root, name string) bool {
	original := filepath.Join(f.repo.Root, name)
	if f.repo.Root == "" || strings.HasPrefix(f.Dir, original+string(filepath.Separator)) { // a cache folder inside the repository
		return false
	}
	if root.MkdirAll(path.Dir(name), 0o700) != nil {
		return false
	}
	if path.Base(name) == "node_modules" {
		return f.linkPackages(root, name)
	}
	return root.Symlink(original, name) == nil
}

// linkPackages links installed packages one by one, because those of a
// workspace are themselves links into the working tree, and must lead to the
// copy instead.
func (f *Folder) linkPackages(root *os.Root, folder string) bool {
	packages, err := os.ReadDir(filepath.Join(f.repo.Root, folder))
	if err != nil || root.Mkdir(folder, 0o700) != nil {
		return false
	}
	for _, installed := range packages {
		name := path.Join(folder, installed.Name())
		if installed.IsDir() && strings.HasPrefix(installed.Name(), "@") {
			f.linkPackages(root, name)
			continue
		}
		target := filepath.Join(f.repo.Root, name)
		if installed.Type() == fs.ModeSymlink {
			resolved, _ := filepath.EvalSymlinks(target) // a broken link stays broken
			if own, inside := strings.CutPrefix(resolved, f.repo.Root+string(filepath.Separator)); inside && !strings.Contains(own, "node_modules") {
				target = filepath.Join(f.Dir, own)
			}
		}
		_ = root.Symlink(target, name) // the tool will name a package that it misses
	}
	return true
}
