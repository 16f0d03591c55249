package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"review/analyzers/workspace"
	"review/cache"
	"review/textdiff"
)

// Missing adds a remedy to what the go command said of a dependency, unless it gave one.
func Missing(said string) error {
	if said = textdiff.SingleSpaced(said); strings.HasSuffix(said, "GOPROXY=off") { // our doing, which would only puzzle
		said = "a module that it needs is not downloaded: run `go mod download`"
	} else if !strings.Contains(said, "go mod ") && !strings.Contains(said, "go work ") && !strings.Contains(said, "go get ") {
		said += ": run `go mod download`"
	}
	return MissingError(said)
}

// MissingError is a dependency that is not on this machine.
type MissingError string

func (e MissingError) Error() string { return string(e) }

// place is where the go command found a package of another module.
type place struct {
	Dir string
	// Shape is set if the package is pinned.
	Shape string

	err error
}

// expand resolves the imports of the packages, and in turn of all that are not
// pinned. The caller holds the lock.
func (b *build) expand(packages []*Package) error {
	var due []*Package
	var outside []string
	for len(packages) > 0 {
		p := packages[0]
		if packages = packages[1:]; p.imports != nil || slices.Contains(due, p) {
			continue
		}
		if filepath.IsAbs(p.dir) {
			// The standard library has the same API without cgo, but for the
			// package that cgo's own output refers to.
			files, err := b.diskFiles(p.dir, b.toolchain.Cgo && (!p.standard || p.Path == "runtime/cgo"))
			if err != nil {
				return err
			}
			p.Files = slices.DeleteFunc(files, func(f *File) bool { return !f.Built })
			p.Own = p.Files
		}
		due = append(due, p)
		for _, written := range p.importPaths() {
			imported, err := b.findNearby(p.resolve(written))
			switch {
			case err != nil:
				return err
			case imported == nil:
				outside = append(outside, written)
			case !imported.Pinned:
				packages = append(packages, imported)
			}
		}
	}
	// The go command is asked once, for all that the walk has met.
	found, err := b.find(outside)
	if err != nil {
		return err
	}
	for _, p := range due {
		p.imports = map[string]*Package{}
		for _, written := range p.importPaths() {
			p.imports[written] = b.packages[p.resolve(written)]
		}
	}
	if found = slices.DeleteFunc(found, func(p *Package) bool { return p.Pinned }); len(found) == 0 {
		return nil
	}
	if err = b.expand(found); err != nil {
		for _, p := range due {
			p.imports = nil
		}
	}
	return err
}

// resolve allows for the packages that the standard library vendors.
func (p *Package) resolve(written string) string {
	if (p.standard || p.build.modules["std"] != nil) && !looksStandard(written) {
		return "vendor/" + written
	}
	return written
}

func looksStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

// inTree returns the module of the tree that an import path falls in, and the
// folder there. The folder is "" if the path belongs to another module.
func (b *build) inTree(importPath string) (*Module, string) {
	if std := b.modules["std"]; std != nil {
		return std, path.Join(std.Dir, importPath)
	}
	for prefix := importPath; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if own := b.modules[prefix]; own != nil {
			return own, path.Join(own.Dir, importPath[len(prefix):])
		}
		if slices.Contains(b.required, prefix) {
			break
		}
	}
	return nil, ""
}

// findNearby returns nil if only the go command can find the package.
func (b *build) findNearby(importPath string) (*Package, error) {
	if known := b.packages[importPath]; known != nil {
		return known, nil
	}
	p := &Package{Path: importPath, build: b}
	p.Module, p.dir = b.inTree(importPath)
	library := filepath.Join(b.toolchain.GOROOT, "src", importPath)
	switch invalid := module.CheckImportPath(importPath); {
	case invalid != nil:
		p.Module, p.dir, p.missing = nil, "", fmt.Errorf("%w: %w", errNoPackage, invalid)
	case looksStandard(importPath) && (p.Module == nil || !p.Module.isGoItself()) && holdsGo(library):
		p.Module, p.dir, p.standard, p.Pinned = nil, library, true, true
		p.Shape = text(cache.KeyOf(b.platform, importPath))
	case p.dir != "" || b.vendored:
		p.dir = cmp.Or(p.dir, path.Join(b.dir, "vendor", importPath))
		files, err := b.treeFiles(p.dir, false)
		if err != nil {
			return nil, err
		}
		if p.take(files); p.missing != nil && p.Module == nil && !looksStandard(importPath) {
			p.missing = MissingError("it is not in the vendor folder: run `go mod vendor`")
		} else if len(files) == 0 && b.mayBeRequired(importPath) && !b.vendored {
			return nil, nil
		}
	case looksStandard(importPath) && !b.mayBeRequired(importPath):
		p.missing = errNoPackage
	default:
		return nil, nil
	}
	b.packages[importPath] = p
	return p, nil
}

func holdsGo(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
}

// mayBeRequired reports whether a module from outside the tree may hold the package.
func (b *build) mayBeRequired(importPath string) bool {
	return slices.ContainsFunc(b.required, func(prefix string) bool {
		return b.modules[prefix] == nil && strings.HasPrefix(importPath+"/", prefix+"/")
	})
}

// find returns the package of each import path. The caller holds the lock.
func (b *build) find(paths []string) ([]*Package, error) {
	unplaced := map[string]bool{}
	for _, importPath := range paths {
		nearby, err := b.findNearby(importPath)
		if err != nil {
			return nil, err
		}
		if nearby == nil && b.places[importPath] == nil {
			unplaced[importPath] = true
		}
	}
	if err := b.locate(slices.Sorted(maps.Keys(unplaced))); err != nil {
		return nil, err
	}
	found := make([]*Package, len(paths))
	for i, importPath := range paths {
		if b.packages[importPath] == nil {
			at := cmp.Or(b.places[importPath], &place{err: errNoPackage})
			b.packages[importPath] = &Package{Path: importPath, build: b, dir: at.Dir, Shape: at.Shape, Pinned: at.Shape != "", missing: at.err}
		}
		found[i] = b.packages[importPath]
	}
	return found, nil
}

func (b *build) placeKey(importPath string) cache.Key {
	return cache.KeyOf(b.key, "go place", importPath)
}

// locate fills in the places of packages, from the store or the go command.
func (b *build) locate(paths []string) error {
	keys := make([]cache.Key, len(paths))
	for i, importPath := range paths {
		keys[i] = b.placeKey(importPath)
	}
	var unknown []string
	for i, known := range cache.Load[place](b.loader.Store(), keys...) {
		if b.places[paths[i]] = known; known == nil {
			unknown = append(unknown, paths[i])
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	l := b.loader
	disk, err := workspace.Open(l.ctx, l.repo, l.tree, l.options, workspace.Need{
		Name: "go-list", Writes: b.workspace, // to go.work.sum
		Reads: func(file string) bool {
			return slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, path.Base(file))
		},
	})
	if err != nil {
		return err
	}
	defer disk.Close()
	listing, err := list(b.command(disk.Dir, b.dir, "go", append([]string{"list", "-e", "-deps", "-json=ImportPath,Dir,Standard,Imports,Error", "--"}, unknown...)...))
	if err != nil {
		for _, importPath := range unknown {
			b.places[importPath] = &place{err: Missing(strings.ReplaceAll(err.Error(), disk.Dir, "."))}
		}
	}
	b.record(listing)
	return nil
}

// record notes the places in a listing, in which imports come before importers.
func (b *build) record(listing []listed) {
	shapes := map[string]string{"C": "C"}
	for _, p := range listing {
		if p.Standard {
			shapes[p.ImportPath] = p.ImportPath
			continue
		}
		at := &place{Dir: p.Dir}
		b.places[p.ImportPath] = at
		if p.Error != nil && p.Dir == "" {
			at.err = Missing(p.Error.Err)
			continue
		}
		if !strings.HasPrefix(p.Dir, filepath.Clean(b.toolchain.GOMODCACHE)+string(filepath.Separator)) {
			if _, dir := b.inTree(p.ImportPath); dir == "" {
				b.loader.MarkUnstable()
			}
			continue
		}
		parts := []string{b.platform, p.ImportPath, p.Dir} // the folder's name holds the version
		for _, imported := range p.Imports {
			parts = append(parts, shapes[imported])
		}
		if !slices.Contains(parts, "") {
			at.Shape = text(cache.KeyOf(parts...))
			shapes[p.ImportPath] = at.Shape
		}
		b.loader.Keep(cache.Encode(b.placeKey(p.ImportPath), at))
	}
}

// listed is a package as `go list -json` prints it.
type listed struct {
	ImportPath, Dir          string
	Standard                 bool
	Imports, CompiledGoFiles []string
	Error                    *struct{ Err string }
}

func list(cmd *exec.Cmd) (listing []listed, err error) {
	out, err := output(cmd)
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		listing = append(listing, listed{})
		err = decoder.Decode(&listing[len(listing)-1])
	}
	return listing, err
}
