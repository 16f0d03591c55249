package passes

import (
	"go/ast"
	"go/token"
	"go/types"

	"review/analyzers/golang/load"
	"review/textdiff"
)

// Added holds the hunks of the files whose added lines are to be reported on.
type Added map[string][]textdiff.Hunk

func (a Added) holds(checked *load.Checked, pos token.Pos) bool {
	file, line := checked.Position(pos)
	return textdiff.Added(a[file], line)
}

// touched returns the declarations with an added line in them or above them,
// where their comments are.
func (a Added) touched(checked *load.Checked) (decls []ast.Decl) {
	for _, file := range checked.Syntax {
		first := 1
		for _, decl := range file.Decls {
			name, last := checked.Position(decl.End())
			if textdiff.Touches(a[name], min(first, last), last) {
				decls = append(decls, decl)
			}
			first = last + 1
		}
	}
	return decls
}

// reach is a set of a package's functions, closed over those that they name.
type reach struct {
	*load.Checked
	functions map[types.Object]*ast.FuncDecl
	held      map[*ast.FuncDecl]bool
	// named is every object of the package that the held code names.
	named map[types.Object]bool
	// statementsOnly leaves out declarations inside functions.
	statementsOnly bool
}

func newReach(checked *load.Checked) *reach {
	r := &reach{Checked: checked, functions: map[types.Object]*ast.FuncDecl{}, held: map[*ast.FuncDecl]bool{}, named: map[types.Object]bool{}}
	for _, file := range checked.Syntax {
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				r.functions[checked.Info.Defs[function.Name]] = function
			}
		}
	}
	return r
}

// add holds a declaration and all the functions that it leads to.
func (r *reach) add(decl ast.Decl) {
	for due := []ast.Decl{decl}; len(due) > 0; {
		decl, due = due[len(due)-1], due[:len(due)-1]
		if function, ok := decl.(*ast.FuncDecl); ok {
			if r.held[function] {
				continue
			}
			r.held[function] = true
		}
		r.eachUse(decl, func(object types.Object) {
			if callee := r.functions[object]; callee != nil && !r.named[object] {
				due = append(due, callee)
			}
			r.named[object] = true
		})
	}
}

// eachUse visits the package's own objects that the code names.
func (r *reach) eachUse(code ast.Node, visit func(types.Object)) {
	ast.Inspect(code, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			if object := r.Info.Uses[name]; object != nil && object.Pkg() == r.Types {
				visit(origin(object))
			}
		}
		_, declares := node.(*ast.DeclStmt)
		return !declares || !r.statementsOnly
	})
}

// keepOnly removes the bodies of the other functions.
func (r *reach) keepOnly(keep func(*ast.FuncDecl) bool) {
	for _, function := range r.functions {
		if !keep(function) {
			function.Body = nil
		}
	}
}

// narrowing removes, in two steps, the bodies that cannot bear on a diagnostic
// on an added line. The zero narrowing removes none.
type narrowing struct {
	// callees are the touched functions and all that they lead to.
	callees *reach
	// judged are the touched functions, and the users of a variable that
	// modernize judges by all its uses.
	judged map[ast.Decl]bool
}

func narrowTo(checked *load.Checked, added Added, touched []ast.Decl) narrowing {
	if len(checked.Package.Others) > 0 || checked.Package.UsesCgo() {
		return narrowing{} // asmdecl and cgocall read a missing body as one that is written elsewhere
	}
	r := newReach(checked)
	judged, shared := map[ast.Decl]bool{}, map[types.Object]bool{}
	for _, decl := range touched {
		judged[decl] = true
		r.add(decl)
		r.eachUse(decl, func(object types.Object) {
			if object.Parent() == checked.Types.Scope() && isPlainVariable(object) {
				shared[object] = true
			}
		})
		eachDeclared(checked, added, decl, func(object types.Object) {
			if !isLocal(object) && (isPlainVariable(object) || object.Name() == "min" || object.Name() == "max") {
				shared[object] = true
			}
		})
	}
	for _, function := range r.functions {
		if len(shared) > 0 {
			r.eachUse(function, func(object types.Object) { judged[function] = judged[function] || shared[object] })
		}
	}
	return narrowing{r, judged}
}

// forFacts keeps what the facts about the touched functions' callees rest on.
func (n narrowing) forFacts() {
	if n.callees != nil && !n.callees.namesIndirectPrinter() {
		n.callees.keepOnly(func(function *ast.FuncDecl) bool { return n.callees.held[function] || n.judged[function] })
	}
}

// forSyntax keeps what matters to a pass that knows callees only by their facts.
func (n narrowing) forSyntax() {
	if n.callees != nil {
		n.callees.keepOnly(func(function *ast.FuncDecl) bool { return n.judged[function] })
	}
}

// keepFactSources removes the bodies that no exported function leads to.
func keepFactSources(checked *load.Checked) {
	r := newReach(checked)
	for _, function := range r.functions {
		if function.Name.IsExported() {
			r.add(function)
		}
	}
	for _, object := range checked.Info.Defs {
		if object != nil && object.Exported() && isIndirectPrinter(object) {
			return
		}
	}
	if !r.namesIndirectPrinter() {
		r.keepOnly(func(function *ast.FuncDecl) bool { return r.held[function] })
	}
}

func (r *reach) namesIndirectPrinter() bool {
	for object := range r.named {
		if isIndirectPrinter(object) {
			return true
		}
	}
	return false
}

// isIndirectPrinter reports whether the object is a variable or an interface's
// method with Println's kind of signature. An assignment in any body can make
// it a wrapper of Printf.
func isIndirectPrinter(object types.Object) bool {
	signature, ok := object.Type().Underlying().(*types.Signature)
	if !ok || !signature.Variadic() || isLocal(object) {
		return false
	}
	rest, ok := signature.Params().At(signature.Params().Len() - 1).Type().(*types.Slice)
	_, concrete := object.(*types.Func)
	return ok && types.IsInterface(rest.Elem()) && (!concrete || signature.Recv() != nil && types.IsInterface(signature.Recv().Type()))
}

// isPlainVariable reports whether the object could be a loop's limit, a counter
// or a string that is built up.
func isPlainVariable(object types.Object) bool {
	if _, ok := object.(*types.Var); !ok {
		return false
	}
	switch object.Type().Underlying().(type) {
	case *types.Basic, *types.Slice:
		return true
	}
	return false
}

func isLocal(object types.Object) bool {
	return object.Parent() != nil && object.Parent() != object.Pkg().Scope()
}

// eachDeclared visits the objects that are declared on a declaration's added lines.
func eachDeclared(checked *load.Checked, added Added, decl ast.Decl, visit func(types.Object)) {
	ast.Inspect(decl, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			if object := checked.Info.Defs[name]; object != nil && added.holds(checked, name.Pos()) {
				visit(object)
			}
		}
		return true
	})
}
