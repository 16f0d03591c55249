package load

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"review/cache"
)

// Module is a module in the tree.
type Module struct {
	Dir      string
	Path     string
	Language string // the go line, as "go1.22.0"

	file *modfile.File
	// err is set if the file may only be too new for our parser, which the
	// stock tools would not mind.
	err error
}

// ModuleOf returns the module that holds a folder, or nil.
func (l *Loader) ModuleOf(dir string) (*Module, error) {
	return l.modules.Get(dir, func() (*Module, error) {
		name := path.Join(dir, "go.mod")
		data, err := l.read(name)
		switch {
		case err != nil || data == nil && dir == ".":
			return nil, err
		case data == nil:
			return l.ModuleOf(path.Dir(dir))
		}
		module := &Module{Dir: dir, Path: modfile.ModulePath(data), Language: "go1.16"} // as the go command assumes
		if module.file, module.err = modfile.Parse(name, data, nil); module.err != nil {
			if module.file, err = modfile.ParseLax(name, data, nil); err != nil {
				return nil, err
			}
		}
		if module.Path == "" {
			return nil, fmt.Errorf("%s has no module line", name)
		}
		if module.file.Go != nil {
			module.Language = "go" + module.file.Go.Version
		}
		return module, nil
	})
}

// read returns nil for a file that is not in the tree.
func (l *Loader) read(file string) ([]byte, error) {
	data, err := l.tree.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// isGoItself reports whether the go command grants the module its own exceptions.
func (m *Module) isGoItself() bool { return m.Path == "std" || m.Path == "cmd" }

// importPath returns the path by which the package in dir is imported.
func (m *Module) importPath(dir string) string {
	below := dir
	if m.Dir != "." {
		below = strings.TrimPrefix(dir, m.Dir)
	}
	if m.Path == "std" {
		return strings.TrimPrefix(below, "/")
	}
	return path.Join(m.Path, below)
}

// build is a module or a workspace: the setting in which an import path has
// one meaning.
type build struct {
	loader    *Loader
	toolchain *Toolchain
	platform  string // the toolchain's key
	dir       string
	workspace bool
	vendored  bool
	// modules are those whose source is in the tree, by the path they go by.
	modules map[string]*Module
	// required are the paths of all the modules that go.mod files name.
	required []string
	// files are the go.mod and like files that the go command reads.
	files []string
	key   string

	// translated is what cgo made of each package.
	translated cache.Memo[string, []listed]

	mu       sync.Mutex
	packages map[string]*Package
	places   map[string]*place
}

func (l *Loader) buildOf(module *Module) (*build, error) {
	work, dir, err := l.workspaceOf(module)
	if err != nil {
		return nil, err
	}
	return l.builds.Get(fmt.Sprint(dir, work != nil), func() (*build, error) {
		b := &build{
			loader: l, dir: dir, workspace: work != nil,
			modules: map[string]*Module{}, packages: map[string]*Package{}, places: map[string]*place{},
		}
		needed, preferred := module.Language, module.file.Toolchain
		if work == nil {
			err = b.use(dir)
		} else {
			if preferred = work.Toolchain; work.Go != nil {
				needed = "go" + work.Go.Version
			}
			err = b.useAll(work)
		}
		if err != nil {
			return nil, err
		}
		if b.toolchain, err = l.toolchainFor(needed, cmp.Or(preferred, &modfile.Toolchain{}).Name); err != nil {
			return nil, err
		}
		return b, b.identify()
	})
}

// workspaceOf returns the nearest go.work if it uses the module, and the folder
// of the file that governs the build.
func (l *Loader) workspaceOf(module *Module) (*modfile.WorkFile, string, error) {
	for dir := module.Dir; os.Getenv("GOWORK") != "off"; dir = path.Dir(dir) {
		name := path.Join(dir, "go.work")
		data, err := l.read(name)
		if err != nil {
			return nil, "", err
		}
		if data != nil {
			work, err := modfile.ParseWork(name, data, nil)
			if err != nil || slices.ContainsFunc(work.Use, func(use *modfile.Use) bool { return path.Join(dir, use.Path) == module.Dir }) {
				return work, dir, err
			}
		}
		if data != nil || dir == "." {
			break
		}
	}
	return nil, module.Dir, nil
}

func (b *build) useAll(work *modfile.WorkFile) error {
	b.files = append(b.files, path.Join(b.dir, "go.work"), path.Join(b.dir, "go.work.sum"))
	var errs []error
	for _, use := range work.Use {
		errs = append(errs, b.use(path.Join(b.dir, use.Path)))
	}
	return errors.Join(append(errs, b.replace(b.dir, work.Replace))...)
}

// use adds a main module.
func (b *build) use(dir string) error {
	module, err := b.moduleAt(dir)
	if module == nil {
		return err
	}
	b.modules[module.Path] = module
	for _, require := range module.file.Require {
		b.required = append(b.required, require.Mod.Path)
	}
	return b.replace(dir, module.file.Replace)
}

// replace adds the modules that are replaced by folders of the tree.
func (b *build) replace(dir string, replaces []*modfile.Replace) error {
	for _, replace := range replaces {
		b.required = append(b.required, replace.Old.Path)
		if replace.New.Version != "" || filepath.IsAbs(replace.New.Path) || b.modules[replace.Old.Path] != nil {
			continue
		}
		module, err := b.moduleAt(path.Join(dir, replace.New.Path))
		if err != nil {
			return err
		}
		if module != nil {
			b.modules[replace.Old.Path] = module
		}
	}
	return nil
}

// moduleAt returns nil unless the tree has a go.mod in that very folder.
func (b *build) moduleAt(dir string) (*Module, error) {
	if !filepath.IsLocal(dir) {
		b.loader.MarkUnstable()
		return nil, nil
	}
	module, err := b.loader.ModuleOf(dir)
	if module == nil || module.Dir != dir {
		return nil, err
	}
	b.files = append(b.files, path.Join(dir, "go.mod"), path.Join(dir, "go.sum"))
	return module, nil
}

// identify keys the build by all that decides where an import leads.
func (b *build) identify() error {
	b.platform = b.toolchain.Key()
	parts := []string{b.platform}
	for _, file := range b.files {
		entry, err := b.loader.tree.Entry(file)
		if err != nil {
			return err
		}
		parts = append(parts, file, entry.ID)
	}
	b.key = text(cache.KeyOf(parts...))
	vendor, err := b.loader.tree.Entry(path.Join(b.dir, "vendor", "modules.txt"))
	b.vendored = vendor.Mode.IsFile()
	return err
}

// command prepares a Go tool to run in dir, in the copy of the tree at root.
func (b *build) command(root, dir, program string, args ...string) *exec.Cmd {
	if program == "go" {
		program = b.toolchain.program()
	}
	cmd := b.loader.offline(program, args...)
	cmd.Dir = filepath.Join(root, dir)
	work, mode := "off", "readonly"
	if b.workspace {
		work = filepath.Join(root, b.dir, "go.work")
	}
	if b.vendored {
		mode = "vendor"
	}
	cmd.Env = append(cmd.Env, "PWD="+cmd.Dir, "GOWORK="+work, "GOROOT="+b.toolchain.GOROOT,
		"GOFLAGS=-buildvcs=false -mod="+mode+" -tags="+strings.Join(b.toolchain.BuildTags, ","),
		"PATH="+filepath.Dir(b.toolchain.program())+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}
