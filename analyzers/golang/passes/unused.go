package passes

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/config"
	"honnef.co/go/tools/unused"

	"review/analyzers/golang/load"
	"review/report"
)

// FindUnused returns U1000's findings anywhere in a package that has no errors.
func FindUnused(checked *load.Checked) ([]report.Finding, error) {
	return newDriver(checked, &factSet{}, config.Config{}).findUnused()
}

func (d *driver) findUnused() (findings []report.Finding, err error) {
	outcome, err := d.run(unused.Analyzer.Analyzer)
	if err != nil {
		return nil, err
	}
	files := map[string]*token.File{}
	for _, file := range d.Syntax {
		files[d.Fset.File(file.FileStart).Name()] = d.Fset.File(file.FileStart)
	}
	for _, object := range outcome.result.(unused.Result).Unused {
		if file := files[object.Position.Filename]; file != nil {
			findings = append(findings, findingAt(d.Checked, file.Pos(object.Position.Offset), Unused, fmt.Sprintf("%s %s is unused", object.Kind, object.Name)))
		}
	}
	return findings, nil
}

// mayBeUnused reports whether U1000, which reads every body and is the slowest
// check by far, can find anything on an added line.
func mayBeUnused(checked *load.Checked, added Added, touched []ast.Decl) bool {
	var suspects []types.Object
	for _, decl := range touched {
		eachDeclared(checked, added, decl, func(object types.Object) {
			switch object := object.(type) {
			case *types.Label, *types.PkgName:
				return
			case *types.Var:
				if isLocal(object) || object.IsField() && object.Exported() || !object.IsField() && object.Parent() == nil {
					return
				}
			}
			if !isRoot(object) {
				suspects = append(suspects, object)
			}
		})
	}
	if len(suspects) == 0 {
		return false
	}
	r := newReach(checked)
	r.statementsOnly = true // what only an unused local type names is unused too
	for object, function := range r.functions {
		if isRoot(object) {
			r.add(function)
		}
	}
	return slices.ContainsFunc(suspects, func(object types.Object) bool {
		variable, ok := object.(*types.Var)
		return !r.named[object] || ok && !variable.IsField() // a variable that is only written is unused
	})
}

// isRoot reports whether U1000 takes the object for used whatever the rest says.
func isRoot(object types.Object) bool {
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		receiver := function.Signature().Recv().Type()
		if pointer, ok := receiver.(*types.Pointer); ok {
			receiver = pointer.Elem()
		}
		named, ok := receiver.(*types.Named)
		return ok && object.Exported() && isRoot(named.Obj())
	} else if ok && (object.Name() == "init" || object.Name() == "main" && object.Pkg().Name() == "main") {
		return true
	}
	return object.Name() == "_" || object.Exported() && object.Parent() == object.Pkg().Scope()
}
