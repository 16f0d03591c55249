package outline

import (
	"regexp"
	"strings"
	"sync"

	"review/gitsrc/outline/syntax"
)

// cFamily is C and C++.
var cFamily = dialect{
	kinds: []kinds{
		{function, "function_definition preproc_function_def"},
		{closure, "lambda_expression compound_statement"},
		{class, "struct_specifier class_specifier union_specifier enum_specifier type_definition alias_declaration"},
		{variable, "init_declarator preproc_def"},
		{wrapper, "template_declaration declaration"},
		{branch, "if_statement"},
		{block, "for_statement for_range_loop while_statement do_statement switch_statement try_statement"},
		{invocation, "call_expression"},
		{failure, "throw_statement static_assert_declaration"},
		{handler, "catch_clause"},
		{dependency, "preproc_include"},
		{comment, "comment"},
		{literal, "string_literal raw_string_literal char_literal number_literal true false"},
		{table, "initializer_list"},
	},
	exported: func(d declaration) bool { return !d.private && (d.member || !d.has("static")) },
	implicit: func(d declaration) bool {
		return d.name == d.owner || strings.HasPrefix(d.name, "~") || strings.HasPrefix(d.name, "operator") || strings.HasPrefix(d.name, "_") ||
			strings.Contains(d.header, "__attribute__") || d.node.Child("declarator").Child("virtual_specifier").Exists() ||
			listed("wmain WinMain DllMain", d.name) || strings.HasPrefix(d.name, "LLVMFuzzer") || isForTheLinker(d.header) ||
			d.node.Kind() == "enum_specifier" || d.node.Child("enum_specifier").Exists() // an enum's members stand for it
	},
	prepare: withOneOpener,
	visit:   visitC,
}

// isForTheLinker reports whether a declaration's head offers it to other
// programs, as JNIEXPORT and __declspec(dllexport) do.
func isForTheLinker(header string) bool {
	for word := range Identifiers(header) {
		isMacro := word == strings.ToUpper(word)
		if isMacro && (strings.Contains(word, "EXPORT") || strings.HasSuffix(word, "_API")) || listed("dllexport PyMODINIT_FUNC", word) {
			return true
		}
	}
	return false
}

func visitC(w *walker, n syntax.Node) bool {
	switch n.Kind() {
	case "function_definition":
		return w.visitMacroBody(n, n, n.Child("body")) || w.visitMisread(n)
	case "compound_statement":
		return !w.local && w.visitMacroBody(n.Previous(), n, n)
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		if listed("type_definition declaration field_declaration", n.Parent().Kind()) && n.Parent().Child("declarator").Exists() { // the typedef or the variable is the declaration
			w.visitChildren(n)
			return true
		}
		return !n.Child("body").Exists()
	case "preproc_def":
		return !n.Child("value").Exists() // a switch or an include guard
	case "declaration", "field_declaration":
		w.headed[w.line(n.Start())] = w.headed[w.line(n.Start())] || !w.local
		if w.member && !strings.Contains(n.Child("declarator").Text(), "(") {
			w.addField(nameOf(n).Text())
		}
	case "expression_statement":
		if stream, text, _ := strings.Cut(n.Text(), "<<"); listed("cout cerr std::cout std::cerr", strings.TrimSpace(stream)) {
			w.addPrint(w.place, call{at: spanOf(n), arguments: text}, strings.TrimSpace(stream))
		}
	case "access_specifier":
		w.private = w.member && n.Text() == "private"
	case "preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif":
		inner := w.scope
		isIncludeGuard := strings.HasPrefix(n.Text(), "#ifndef") && !n.Parent().Parent().Exists() && !n.Child("alternative").Exists()
		if directive, _, _ := strings.Cut(n.Text(), "\n"); !isIncludeGuard {
			inner.restrict(directive)
		}
		inner.guarded = inner.guarded || isDebugSwitch(n.First().Text())
		w.visitWithin(inner, n)
		return true
	}
	return false
}

// visitMisread handles a namespace or class that a macro before it has made
// look like a function, though it has no parameters.
func (w *walker) visitMisread(n syntax.Node) bool {
	body := n.Child("body")
	if !body.Exists() || strings.Contains(n.Child("declarator").Text(), "(") {
		return false
	}
	for child := range n.Children() {
		if child == body {
			inner := w.scope
			inner.overriding = true // members cannot be told from functions here
			w.visitWithin(inner, body)
		} else {
			w.visit(child)
		}
	}
	return true
}

var macroHead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([A-Z][A-Z0-9_]+|Test)\s*\(((?s).*)\)\s*$`)
})

// visitMacroBody handles a function whose head is a macro, as in
// TEST(Suite, Name) { … }. Its text starts at first, and n holds its body.
func (w *walker) visitMacroBody(first, n, body syntax.Node) bool {
	if !first.Exists() || !body.Exists() || w.member || body.Start()-first.Start() > maxOperands {
		return false
	}
	head := macroHead().FindStringSubmatch(w.text[first.Start():body.Start()])
	if head == nil {
		return false
	}
	d := declaration{scope: w.scope, node: n}
	d.overriding = true // the macro registers it
	names := splitArguments(head[2])
	d.name = strings.Trim(names[0], `"`)
	if len(names) > 1 && d.name == names[0] {
		d.owner, d.name = names[0], strings.Trim(names[1], `"`)
	}
	kind, extent := Func, span{first.Start(), n.End()}
	if strings.Contains(strings.ToUpper(head[1]), "TEST") || head[1] == "SCENARIO" {
		kind = Test
	}
	if name, disabled := strings.CutPrefix(d.name, "DISABLED_"); disabled {
		d.name = name
		w.mark(Skip, extent, "DISABLED_")
	}
	w.visitBody(w.add(d, kind, extent), n, body)
	return true
}
