package load

import (
	"errors"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"review/cache"
)

// Package is a set of files that are compiled together.
type Package struct {
	Path string
	// Module is nil for a package from outside the tree's own modules.
	Module *Module
	// Shape changes with anything that can change the package's types, in it or
	// in what it imports.
	Shape string
	// Pinned means that its version fixes all of its source and that of its
	// imports. Files is then empty until Imports is called.
	Pinned bool
	// Files are the Go files that this platform builds, and Own those of them
	// that are in no other variant of the package.
	Files, Own []*File
	// Others are its assembly and C files.
	Others []*File

	build    *build
	dir      string // in the tree, or absolute
	standard bool
	// missing says why there is no such package.
	missing error
	// imports are by the path that the source gives. Nil until it is expanded.
	imports map[string]*Package
	// cycles are the import paths that lead back to this package.
	cycles  []string
	shaping bool

	checkedExport atomic.Pointer[[]byte]
	exportOnce    sync.Once
	export        *export
	exportErr     error
}

// Folder is a folder of the tree, with the variants of its package.
type Folder struct {
	Dir    string
	Module *Module
	// Files are all its sources, built or not.
	Files []*File
	// Plain is the package, Tested the same with its own tests, and External
	// the tests that import it. Each is nil if it has no files of its own.
	Plain, Tested, External *Package

	build *build
}

// Folder reads a folder of the module. Nothing that it imports is read yet.
func (l *Loader) Folder(module *Module, dir string) (*Folder, error) {
	b, err := l.buildOf(module)
	if err != nil {
		return nil, err
	}
	files, err := b.treeFiles(dir, true)
	if err != nil {
		return nil, err
	}
	folder := &Folder{Dir: dir, Module: module, Files: files, build: b}
	b.mu.Lock()
	defer b.mu.Unlock()
	plain := b.packages[module.importPath(dir)]
	if plain == nil {
		plain = &Package{Path: module.importPath(dir), Module: module, build: b, dir: dir}
		plain.take(files)
		b.packages[plain.Path] = plain
	}
	var name string
	if len(plain.Files) > 0 {
		folder.Plain, name = plain, plain.Files[0].Package
	}
	var inside, outside []*File
	for _, file := range files {
		switch {
		case !file.Built || !file.isTest():
		case strings.HasSuffix(file.Package, "_test") && file.Package != name:
			outside = append(outside, file)
		default:
			inside = append(inside, file)
		}
	}
	if len(inside) > 0 {
		folder.Tested = &Package{Path: plain.Path, Module: module, Files: slices.Concat(plain.Files, inside), Own: inside, Others: plain.Others, build: b, dir: dir}
	}
	if len(outside) > 0 {
		folder.External = &Package{Path: plain.Path + "_test", Module: module, Files: outside, Own: outside, build: b, dir: dir}
	}
	return folder, nil
}

// take keeps the files that are built and are no tests.
func (p *Package) take(files []*File) {
	for _, file := range files {
		switch {
		case !file.Built || file.isTest():
		case file.isGo():
			p.Files = append(p.Files, file)
		default:
			p.Others = append(p.Others, file)
		}
	}
	if p.Own = p.Files; len(p.Files) == 0 {
		p.missing = errNoPackage
	}
}

// Variants returns the folder's packages.
func (f *Folder) Variants() []*Package {
	return slices.DeleteFunc([]*Package{f.Plain, f.Tested, f.External}, func(p *Package) bool { return p == nil })
}

// Toolchain is the Go that builds the folder.
func (f *Folder) Toolchain() *Toolchain { return f.build.toolchain }

// ImportPath is the path by which the folder's package is imported.
func (f *Folder) ImportPath() string { return f.Module.importPath(f.Dir) }

// Leads reports whether, in this folder's build, an import path leads to dir.
func (f *Folder) Leads(importPath, dir string) bool {
	_, found := f.build.inTree(importPath)
	return found == dir
}

// Command prepares "go" or another Go tool to run offline, in the folder's
// module in a copy of the tree. It also returns the root of the copy.
func (f *Folder) Command(program string, args ...string) (cmd *exec.Cmd, root string, err error) {
	root, err = f.build.loader.onDisk()
	return f.build.command(root, f.Module.Dir, program, args...), root, err
}

// Prepare finds the imports of many folders at once, so that the go command runs
// once for each build. An import cycle is blamed on the first folder in it. Link
// reports what went wrong.
func Prepare(folders []*Folder) {
	byBuild := map[*build][]*Package{}
	for _, f := range folders {
		byBuild[f.build] = append(byBuild[f.build], f.Variants()...)
	}
	for b, packages := range byBuild {
		b.mu.Lock()
		_ = b.expand(packages)
		b.mu.Unlock()
	}
	for _, f := range folders {
		_ = f.Link()
	}
}

// Link finds everything that the folder's packages import, and sets Shape.
func (f *Folder) Link() error {
	if f.Module.err != nil {
		return f.Module.err
	}
	f.build.mu.Lock()
	defer f.build.mu.Unlock()
	if err := f.build.expand(f.Variants()); err != nil {
		return err
	}
	if f.External != nil && f.Tested != nil && f.External.imports[f.Tested.Path] != nil {
		f.External.imports[f.Tested.Path] = f.Tested
	}
	for _, variant := range f.Variants() {
		variant.reshape(true)
	}
	return nil
}

// Imports returns, in a fixed order, the packages that p imports. One that the
// repository should hold and does not is left for the type check to report.
func (p *Package) Imports() ([]*Package, error) {
	p.build.mu.Lock()
	defer p.build.mu.Unlock()
	if err := p.build.expand([]*Package{p}); err != nil {
		return nil, err
	}
	var imports []*Package
	for _, written := range p.importPaths() {
		imported := p.imports[written]
		if imported.missing != nil && !errors.Is(imported.missing, errNoPackage) {
			return nil, fmt.Errorf("cannot import %s: %w", written, imported.missing)
		}
		if imported.missing == nil && !slices.Contains(p.cycles, written) && written != "unsafe" {
			imports = append(imports, imported)
		}
	}
	return imports, nil
}

// Dependencies returns, by their paths, packages that p imports directly or not.
func (p *Package) Dependencies(paths []string) ([]*Package, error) {
	p.build.mu.Lock()
	defer p.build.mu.Unlock()
	found, err := p.build.find(paths)
	for i, importPath := range paths {
		if direct := p.imports[importPath]; direct != nil && err == nil {
			found[i] = direct // it may be the variant with tests
		}
	}
	return found, err
}

// Content changes with any of the package's own source, and with its Shape.
func (p *Package) Content() string {
	parts := []string{p.Shape}
	if !p.Pinned {
		for _, file := range slices.Concat(p.Files, p.Others) {
			parts = append(parts, file.Name, file.ID)
		}
	}
	return text(cache.KeyOf(parts...))
}

// importPaths returns what the files import, sorted.
func (p *Package) importPaths() []string {
	var paths []string
	for _, file := range p.Files {
		paths = append(paths, file.Imports...)
	}
	if paths = slices.DeleteFunc(paths, func(imported string) bool { return imported == "C" }); p.UsesCgo() {
		paths = append(paths, "unsafe", "syscall", "runtime/cgo") // cgo puts these in its place
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// UsesCgo reports whether cgo must translate any of its files.
func (p *Package) UsesCgo() bool { return !p.standard && slices.ContainsFunc(p.Files, (*File).usesCgo) }

func (f *File) usesCgo() bool { return slices.Contains(f.Imports, "C") }

// reshape sets Shape, here and in the imports, and breaks import cycles. A root
// takes the blame for those that it is in.
func (p *Package) reshape(root bool) {
	if p.Shape != "" {
		return
	}
	p.shaping = true
	parts := []string{p.build.platform, p.Path, p.language()}
	for _, file := range p.Files {
		parts = append(parts, path.Base(file.Name), file.Declarations)
	}
	for _, file := range p.Others {
		parts = append(parts, file.ID)
	}
	leadsBack := map[*Package]bool{}
	for _, written := range p.importPaths() {
		if imported := p.imports[written]; imported.shaping || root && imported.reaches(p.Path, leadsBack) {
			p.cycles = append(p.cycles, written)
			parts = append(parts, "cycle")
		} else {
			imported.reshape(false)
			parts = append(parts, imported.Shape)
		}
	}
	p.shaping, p.Shape = false, text(cache.KeyOf(parts...))
}

func (p *Package) reaches(importPath string, known map[*Package]bool) bool {
	if _, seen := known[p]; !seen && !p.Pinned {
		known[p] = p.Path == importPath
		for _, imported := range p.imports {
			known[p] = known[p] || imported.reaches(importPath, known)
		}
	}
	return known[p]
}

// language is the version to check against. A dependency gets the newest.
func (p *Package) language() string {
	if p.Module == nil {
		return ""
	}
	return p.Module.Language
}
