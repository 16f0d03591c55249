package load

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"review/cache"
)

// WithIgnored returns a loader that also reads the Go files that git ignores in
// the working tree, or nil if there are none in the folders that l has read.
// Some projects generate such files before each build. The caller must close it.
func (l *Loader) WithIgnored() (*Loader, error) {
	ignored, err := l.repo.Ignored()
	if err != nil {
		return nil, err
	}
	wider := New(l.ctx, l.repo, l.tree, l.options)
	wider.ignored = ignored
	wider.MarkUnstable()
	for dir := range l.visited.Range {
		if len(wider.ignoredIn(dir.(string))) > 0 {
			return wider, nil
		}
	}
	return nil, nil
}

// ignoredIn returns the ignored Go files of a folder.
func (l *Loader) ignoredIn(dir string) (files []*File) {
	if len(l.ignored) == 0 {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(l.repo.Root, dir)) // it may be only in the tree
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if strings.HasSuffix(name, ".go") && entry.Type().IsRegular() && IsIgnored(l.ignored, name) {
			file := diskFile(filepath.Join(l.repo.Root, name))
			file.ID, file.Name = cache.Stamp(file.Name), name
			files = append(files, file)
		}
	}
	return files
}

// IsIgnored reports whether a list from Repo.Ignored holds a file or a folder above it.
func IsIgnored(ignored []string, file string) bool {
	return slices.ContainsFunc(ignored, func(name string) bool {
		return name == file || strings.HasSuffix(name, "/") && strings.HasPrefix(file+"/", name)
	})
}
