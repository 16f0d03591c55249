package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

var ruby = dialect{
	kinds: []kinds{
		{function, "method singleton_method"},
		{closure, "block do_block"},
		{class, "class module"},
		{variable, "assignment"},
		{branch, "if unless if_modifier unless_modifier"},
		{block, "for while until case case_match begin"},
		{invocation, "call"},
		{handler, "rescue"},
		{comment, "comment"},
		{literal, "string heredoc_body integer float simple_symbol regex true false"},
		{table, "array hash string_array"},
	},
	testCalls:  "it test specify scenario example",
	suiteCalls: "describe context feature",
	exported:   func(d declaration) bool { return !d.private },
	isTest:     func(d declaration) bool { return d.decl.Testing && strings.HasPrefix(d.name, "test_") },
	implicit: func(d declaration) bool {
		return listed("initialize initialize_copy initialize_dup method_missing respond_to_missing? included extended inherited prepended", d.name)
	},
	visit: visitRuby,
}

func visitRuby(w *walker, n syntax.Node) bool {
	switch n.Kind() {
	case "identifier": // a call needs no brackets
		switch name := n.Text(); {
		case w.member && listed("private protected public", name):
			w.private = name != "public"
		case n.Role() == "receiver" && name == "is_expected":
			w.addAssertion(w.place, spanOf(n))
		case n.Role() == "body" || listed("body_statement block_body then else program", n.Parent().Kind()):
			w.addCall(w.place, call{at: spanOf(n), name: name})
		}
	case "call":
		if listed("require require_relative", n.Child("method").Text()) {
			w.addImport(n.Child("arguments").First().Text())
		}
		if strings.HasPrefix(n.Child("method").Text(), "attr_") {
			for name := range Identifiers(n.Child("arguments").Text()) {
				w.addField(name)
			}
		}
	case "do_block", "block":
		// Ruby's loops are methods that take a block.
		if verb := n.Parent().Child("method").Text(); strings.HasPrefix(verb, "each") || listed("times loop map upto", verb) {
			outer := w.scope
			w.local, w.member = true, false
			w.visitBlock(n, false)
			w.scope = outer
			return true
		}
	}
	return false
}
