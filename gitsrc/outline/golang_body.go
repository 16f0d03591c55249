package outline

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"sync"
)

var goStandardRoots = sync.OnceValue(func() []string {
	return strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed encoding
		errors expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp
		runtime slices sort strconv strings structs sync syscall testing text time unicode unique unsafe weak`)
})

// declare notes a name that hides a predeclared one or a standard package.
func (g *goFile) declare(name *ast.Ident) {
	if isBuiltin("go", name.Name) || slices.Contains(g.standard, name.Name) {
		g.mark(Shadow, g.span(name), name.Name)
	}
}

// goWalk gathers the facts of one declaration.
type goWalk struct {
	*goFile

	place

	ancestors int
	dataEnd   token.Pos // where the last table ended, so that inner ones count once
	handles   []string  // parameters of the testing package's types
}

func (g *goFile) walk(decl *Decl, nodes ...ast.Node) {
	w := &goWalk{goFile: g, place: place{decl: decl}}
	for _, node := range nodes {
		ast.Walk(w, node)
	}
}

// Visit implements ast.Visitor.
func (w *goWalk) Visit(node ast.Node) ast.Visitor {
	// Finding where a node starts costs its depth, so a limit keeps the walk linear.
	const maxAncestors = 500
	if node == nil {
		w.ancestors--
		return nil
	}
	if w.ancestors == maxAncestors {
		return nil
	}
	switch node := node.(type) {
	case *ast.IfStmt:
		w.visitIf(node)
		return nil
	case *ast.ForStmt:
		return w.nest(node.Body, node.Init, node.Cond, node.Post)
	case *ast.RangeStmt:
		w.define(node.Tok, node.Key, node.Value)
		return w.nest(node.Body, node.X)
	case *ast.SwitchStmt:
		return w.nest(node.Body, node.Init, node.Tag)
	case *ast.TypeSwitchStmt:
		return w.nest(node.Body, node.Init, node.Assign)
	case *ast.SelectStmt:
		return w.nest(node.Body)
	case *ast.FuncType:
		w.visitParameters(node)
		return nil
	case *ast.AssignStmt:
		w.define(node.Tok, node.Lhs...)
		w.visitAssignment(node)
	case *ast.ValueSpec:
		for _, name := range node.Names {
			w.declare(name)
		}
	case *ast.CallExpr:
		w.visitCall(node)
	case *ast.KeyValueExpr:
		w.decl.MayFail = w.decl.MayFail || w.isHandle(node.Value)
	case *ast.CompositeLit:
		w.decl.MayFail = w.decl.MayFail || slices.ContainsFunc(node.Elts, w.isHandle)
		w.countData(node)
	case *ast.BasicLit:
		if strings.HasPrefix(node.Value, "`") {
			w.countData(node)
		}
	}
	w.ancestors++
	return w
}

// nest walks the head of a statement, then its body one level deeper.
func (w *goWalk) nest(body *ast.BlockStmt, head ...ast.Node) ast.Visitor {
	for _, node := range head {
		if node != nil {
			ast.Walk(w, node)
		}
	}
	w.depth++
	w.decl.Depth = max(w.decl.Depth, w.depth)
	ast.Walk(w, body)
	w.depth--
	return nil
}

func (w *goWalk) visitIf(node *ast.IfStmt) {
	condition, outer, asserts := w.source(w.span(node.Cond)), w.guarded, len(w.decl.Asserts)
	w.guarded = outer || isDebugSwitch(condition)
	w.nest(node.Body, node.Init, node.Cond)
	w.guarded = outer
	test, _ := node.Cond.(*ast.BinaryExpr)
	isErrorGuard := test != nil && test.Op == token.NEQ && isGoError(test.X) && goTypeName(test.Y) == "nil"
	switch asserted := len(w.decl.Asserts) > asserts; {
	case asserted && isErrorGuard: // it goes with its call, and says nothing of the result
		w.decl.Asserts, w.decl.MayFail = w.decl.Asserts[:asserts], true
	case asserted:
		w.markVacuous(vacuousFailure(condition), w.span(node.Cond))
	case isErrorGuard && len(node.Body.List) == 0 && node.Else == nil:
		w.mark(Swallow, w.span(node), w.source(w.span(test.X)))
	}
	switch otherwise := node.Else.(type) {
	case *ast.IfStmt:
		w.visitIf(otherwise)
	case *ast.BlockStmt:
		w.nest(otherwise)
	}
}

func (w *goWalk) visitParameters(signature *ast.FuncType) {
	for _, field := range signature.Params.List {
		isHandle := strings.HasPrefix(strings.TrimPrefix(w.source(w.span(field.Type)), "*"), "testing.")
		for _, name := range field.Names {
			w.declare(name)
			if isHandle && !slices.Contains(w.handles, name.Name) {
				w.handles = append(w.handles, name.Name)
			}
		}
	}
}

func (w *goWalk) define(operator token.Token, names ...ast.Expr) {
	for _, name := range names {
		if ident, ok := name.(*ast.Ident); ok && operator == token.DEFINE {
			w.declare(ident)
		}
	}
}

func (w *goWalk) visitAssignment(node *ast.AssignStmt) {
	if len(node.Lhs) != 1 || len(node.Rhs) != 1 {
		return
	}
	if target, ok := node.Lhs[0].(*ast.Ident); ok && target.Name == "_" && isGoError(node.Rhs[0]) {
		w.mark(Swallow, w.span(node), w.source(w.span(node.Rhs[0])))
	}
}

func isGoError(expr ast.Expr) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && (strings.TrimRight(ident.Name, "0123456789") == "err" || strings.HasSuffix(ident.Name, "Err"))
}

func (w *goWalk) countData(node ast.Node) {
	if node.Pos() >= w.dataEnd {
		first, last := w.lines(w.span(node))
		w.decl.Data += last - first
		w.dataEnd = node.End()
	}
}

func (w *goWalk) isHandle(expr ast.Expr) bool {
	if call, ok := expr.(*ast.CallExpr); ok {
		return len(call.Args) == 0 && goTypeName(call.Fun) == "T" // a suite's s.T()
	}
	ident, ok := expr.(*ast.Ident)
	return ok && slices.Contains(w.handles, ident.Name)
}

func (w *goWalk) visitCall(node *ast.CallExpr) {
	name := goTypeName(node.Fun)
	if name == "" {
		return
	}
	c := call{at: w.span(node), name: name}
	if selector, ok := node.Fun.(*ast.SelectorExpr); ok {
		c.receiver = w.source(w.span(selector.X))
		c.onHandle = w.isHandle(selector.X)
	}
	arguments := node.Args
	if slices.ContainsFunc(arguments, w.isHandle) {
		w.decl.MayFail = true
		if w.isHandle(arguments[0]) {
			arguments = arguments[1:]
		}
	}
	if len(arguments) > 0 {
		start := w.offset(arguments[0].Pos())
		c.arguments = w.text[start:max(start, w.offset(node.Rparen))]
	}
	if (c.onHandle || w.decl.Owner != "") && name == "Run" && len(arguments) == 2 {
		_, inline := arguments[1].(*ast.FuncLit)
		w.decl.MayFail = w.decl.MayFail || !inline
	}
	w.addCall(w.place, c)
}
