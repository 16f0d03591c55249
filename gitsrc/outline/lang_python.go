package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

var python = dialect{
	kinds: []kinds{
		{function, "function_definition"},
		{class, "class_definition"},
		{variable, "assignment"},
		{wrapper, "decorated_definition"},
		{binding, "parameters pattern_list as_pattern_target"},
		{branch, "if_statement"},
		{block, "for_statement while_statement try_statement with_statement match_statement"},
		{invocation, "call"},
		{assertion, "assert_statement"},
		{failure, "raise_statement"},
		{handler, "except_clause"},
		{dependency, "import_statement import_from_statement"},
		{comment, "comment"},
		{literal, "string integer float true false"},
		{table, "list dictionary tuple set"},
	},
	exported: func(d declaration) bool { return !strings.HasPrefix(d.name, "_") },
	isTest: func(d declaration) bool {
		return d.decl.Testing && strings.HasPrefix(d.name, "test") && !d.annotated("fixture") && !d.annotated("property")
	},
	implicit: func(d declaration) bool {
		mayOverride := d.member && enclosingClass(d.node).Child("superclasses").Exists()
		return mayOverride || strings.HasSuffix(d.name, "__") || strings.HasPrefix(d.name, "pytest_")
	},
	visit: func(w *walker, n syntax.Node) bool {
		if !isDocstring(n) {
			return false
		}
		w.comments = append(w.comments, span{n.Start() + strings.IndexAny(n.Text(), `"'`), n.End()})
		return true
	},
}

func enclosingClass(n syntax.Node) syntax.Node {
	for n = n.Parent(); n.Exists() && n.Kind() != "class_definition"; {
		n = n.Parent()
	}
	return n
}

// isDocstring reports whether n is a Python string that stands as a statement.
func isDocstring(n syntax.Node) bool {
	return n.Kind() == "expression_statement" && n.First().End() == n.End() && n.First().First().Kind() == "string_start"
}
