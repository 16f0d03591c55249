package outline

import (
	"cmp"
	"strings"

	"review/gitsrc/outline/syntax"
	"review/textdiff"
)

func (w *walker) visitCall(n syntax.Node) {
	c, arguments := w.readCall(n)
	if w.testFile && w.decl.Kind != Test && w.visitTestCall(n, c, arguments) {
		return
	}
	if c.name != "" {
		w.addCall(w.place, c)
	}
	if callback := arguments.First(); c.name == "catch" && w.role(callback) == closure && callback.Child("body").Kind() == "statement_block" {
		if w.isEmpty(callback.Child("body")) {
			w.mark(Swallow, spanOf(callback), "catch")
		}
	}
	w.visitChildren(n)
}

// readCall leaves the name empty if what is called is itself the result of a call.
func (w *walker) readCall(n syntax.Node) (c call, arguments syntax.Node) {
	arguments = n.Child("arguments", "value_arguments", "token_tree")
	c = call{at: spanOf(n), arguments: unbracket(arguments.Text())}
	callee := cmp.Or(n.Child("function", "method", "macro", "constructor", "name", "type"), n.First())
	receiver := n.Child("object", "receiver", "scope")
	for !callee.IsLeaf() && w.role(callee) != invocation && w.role(callee) != closure {
		if inner := callee.Child("function"); inner.Exists() || listed("generic_type template_function template_method", callee.Kind()) {
			callee = callee.First()
			continue
		}
		if callee.First() != callee.Last() {
			receiver = callee.First()
		}
		callee = callee.Last()
	}
	if callee.IsLeaf() {
		c.name = callee.Text()
	}
	c.receiver = receiver.Text()
	return c, arguments
}

// visitTestCall handles a call that declares a test or a suite, such as
// it("adds", …), describe.skip(…) or test.each(rows)("adds", …).
func (w *walker) visitTestCall(n syntax.Node, c call, arguments syntax.Node) bool {
	if w.dialect.testCalls == "" {
		return false
	}
	if c.name == "" {
		var first syntax.Node
		c, first = w.readCall(n.First())
		arguments = cmp.Or(arguments, first)
	}
	path := strings.Split(strings.TrimPrefix(c.receiver[:min(len(c.receiver), maxOperands)]+"."+c.name, "."), ".")
	if len(path) > 1 && (listed("RSpec Deno Bun", path[0]) || path[1] == "describe") {
		path = path[1:]
	}
	verb, modifiers := path[0], path[1:]
	if prefix := verb[:min(len(verb), 1)]; (prefix == "x" || prefix == "f") && (listed(w.dialect.testCalls, verb[1:]) || listed(w.dialect.suiteCalls, verb[1:])) {
		verb, modifiers = verb[1:], append(modifiers, prefix)
	}
	isTest := listed(w.dialect.testCalls, verb)
	if !isTest && !listed(w.dialect.suiteCalls, verb) {
		return false
	}
	callback := w.callback(n, arguments)
	if !callback.Exists() || !w.markModifiers(n, modifiers, arguments) {
		return false
	}
	title := strings.Trim(arguments.First().Text(), "\"'`")
	if !arguments.Exists() || arguments.First() == callback {
		if w.language.name == "kotlin" { // Gradle's test { … } configures a task
			return false
		}
		title = textdiff.SingleSpaced(callback.Text())
	}
	title, _, _ = strings.Cut(strings.ToValidUTF8(title[:min(len(title), maxValue)], ""), "\n")
	if isTest {
		w.visitBody(w.add(declaration{scope: w.scope, node: n, name: title}, Test, spanOf(n)), n, cmp.Or(callback.Child("body", "lambda_literal"), callback))
	} else {
		inner := w.scope
		inner.owner = title
		w.visitWithin(inner, n)
	}
	return true
}

// callback finds the function or block that a call is given.
func (w *walker) callback(n, arguments syntax.Node) syntax.Node {
	for argument := range arguments.Children() {
		if argument.Kind() == "argument" {
			argument = argument.First()
		}
		if w.role(argument) == closure {
			return argument
		}
	}
	if last := n.Last(); w.role(last) == closure {
		return last
	}
	return syntax.Node{}
}

// markModifiers returns false if one of them shows that the call declares no
// test, as in test.beforeEach(…).
func (w *walker) markModifiers(n syntax.Node, modifiers []string, arguments syntax.Node) bool {
	for argument := range arguments.Children() {
		if text := argument.Text(); text == ":focus" || text == "focus: true" {
			modifiers = append(modifiers, "only")
		} else if text == ":skip" || strings.HasPrefix(strings.TrimLeft(text, "{ "), "skip:") {
			modifiers = append(modifiers, "skip")
		}
	}
	for _, modifier := range modifiers {
		switch modifier {
		case "x", "skip", "todo", "fixme":
			w.mark(Skip, spanOf(n), "skip")
		case "skipIf", "runIf":
			w.mark(SkipIf, spanOf(n), modifier)
		case "f", "only":
			w.mark(Focus, spanOf(n), "only")
		case "each", "for", "concurrent", "sequential", "serial", "parallel", "fails", "failing":
		default:
			return false
		}
	}
	return true
}
