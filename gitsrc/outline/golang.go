package outline

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// goFile outlines one Go file.
type goFile struct {
	*builder

	base     int // the token.Pos of offset 0
	bodies   []goBody
	standard []string // the names of the standard packages that it imports
}

type goBody struct {
	span

	decl int
}

func parseGo(b *builder) {
	source := []byte(b.text)
	files := token.NewFileSet()
	g := &goFile{builder: b, base: files.Base()}
	syntax, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	b.Damaged = err != nil
	b.Package = syntax.Name.Name
	b.headed[b.line(g.offset(syntax.Package))] = true
	for _, spec := range syntax.Imports {
		g.addImport(spec)
	}
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			g.addFunc(decl)
		case *ast.GenDecl:
			g.addGroup(decl)
		}
	}
	g.scan(source)
}

// offset stays inside the text, which the positions of a damaged tree do not.
func (g *goFile) offset(pos token.Pos) int { return min(max(int(pos)-g.base, 0), len(g.text)) }

func (g *goFile) span(node ast.Node) span {
	start := g.offset(node.Pos())
	return span{start, max(start, g.offset(node.End()))}
}

func (g *goFile) addImport(spec *ast.ImportSpec) {
	imported := strings.Trim(spec.Path.Value, "\"`")
	g.Imports = append(g.Imports, imported)
	if spec.Name != nil {
		g.addAlias(spec.Name.Name, "*", imported)
	}
	if root, _, _ := strings.Cut(imported, "/"); spec.Name == nil && slices.Contains(goStandardRoots(), root) {
		imported = strings.TrimSuffix(imported, "/v2")
		g.standard = append(g.standard, imported[strings.LastIndexByte(imported, '/')+1:])
	}
}

// add returns a pointer that is good until the next call.
func (g *goFile) add(name *ast.Ident, owner string, kind Kind, node ast.Node) *Decl {
	start, end := g.lines(g.span(node))
	g.Decls = append(g.Decls, Decl{
		Name: name.Name, Owner: owner, Kind: kind, Exported: name.IsExported(), Testing: g.testFile,
		Start: start, Line: g.line(g.offset(name.Pos())), End: end,
	})
	if owner == "" {
		g.declare(name)
	}
	return &g.Decls[len(g.Decls)-1]
}

func (g *goFile) addFunc(fn *ast.FuncDecl) {
	name, owner, kind := fn.Name.Name, "", Func
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		owner, kind = goTypeName(fn.Recv.List[0].Type), Method
	}
	runAs := func(prefix string) bool {
		rest, ok := strings.CutPrefix(name, prefix)
		next, _ := utf8.DecodeRuneInString(rest)
		return g.testFile && ok && !unicode.IsLower(next) && fn.Type.Results == nil
	}
	if (runAs("Test") && name != "TestMain") || runAs("Fuzz") {
		kind = Test
	}
	decl := g.add(fn.Name, owner, kind, fn)
	decl.Implicit = name == "main" || name == "init" || name == "_" || name == "TestMain" || runAs("Benchmark") || runAs("Example") || fn.Body == nil
	decl.MayFail = runAs("Fuzz") // the fuzzer looks for panics
	if fn.Body != nil {
		decl.Head = headOf(g.source(span{g.offset(fn.Name.End()), max(g.offset(fn.Name.End()), g.offset(fn.Body.Pos()))}))
		g.bodies = append(g.bodies, goBody{g.span(fn.Body), len(g.Decls) - 1})
		g.walk(decl, fn.Type, fn.Body)
	}
}

func goTypeName(expr ast.Expr) string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.StarExpr:
		return goTypeName(expr.X)
	case *ast.IndexExpr:
		return goTypeName(expr.X)
	case *ast.IndexListExpr:
		return goTypeName(expr.X)
	}
	return ""
}

func (g *goFile) addGroup(group *ast.GenDecl) {
	g.headed[g.line(g.offset(group.Pos()))] = true
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			g.addType(spec)
		case *ast.ValueSpec:
			g.addValues(group, spec)
		}
	}
}

func (g *goFile) addType(spec *ast.TypeSpec) {
	g.add(spec.Name, "", Type, spec)
	switch body := spec.Type.(type) {
	case *ast.StructType:
		for _, field := range body.Fields.List {
			g.headed[g.line(g.offset(field.Pos()))] = true
		}
	case *ast.InterfaceType:
		for _, method := range body.Methods.List {
			for _, name := range method.Names {
				g.add(name, spec.Name.Name, Method, method).Implicit = true
			}
		}
	}
}

func (g *goFile) addValues(group *ast.GenDecl, spec *ast.ValueSpec) {
	kind := Var
	if group.Tok == token.CONST {
		kind = Const
	}
	for i, name := range spec.Names {
		decl := &Decl{}
		if name.Name != "_" {
			decl = g.add(name, "", kind, spec)
		}
		if i >= len(spec.Values) {
			decl.Implicit = kind == Const // it holds a place in an enumeration
			continue
		}
		value := spec.Values[i]
		if isGoLiteral(value) {
			decl.Value = g.value(g.span(value))
		}
		if kind == Const && Mentions(g.source(g.span(value)), "iota") {
			decl.Implicit = true
		}
		g.walk(decl, value)
	}
}

// isGoLiteral accepts arithmetic on literals too, such as 30 * time.Second.
func isGoLiteral(expr ast.Expr) bool {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		return expr.Name == "true" || expr.Name == "false" || expr.Name == "nil"
	case *ast.UnaryExpr:
		return isGoLiteral(expr.X)
	case *ast.BinaryExpr:
		unit, ok := expr.Y.(*ast.SelectorExpr)
		return (isGoLiteral(expr.Y) || (ok && goTypeName(unit.X) == "time")) && isGoLiteral(expr.X)
	}
	return false
}

// scan finds the comments and fingerprints the bodies, in one pass over the tokens.
func (g *goFile) scan(source []byte) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", g.base, len(source)), source, nil, scanner.ScanComments)
	var body fingerprint
	linked := false // a directive gives the next function to the linker
	for bodies := g.bodies; ; {
		pos, kind, text := tokens.Scan()
		at := g.offset(pos)
		if len(bodies) > 0 && at >= bodies[0].end-1 {
			decl := &g.Decls[bodies[0].decl]
			body.store(decl)
			decl.Implicit = decl.Implicit || linked
			body, bodies, linked = fingerprint{}, bodies[1:], false
		}
		switch {
		case kind == token.EOF:
			return
		case kind == token.COMMENT:
			g.comments = append(g.comments, span{at, min(at+len(text), len(source))})
			if constraint, ok := strings.CutPrefix(text, "//go:build "); ok {
				g.Constraint = constraint
			}
			if strings.HasPrefix(text, "//export ") || strings.HasPrefix(text, "//go:linkname ") || strings.HasPrefix(text, "//go:wasmexport ") {
				linked = true
			}
		case len(bodies) == 0 || at <= bodies[0].start || kind == token.SEMICOLON:
		case kind == token.COMMA:
			body.tokens++ // not hashed, as wrapping a line adds one
		case kind.IsLiteral() && kind != token.IDENT:
			body.add(uint64(token.STRING), text)
		default:
			body.add(uint64(kind), text)
		}
	}
}
