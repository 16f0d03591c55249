package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

var kotlin = dialect{
	kinds: []kinds{
		{function, "function_declaration"},
		{closure, "annotated_lambda lambda_literal anonymous_function anonymous_initializer secondary_constructor getter setter"},
		{class, "class_declaration object_declaration type_alias"},
		{extension, "companion_object"},
		{variable, "property_declaration"},
		{branch, "if_expression"},
		{block, "for_statement while_statement do_while_statement when_expression try_expression"},
		{invocation, "call_expression"},
		{failure, "throw_expression"},
		{handler, "catch_block"},
		{dependency, "import"},
		{packageName, "package_header"},
		{comment, "line_comment block_comment"},
		{literal, "string_literal multiline_string_literal character_literal number_literal float_literal"},
	},
	testCalls:  "it test should",
	suiteCalls: "describe context",
	exported:   func(d declaration) bool { return !d.has("private", "internal") },
	isTest:     isJUnitTest,
	implicit:   func(d declaration) bool { return d.has("override", "operator", "external", "actual", "expect") },
	visit: func(w *walker, n syntax.Node) bool {
		switch n.Kind() {
		case "class_parameter":
			w.addField(n.Child("identifier").Text())
		case "infix_expression": // a shouldBe b
			if verb := n.Last().Previous().Text(); strings.HasPrefix(verb, "should") {
				w.addAssertion(w.place, spanOf(n))
			}
		case "identifier": // the grammar reads assertFailsWith<E> { … } as two comparisons
			if hasWordPrefix(n.Text(), "assert", "should") && n.Parent().Kind() == "binary_expression" {
				w.addAssertion(w.place, spanOf(n))
			}
			w.decl.MayFail = w.decl.MayFail || hasWordPrefix(n.Text(), "assert", "should")
		}
		return false
	},
}
