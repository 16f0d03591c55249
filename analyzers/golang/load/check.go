package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"review/textdiff"
)

// Error is a reason why a package does not compile.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e Error) String() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Checked is a package after the type check. It shares nothing with another.
type Checked struct {
	Package *Package
	// Errors are the package's own or, if an import has no types, that import's.
	// With any, the fields below are incomplete.
	Errors []Error
	Fset   *token.FileSet
	Syntax []*ast.File
	// Sources holds the text of each file in Syntax, by name.
	Sources map[string][]byte
	Types   *types.Package
	Info    *types.Info
	Sizes   types.Sizes

	root string // where cgo saw the tree
}

// Position returns the file and line that a person would edit.
func (c *Checked) Position(pos token.Pos) (file string, line int) {
	// Only cgo's line directives are followed: others lead to grammars and templates.
	at := c.Fset.PositionFor(pos, false)
	if c.root != "" && filepath.IsAbs(at.Filename) {
		at = c.Fset.Position(pos)
		at.Filename = filepath.ToSlash(strings.TrimPrefix(at.Filename, c.root+string(filepath.Separator)))
	}
	return at.Filename, at.Line
}

// Wait lends the processor to others while the caller waits for their work.
func (c *Checked) Wait(wait func()) {
	l := c.Package.build.loader
	<-l.processors
	defer func() { l.processors <- struct{}{} }()
	wait()
}

// Depth is how much of a package is worked out. Each includes those before it.
type Depth int

// The depths of a check.
const (
	declarations Depth = iota
	// Bodies also fills in Info, and keeps comments.
	Bodies
	// Objects also sets ast.Ident.Obj, which a few of vet's passes still read.
	Objects
)

// Check type-checks the package, and passes it to use while holding a processor.
func (p *Package) Check(depth Depth, use func(*Checked) error) error {
	l := p.build.loader
	imports, err := p.Imports()
	if err != nil {
		return err
	}
	// Other imports may refer to the package under test, and must find the
	// variant with tests already there.
	if at := slices.IndexFunc(imports, func(imported *Package) bool { return imported.Path+"_test" == p.Path }); at > 0 {
		imports[0], imports[at] = imports[at], imports[0]
	}
	exports, err := l.exportsOf(imports)
	if err != nil {
		return err
	}
	c := &Checked{Package: p, Fset: token.NewFileSet(), Sources: map[string][]byte{}, Sizes: types.SizesFor("gc", p.build.toolchain.GOARCH)}
	for _, export := range exports {
		c.Errors = append(c.Errors, export.errors...)
	}
	return l.work(func() error {
		if len(c.Errors) == 0 {
			if err := c.parse(depth); err != nil {
				return err
			}
		}
		if len(c.Errors) == 0 {
			universe := map[string]*types.Package{"unsafe": types.Unsafe}
			for i, imported := range imports {
				if _, err := gcexportdata.Read(bytes.NewReader(exports[i].data), c.Fset, universe, imported.Path); err != nil {
					return err
				}
			}
			c.checkTypes(universe, depth >= Bodies)
		}
		slices.SortStableFunc(c.Errors, func(a, b Error) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
		if c.Errors = slices.Compact(c.Errors); len(c.Errors) > 0 && filepath.IsAbs(c.Errors[0].File) && !filepath.IsAbs(p.dir) {
			return fmt.Errorf("cgo's output for %s does not compile: %s", p.Path, c.Errors[0].Message)
		}
		return use(c)
	})
}

func (c *Checked) parse(depth Depth) error {
	mode := []parser.Mode{
		declarations: parser.SkipObjectResolution,
		Bodies:       parser.SkipObjectResolution | parser.ParseComments,
		Objects:      parser.ParseComments,
	}[depth]
	files, root, cgoErr := c.Package.compiledFiles()
	if c.root = root; cgoErr != nil {
		files = c.Package.Files // to tell a syntax error from a missing C library
	}
	for _, file := range files {
		source, err := file.Read()
		if err != nil {
			return err
		}
		name := file.Name
		if c.root != "" && !filepath.IsAbs(name) {
			name = filepath.Join(c.root, name) // vet's cgocall reads it from there
		}
		syntax, err := parser.ParseFile(c.Fset, name, source, mode)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			// Later errors mostly follow from the first.
			line := 1 + bytes.Count(source[:min(list[0].Pos.Offset, max(len(source)-1, 0))], []byte("\n"))
			c.Errors = append(c.Errors, Error{file.Name, line, "syntax error: " + list[0].Msg})
		}
		c.Syntax, c.Sources[name] = append(c.Syntax, syntax), source
	}
	if len(c.Errors) > 0 {
		return nil
	}
	return cgoErr
}

func (c *Checked) checkTypes(universe map[string]*types.Package, bodies bool) {
	if bodies {
		size := 0
		for _, source := range c.Sources {
			size += len(source)
		}
		// Growing these maps is a tenth of the check. The divisors are typical of Go source.
		c.Info = &types.Info{
			Types:        make(map[ast.Expr]types.TypeAndValue, size/16),
			Defs:         make(map[*ast.Ident]types.Object, size/160),
			Uses:         make(map[*ast.Ident]types.Object, size/24),
			Implicits:    map[ast.Node]types.Object{},
			Instances:    map[*ast.Ident]types.Instance{},
			Scopes:       make(map[ast.Node]*types.Scope, size/128),
			Selections:   make(map[*ast.SelectorExpr]*types.Selection, size/128),
			FileVersions: map[*ast.File]string{},
		}
	}
	config := types.Config{
		GoVersion:        cmp.Or(c.Package.language(), c.Package.build.toolchain.Language()),
		IgnoreFuncBodies: !bodies,
		FakeImportC:      c.Package.standard,
		Sizes:            c.Sizes,
		Importer:         importer{c.Package, universe},
		Error: func(err error) {
			// A message that starts with a tab only adds to the one before it.
			if typed, ok := errors.AsType[types.Error](err); ok && !strings.HasPrefix(typed.Msg, "\t") {
				c.fail(typed.Pos, textdiff.SingleSpaced(typed.Msg))
			}
		},
	}
	c.Types, _ = config.Check(c.Package.Path, c.Fset, c.Syntax, c.Info) // errors went to config.Error
	if bodies && c.Package.Module != nil && !c.Package.Module.isGoItself() && len(c.Package.Others) == 0 && c.root == "" {
		c.requireBodies()
	}
}

func (c *Checked) fail(pos token.Pos, message string) {
	file, line := c.Position(pos)
	c.Errors = append(c.Errors, Error{file, line, message})
}

// requireBodies adds an error of the compiler's that go/types leaves out.
func (c *Checked) requireBodies() {
	for _, file := range c.Syntax {
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok && function.Body == nil && !c.linksElsewhere(file) {
				c.fail(function.Pos(), "missing function body")
			}
		}
	}
}

func (c *Checked) linksElsewhere(file *ast.File) bool {
	source := c.Sources[c.Fset.File(file.FileStart).Name()]
	return bytes.Contains(source, []byte("//go:linkname")) || bytes.Contains(source, []byte("//go:wasmimport"))
}

// importer applies the go command's rules on who may import what.
type importer struct {
	from     *Package
	universe map[string]*types.Package
}

func (i importer) Import(written string) (*types.Package, error) {
	imported := i.from.imports[written]
	switch {
	case written == "unsafe":
		return types.Unsafe, nil
	case imported == nil:
		return nil, errNoPackage
	case imported.missing != nil:
		return nil, imported.missing
	case slices.Contains(i.from.cycles, written):
		return nil, errors.New("import cycle not allowed")
	case i.from.Module == nil:
		return i.universe[imported.Path], nil
	}
	own := i.from.Module.importPath(i.from.dir)
	slashed := "/" + imported.Path + "/"
	if at := strings.LastIndex(slashed, "/internal/"); at >= 0 && !i.from.Module.isGoItself() &&
		(at == 0 || !strings.HasPrefix("/"+own+"/", slashed[:at+1])) {
		return nil, errors.New("use of internal package not allowed")
	}
	if i.universe[imported.Path].Name() == "main" && imported.Path != own {
		return nil, errors.New("it is a program, not an importable package")
	}
	return i.universe[imported.Path], nil
}
