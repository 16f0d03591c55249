package outline

var java = dialect{
	kinds: []kinds{
		{function, "method_declaration constructor_declaration"},
		{closure, "lambda_expression static_initializer"},
		{class, "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration"},
		{variable, "variable_declarator"},
		{wrapper, "field_declaration constant_declaration"},
		{branch, "if_statement"},
		{block, "for_statement enhanced_for_statement while_statement do_statement switch_expression try_statement try_with_resources_statement"},
		{invocation, "method_invocation object_creation_expression"},
		{assertion, "assert_statement"},
		{failure, "throw_statement"},
		{handler, "catch_clause"},
		{dependency, "import_declaration"},
		{packageName, "package_declaration"},
		{comment, "line_comment block_comment"},
		{literal, "string_literal character_literal decimal_integer_literal hex_integer_literal decimal_floating_point_literal true false"},
		{table, "array_initializer"},
	},
	exported: func(d declaration) bool { return d.has("public", "protected") || d.overriding },
	isTest: func(d declaration) bool {
		// JUnit 3 goes by the name.
		return isJUnitTest(d) || (d.decl.Testing && hasWordPrefix(d.name, "test") && d.has("public") && d.has("void") && d.node.Child("parameters").Text() == "()")
	},
	implicit: func(d declaration) bool {
		return d.name == d.owner || d.has("native") ||
			listed("serialVersionUID readObject writeObject readResolve writeReplace readObjectNoData", d.name)
	},
}

func isJUnitTest(d declaration) bool {
	return d.annotated("Test", "ParameterizedTest", "RepeatedTest", "TestFactory")
}
