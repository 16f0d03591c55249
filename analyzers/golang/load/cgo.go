package load

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"review/textdiff"
)

// compiledFiles returns the files to type-check. Those that import "C" are
// replaced by what cgo makes of them, whose positions lead below root.
func (p *Package) compiledFiles() (files []*File, root string, err error) {
	if !p.UsesCgo() {
		return p.Files, "", nil
	}
	if root, err = p.build.loader.onDisk(); err != nil {
		return nil, "", err
	}
	// This compiles the package's C, unless Go's build cache has it.
	listing, err := p.build.translated.Get(p.Path, func() ([]listed, error) {
		return list(p.build.command(root, p.build.dir, "go", "list", "-e", "-compiled", "-json=CompiledGoFiles,Error", "--", p.Path))
	})
	if err != nil {
		return nil, "", err
	}
	files = slices.DeleteFunc(slices.Clone(p.Files), (*File).usesCgo)
	plain := len(files)
	said := "it made no files"
	for _, compiled := range listing {
		for _, name := range compiled.CompiledGoFiles {
			if filepath.IsAbs(name) { // in the build cache
				files = append(files, diskFile(name))
			}
		}
		if compiled.Error != nil {
			said = textdiff.SingleSpaced(strings.ReplaceAll(compiled.Error.Err, root, "."))
		}
	}
	if len(files) == plain {
		return nil, "", fmt.Errorf("cgo failed on %s: %s", p.Path, said)
	}
	return files, root, nil
}
