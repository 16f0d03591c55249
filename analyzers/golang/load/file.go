package load

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"go/ast"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"review/cache"
	"review/gitsrc"
)

// maxSourceBytes is above the largest generated files in use.
const maxSourceBytes = 64 << 20

// File is a file in a package's folder.
type File struct {
	// Name is relative to the repository's root, or absolute if it is elsewhere.
	Name string
	// ID changes when the content does.
	ID string
	header

	read func() ([]byte, error)
}

// header is what is known of a file without reading it again.
type header struct {
	// Built is false if a constraint or its name leaves it out on this platform.
	Built   bool
	Package string
	Imports []string
	// Declarations changes with anything but comments and function bodies.
	Declarations string
}

// Read returns the file's bytes.
func (f *File) Read() ([]byte, error) { return f.read() }

func (f *File) isGo() bool   { return strings.HasSuffix(f.Name, ".go") }
func (f *File) isTest() bool { return strings.HasSuffix(f.Name, "_test.go") }

// IsSource reports whether the go command may build a file of that name.
func IsSource(name string) bool {
	return slices.Contains([]string{".go", ".s", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m", ".S"}, path.Ext(name))
}

// treeFiles returns the sources in a folder of the tree.
func (b *build) treeFiles(dir string, tests bool) ([]*File, error) {
	entries, err := b.loader.tree.List(dir)
	if err != nil {
		return nil, err
	}
	var files []*File
	for _, entry := range entries {
		if !IsSource(entry.Path) || !tests && strings.HasSuffix(entry.Path, "_test.go") {
			continue
		}
		content, err := b.loader.follow(entry)
		if err != nil {
			return nil, err
		}
		if content.Mode.IsFile() {
			read := func() ([]byte, error) {
				data, err := b.loader.repo.Blob(content, maxSourceBytes)
				return bytes.ToValidUTF8(data, []byte("\uFFFD")), err // as every other part of a review reads it
			}
			files = append(files, &File{Name: entry.Path, ID: content.ID, read: read})
		}
	}
	b.loader.visited.Store(dir, true)
	for _, ignored := range b.loader.ignoredIn(dir) {
		if !slices.ContainsFunc(files, func(f *File) bool { return f.Name == ignored.Name }) {
			files = append(files, ignored)
		}
	}
	cgo := b.toolchain.Cgo && b.modules["std"] == nil
	keys := make([]cache.Key, len(files))
	for i, file := range files {
		keys[i] = cache.KeyOf(b.platform, "go file", file.Name, file.ID)
	}
	for i, known := range cache.Load[header](b.loader.Store(), keys...) {
		if known != nil {
			files[i].header = *known
			continue
		}
		if err := files[i].scan(b.toolchain, cgo, 0); err != nil {
			return nil, err
		}
		b.loader.Keep(cache.Encode(keys[i], files[i].header))
	}
	return files, nil
}

// follow returns what a link leads to within the tree, and any other entry itself.
func (l *Loader) follow(entry gitsrc.Entry) (gitsrc.Entry, error) {
	if entry.Mode != gitsrc.Symlink {
		return entry, nil
	}
	target, err := l.repo.Blob(entry, maxSourceBytes)
	if err != nil {
		return entry, err
	}
	return l.tree.Entry(path.Join(path.Dir(entry.Path), string(target)))
}

// diskFiles returns the Go files of a dependency, without its tests.
func (b *build) diskFiles(dir string, cgo bool) ([]*File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, Missing(err.Error())
	}
	var files []*File
	for _, entry := range entries {
		file := diskFile(filepath.Join(dir, entry.Name()))
		if !file.isGo() || file.isTest() || entry.IsDir() {
			continue
		}
		if err := file.scan(b.toolchain, cgo, parser.ImportsOnly); err != nil {
			return nil, err
		}
		file.ID = cache.Stamp(file.Name)
		file.Declarations = file.ID
		files = append(files, file)
	}
	return files, nil
}

func diskFile(name string) *File {
	return &File{Name: name, read: func() ([]byte, error) { return os.ReadFile(name) }}
}

// scan fills in the header. Syntax errors are left for the type check to report.
func (f *File) scan(t *Toolchain, cgo bool, mode parser.Mode) error {
	var source []byte
	var readErr error
	platform := gobuild.Context{
		GOOS: t.GOOS, GOARCH: t.GOARCH, Compiler: "gc", CgoEnabled: cgo,
		BuildTags: t.BuildTags, ToolTags: t.ToolTags, ReleaseTags: t.ReleaseTags,
		OpenFile: func(string) (io.ReadCloser, error) {
			source, readErr = f.read()
			return io.NopCloser(bytes.NewReader(source)), readErr
		},
	}
	matches, malformed := platform.MatchFile("", filepath.Base(f.Name))
	if f.Built = matches || malformed != nil; readErr != nil || !f.Built || !f.isGo() {
		return readErr
	}
	fset := token.NewFileSet()
	syntax, malformed := parser.ParseFile(fset, f.Name, source, mode|parser.SkipObjectResolution)
	f.Package = syntax.Name.Name
	for _, spec := range syntax.Imports {
		if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
			f.Imports = append(f.Imports, imported)
		}
	}
	f.Built = f.Package != "documentation" && (cgo || !slices.Contains(f.Imports, "C"))
	if f.Declarations = f.ID; malformed == nil && !slices.Contains(f.Imports, "C") {
		hash := sha256.New()
		for _, decl := range syntax.Decls {
			hash.Write(Signature(syntax, source, decl))
			hash.Write([]byte{0})
		}
		f.Declarations = f.Package + " " + string(hash.Sum(nil))
	}
	return nil
}

// Signature returns the text of a declaration, without its body if it is a function.
func Signature(file *ast.File, source []byte, decl ast.Node) []byte {
	end := decl.End()
	if function, ok := decl.(*ast.FuncDecl); ok {
		end = function.Type.End()
	}
	return source[decl.Pos()-file.FileStart : end-file.FileStart]
}

// errNoPackage is the cause of an import that is the repository's own fault.
var errNoPackage = errors.New("no Go files are built there")
