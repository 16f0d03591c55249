package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"review/analyzers/golang/load"
	"review/gitsrc"
	"review/gitsrc/outline"
)

// names is a set of package-level names. A method goes by its receiver's.
type names map[string]bool

// declaration is what an importer can depend on in one declaration.
type declaration struct {
	names    []string
	text     string
	mentions []string
}

// importersOf returns the untouched folders that the change can break: those
// that import an altered package and name something affected in it. What their
// own declarations pass on is affected in turn.
func (r *review) importersOf(touched []*target) (importers []*target, err error) {
	type alteration struct {
		*load.Folder
		// own are its names that the change altered, and imported those that
		// reach it from another package.
		own, imported names
	}
	var due []alteration
	folders, affected := map[string]*load.Folder{}, map[string]names{}
	for _, t := range touched {
		folders[t.Dir] = t.Folder
		due = append(due, alteration{t.Folder, t.alteredNames(), nil})
	}
	for ; len(due) > 0; due = due[1:] {
		from := due[0]
		if affected[from.Dir] == nil {
			affected[from.Dir] = names{}
		}
		fresh, err := spread(from.Folder, from.own, from.imported, affected[from.Dir])
		if err != nil {
			return importers, err
		}
		for _, dir := range r.foldersNaming(from.Folder, fresh) {
			folder, known := folders[dir]
			if !known {
				// A folder that cannot be read is no importer that the go command would build.
				if folder, _, _ = r.folderAt(dir); folder == nil {
					continue
				}
			}
			if !imports(folder, from.Folder) {
				continue
			}
			if !known {
				folders[dir], importers = folder, append(importers, &target{Folder: folder})
			}
			due = append(due, alteration{folder, nil, fresh})
		}
	}
	return importers, nil
}

// wholePackage stands for the package's name and existence, which even a blank
// import depends on.
const wholePackage = "package"

// alteredNames returns the names whose declarations were changed or removed.
func (t *target) alteredNames() names {
	old, now := map[string]declaration{}, map[string]declaration{}
	for _, file := range t.changed {
		for _, side := range []struct {
			*gitsrc.Side
			into    map[string]declaration
			counted bool
		}{{&file.Old, old, true}, {&file.New, now, t.builds(file)}} {
			if side.counted && path.Dir(side.Path) == t.Dir && strings.HasSuffix(side.Path, ".go") && !strings.HasSuffix(side.Path, "_test.go") {
				for _, decl := range declarationsIn([]byte(side.Text)) {
					side.into[decl.text] = decl
				}
			}
		}
	}
	altered := names{}
	for text, decl := range old {
		if _, kept := now[text]; !kept {
			for _, name := range decl.names {
				altered[name] = true
			}
		}
	}
	if altered[wholePackage] && t.Plain != nil && old["package "+t.Plain.Files[0].Package].text != "" {
		delete(altered, wholePackage) // a file went, and the package stayed
	}
	return altered
}

// declarationsIn returns what can be read of a file's declarations. The text of
// each includes the imports that it names.
func declarationsIn(source []byte) []declaration {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	found := []declaration{{names: []string{wholePackage}, text: "package " + file.Name.Name}}
	add := func(node ast.Node, declared ...*ast.Ident) {
		decl := declaration{text: string(load.Signature(file, source, node))}
		for _, name := range declared {
			decl.names = append(decl.names, name.Name)
		}
		if function, ok := node.(*ast.FuncDecl); ok {
			node = &ast.FuncDecl{Recv: function.Recv, Name: ast.NewIdent("_"), Type: function.Type}
		}
		decl.mentions = identifiersIn(node)
		for _, spec := range file.Imports {
			if spec.Name != nil && slices.Contains(decl.mentions, spec.Name.Name) ||
				slices.ContainsFunc(slices.Collect(outline.Identifiers(spec.Path.Value)), func(word string) bool { return slices.Contains(decl.mentions, word) }) {
				decl.text += spec.Path.Value
			}
		}
		found = append(found, decl)
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if receiver := decl.Recv; receiver != nil && len(receiver.List) > 0 {
				add(decl, ast.NewIdent(append(identifiersIn(receiver.List[0].Type), "_")[0]))
			} else {
				add(decl, decl.Name)
			}
		case *ast.GenDecl:
			var constants []*ast.Ident // one's value may follow from its place in the block
			for _, spec := range decl.Specs {
				if typeSpec, ok := spec.(*ast.TypeSpec); ok {
					add(spec, typeSpec.Name)
				} else if values, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
					add(spec, values.Names...)
				} else if ok {
					constants = append(constants, values.Names...)
				}
			}
			if len(constants) > 0 {
				add(decl, constants...)
			}
		}
	}
	return found
}

// identifiersIn leaves out function literals' bodies, which have no part in a type.
func identifiersIn(code ast.Node) (identifiers []string) {
	ast.Inspect(code, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			identifiers = append(identifiers, name.Name)
		}
		_, isBody := node.(*ast.BlockStmt)
		return !isBody
	})
	return identifiers
}

// spread adds to a folder's affected names its own altered ones, and those whose
// declarations mention an affected name. It returns the exported ones that are new.
func spread(folder *load.Folder, own, imported, affected names) (fresh names, err error) {
	if len(own)+len(imported) == 0 {
		return nil, nil
	}
	users := map[string][]string{}
	for _, file := range folder.Files {
		if !file.Built || file.Package == "" || strings.HasSuffix(file.Name, "_test.go") {
			continue
		}
		source, err := file.Read()
		if err != nil {
			return nil, err
		}
		for _, decl := range declarationsIn(source) {
			for _, mention := range decl.mentions {
				users[mention] = append(users[mention], decl.names...)
			}
		}
	}
	due := slices.Collect(maps.Keys(own))
	for name := range imported {
		due = append(due, users[name]...)
	}
	fresh = names{}
	for ; len(due) > 0; due = due[1:] {
		if name := due[0]; !affected[name] {
			affected[name], due = true, append(due, users[name]...)
			if token.IsExported(name) || name == wholePackage {
				fresh[name] = true
			}
		}
	}
	return fresh, nil
}

// foldersNaming asks the index for the folders whose Go files hold both one of
// the names and the last word of the package's import path.
func (r *review) foldersNaming(from *load.Folder, affected names) []string {
	if len(affected) == 0 {
		return nil
	}
	words := slices.DeleteFunc(slices.Collect(outline.Identifiers(from.ImportPath())), func(word string) bool { return unicode.IsDigit(rune(word[0])) })
	importing := map[string]bool{}
	for _, file := range r.change.After.Mentioning(append([]string{"import"}, words...)[len(words)]) {
		importing[file] = strings.HasSuffix(file, ".go")
	}
	dirs := map[string]bool{}
	for name := range affected {
		for _, file := range r.change.After.Mentioning(name) {
			if importing[file] && path.Dir(file) != from.Dir {
				dirs[path.Dir(file)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

func imports(importer, imported *load.Folder) bool {
	return slices.ContainsFunc(importer.Files, func(file *load.File) bool {
		return file.Built && slices.ContainsFunc(file.Imports, func(written string) bool { return importer.Leads(written, imported.Dir) })
	})
}
