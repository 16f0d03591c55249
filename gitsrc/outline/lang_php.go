package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

var php = dialect{
	kinds: []kinds{
		{function, "function_definition method_declaration"},
		{closure, "anonymous_function arrow_function"},
		{class, "class_declaration interface_declaration trait_declaration enum_declaration"},
		{variable, "const_element"},
		{wrapper, "const_declaration"},
		{branch, "if_statement"},
		{block, "for_statement foreach_statement while_statement do_statement switch_statement try_statement"},
		{invocation, "function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression object_creation_expression"},
		{failure, "throw_expression"},
		{handler, "catch_clause"},
		{dependency, "namespace_use_clause"},
		{packageName, "namespace_definition"},
		{comment, "comment"},
		{literal, "string encapsed_string heredoc nowdoc integer float boolean"},
		{table, "array_creation_expression"},
	},
	testCalls:  "it test",
	suiteCalls: "describe",
	exported:   func(d declaration) bool { return !d.has("private") },
	isTest: func(d declaration) bool {
		return d.decl.Testing && d.member && !d.has("private", "protected", "static") &&
			(strings.HasPrefix(d.name, "test") || d.annotated("Test") || strings.Contains(d.node.Previous().Text(), "* @test"))
	},
	implicit: func(d declaration) bool { return strings.HasPrefix(d.name, "__") },
	visit: func(w *walker, n syntax.Node) bool {
		if n.Kind() == "echo_statement" {
			w.addPrint(w.place, call{at: spanOf(n), arguments: n.Text()}, "echo")
		}
		return false
	},
}
