package passes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/shadow"
	"golang.org/x/tools/go/ast/astutil"
)

// quietShadow is vet's shadow pass without its reports on an err or ok that is
// dealt with on the spot. That is how Go is written.
func quietShadow() *analysis.Analyzer {
	quiet := *shadow.Analyzer
	quiet.Run = func(pass *analysis.Pass) (any, error) {
		filtered := *pass
		filtered.Report = func(d analysis.Diagnostic) {
			if !isSettled(pass.Files, d.Pos) {
				pass.Report(d)
			}
		}
		return shadow.Analyzer.Run(&filtered)
	}
	return &quiet
}

// isSettled reports whether the name declared at pos is an err or ok whose
// outcome cannot have been meant for the outer one.
func isSettled(files []*ast.File, pos token.Pos) bool {
	at := slices.IndexFunc(files, func(file *ast.File) bool { return file.FileStart <= pos && pos < file.FileEnd })
	if at < 0 {
		return false
	}
	path, _ := astutil.PathEnclosingInterval(files[at], pos, pos)
	name, ok := path[0].(*ast.Ident)
	if !ok || name.Name != "err" && name.Name != "ok" || len(path) < 3 {
		return false
	}
	var block []ast.Stmt
	switch parent := path[2].(type) {
	case *ast.IfStmt:
		return name.Name == "ok" || leaves(parent.Body.List)
	case *ast.BlockStmt:
		block = parent.List
	case *ast.CaseClause:
		block = parent.Body
	}
	next := slices.IndexFunc(block, func(s ast.Stmt) bool { return s.Pos() > pos })
	if next >= 0 {
		if test, ok := block[next].(*ast.IfStmt); ok && leaves(test.Body.List) {
			return true
		}
	}
	return leaves(block)
}

// leaves reports whether the statements end in a return, a panic or a fatal call.
func leaves(block []ast.Stmt) bool {
	if len(block) == 0 {
		return false
	}
	switch last := block[len(block)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.ExprStmt:
		if call, ok := last.X.(*ast.CallExpr); ok {
			name := types.ExprString(call.Fun)
			return name == "panic" || name == "os.Exit" || strings.Contains(name, ".Fatal")
		}
	}
	return false
}
