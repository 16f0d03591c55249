package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

// script is JavaScript, TypeScript and TSX.
var script = dialect{
	kinds: []kinds{
		{function, "function_declaration generator_function_declaration method_definition abstract_method_signature"},
		{closure, "arrow_function function_expression generator_function"},
		{class, "class_declaration abstract_class_declaration class interface_declaration type_alias_declaration enum_declaration"},
		{variable, "variable_declarator public_field_definition field_definition"},
		{wrapper, "export_statement lexical_declaration variable_declaration"},
		{annotation, "decorator"},
		{binding, "formal_parameters"},
		{branch, "if_statement"},
		{block, "for_statement for_in_statement while_statement do_statement switch_statement try_statement"},
		{invocation, "call_expression new_expression"},
		{failure, "throw_statement satisfies_expression"},
		{handler, "catch_clause"},
		{breakpoint, "debugger_statement"},
		{dependency, "import_statement"},
		{comment, "comment"},
		{literal, "string template_string number regex true false"},
		{table, "array object jsx_element jsx_self_closing_element"},
	},
	testCalls:  "it test specify",
	suiteCalls: "describe context suite",
	exported: func(d declaration) bool {
		if d.member {
			return !d.has("private") && !strings.HasPrefix(d.name, "#") && !strings.HasPrefix(d.name, "_")
		}
		return d.has("export")
	},
	implicit: func(d declaration) bool {
		return d.name == "constructor" || d.name == Default || d.has("default", "override") || d.node.Parent().Kind() == "object" ||
			d.node.Kind() == "class" // an expression, whose value is what is used
	},
	visit: visitScript,
}

func visitScript(w *walker, n syntax.Node) bool {
	switch n.Kind() {
	case "ambient_declaration", "function_type", "method_signature", "function_signature":
		// These describe names that are defined elsewhere.
		w.headed[w.line(n.Start())] = true
		w.collectComments(n)
		return true
	case "property_signature":
		w.headed[w.line(n.Start())] = true
	case "assignment_expression": // exports.name = function …
		name, value := n.Child("left"), n.Child("right")
		if target := strings.TrimPrefix(name.Text(), "module."); !w.local && (name.Text() == "module.exports" || strings.HasPrefix(target, "exports.")) {
			return w.visitExport(n, name, value)
		}
		if !w.local && w.role(value) == closure {
			w.visitFunction(n, name, value)
			return true
		}
	case "export_statement":
		for keyword := range n.Tokens() {
			if keyword.Text() == Default && keyword.IsLeaf() {
				return w.visitExport(n, keyword, n.Child("declaration", "value"))
			}
		}
	case "export_specifier":
		switch alias, source := n.Child("alias"), n.Parent().Parent().Child("source"); {
		case alias.Text() == Default:
			w.Default = strings.Clone(n.Child("name").Text())
		case alias.Exists() && source.Exists():
			w.addAlias(alias.Text(), n.Child("name").Text(), strings.Clone(strings.Trim(source.Text(), `"'`)))
		}
	case "variable_declarator":
		w.noteRequire(n)
	case "method_definition":
		if n.Parent().Kind() == "object" && !w.member {
			outer := w.scope
			w.member, w.owner = true, w.decl.Name
			w.visitFunction(n, nameOf(n), n)
			w.scope = outer
			return true
		}
	case "type_alias_declaration":
		// In a test, the compiler checks it.
		w.decl.MayFail = w.decl.MayFail || w.local
	case "comment":
		w.decl.MayFail = w.decl.MayFail || strings.Contains(n.Text(), "@ts-expect-error")
	}
	return false
}

func (w *walker) collectComments(n syntax.Node) {
	for child := range n.Children() {
		if w.role(child) == comment {
			w.note(child, comment)
		}
		w.collectComments(child)
	}
}
