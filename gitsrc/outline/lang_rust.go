package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

var rust = dialect{
	kinds: []kinds{
		{function, "function_item function_signature_item macro_definition"},
		{class, "struct_item enum_item union_item trait_item type_item"},
		{extension, "impl_item"},
		{variable, "const_item static_item"},
		{annotation, "attribute_item"},
		{branch, "if_expression"},
		{block, "for_expression while_expression loop_expression match_expression"},
		{invocation, "call_expression macro_invocation"},
		{failure, "try_expression"},
		{dependency, "use_declaration"},
		{comment, "line_comment block_comment"},
		{literal, "string_literal raw_string_literal char_literal integer_literal float_literal boolean_literal"},
		{table, "array_expression struct_expression token_tree"},
	},
	exported: func(d declaration) bool { return d.has("pub") || d.annotated("macro_export") },
	isTest:   func(d declaration) bool { return d.annotated("test", "rstest", "test_case", "wasm_bindgen_test") },
	implicit: func(d declaration) bool { return d.has("extern") || strings.HasPrefix(d.name, "_") },
	visit:    visitRust,
}

func visitRust(w *walker, n syntax.Node) bool {
	switch n.Kind() {
	case "mod_item":
		d, extent := w.describe(n, nameOf(n))
		inner := w.annotate(d, extent)
		if listed("unix windows linux macos wasm", d.name) {
			inner.restrict(d.name)
		}
		w.visitWithin(inner, n)
		return true
	case "token_tree": // a macro's arguments are not parsed, but calls show in them
		name := n.Previous()
		if name.Text() == "!" {
			name = name.Previous()
		}
		if name.Kind() == "identifier" && n.Parent().Kind() == "token_tree" && !strings.HasPrefix(n.Text(), "[") {
			w.addCall(w.place, call{at: span{name.Start(), n.End()}, name: name.Text(), arguments: unbracket(n.Text())})
		}
	case "let_declaration":
		if value := n.Child("value").Text(); n.Child("pattern").Text() == "_" && (value == "err" || value == "e") {
			w.mark(Swallow, spanOf(n), value)
		}
	case "match_arm":
		pattern, value := n.Child("pattern").Text(), n.Child("value")
		if listed("Err(_) Err(_e) Err(e) Err(err)", pattern) && listed("block unit_expression", value.Kind()) && w.isEmpty(value) && !w.decl.Testing {
			w.mark(Swallow, spanOf(n), pattern)
		}
	}
	return false
}
