package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

// walker outlines a tree-sitter tree, as its dialect directs.
type walker struct {
	*builder
	scope

	dialect *dialect
	roles   map[string]role
	decls   []*Decl
	dataEnd int // where the last table ended, so that inner ones count once
}

// scope is what a node inherits from those around it.
type scope struct {
	place

	owner      string
	member     bool   // directly inside a type
	local      bool   // inside a function, with a name or without
	private    bool   // after an access label that hides members
	overriding bool   // inside an interface or the implementation of one
	condition  uint64 // hash of what makes it conditional
}

// restrict notes that the scope is built only under one more condition.
func (s *scope) restrict(condition string) {
	f := fingerprint{body: s.condition}
	f.add(0, strings.TrimSpace(condition))
	s.conditional, s.condition = true, f.body
}

func parseTree(b *builder) {
	text := b.text
	if prepare := b.language.dialect.prepare; prepare != nil {
		text = prepare(text)
	}
	tree := syntax.Parse(b.grammar, text)
	if tree == nil {
		b.Damaged, b.Abandoned = true, "the parser gave up after 5 seconds"
		b.scanComments()
		return
	}
	b.Damaged = tree.Damaged
	w := &walker{builder: b, dialect: b.language.dialect, roles: b.language.dialect.roleTable()}
	w.decl = &Decl{Testing: b.testFile} // takes the facts of code outside declarations
	w.visit(tree.Root())
	b.Decls = make([]Decl, len(w.decls))
	for i, decl := range w.decls {
		b.Decls[i] = *decl
	}
}

func spanOf(n syntax.Node) span { return span{n.Start(), n.End()} }

func (w *walker) role(n syntax.Node) role { return w.roles[n.Kind()] }

func (w *walker) visitChildren(n syntax.Node) {
	for child := range n.Children() {
		w.visit(child)
	}
}

// visitWithin visits n's children in another scope.
func (w *walker) visitWithin(inner scope, n syntax.Node) {
	outer := w.scope
	w.scope = inner
	w.visitChildren(n)
	w.scope = outer
}

func (w *walker) visit(n syntax.Node) {
	if w.dialect.visit != nil && w.dialect.visit(w, n) {
		return
	}
	switch role := w.role(n); role {
	case function:
		w.visitFunction(n, nameOf(n), n)
	case class, extension:
		w.visitType(n, role == class)
	case variable:
		w.visitVariable(n)
	case closure:
		inner := w.scope
		inner.local, inner.member = true, false
		w.visitWithin(inner, n)
	case branch, block:
		w.visitBlock(n, role == branch)
	case invocation:
		w.visitCall(n)
	default:
		w.note(n, role)
		w.visitChildren(n)
	}
}

// note records the facts of a node that opens no scope.
func (w *walker) note(n syntax.Node, role role) {
	switch role {
	case comment:
		w.comments = append(w.comments, spanOf(n))
	case literal, table:
		if n.Start() >= w.dataEnd {
			w.decl.Data += strings.Count(n.Text(), "\n")
			w.dataEnd = n.End()
		}
	case assertion:
		w.addAssertion(w.place, spanOf(n))
		if w.decl.Testing {
			w.markVacuous(vacuousCondition(n.First().Text()), spanOf(n))
		}
	case failure:
		w.decl.MayFail = true
	case handler:
		w.noteHandler(n)
	case breakpoint:
		w.mark(Debug, spanOf(n), "debugger")
	case binding:
		w.noteBindings(n)
	case dependency:
		imported := n.Child("source", "module_name", "path", "argument", "qualified_name", "name")
		if !imported.Exists() {
			imported = n.First()
		}
		w.noteAliases(n, w.addImport(imported.Text()))
	case packageName:
		if name := n.Child("name", "scoped_identifier", "qualified_identifier", "identifier"); name.Exists() {
			w.Package = strings.Clone(name.Text())
		}
	default:
		// What the grammar could not read may hold an assertion.
		w.decl.MayFail = w.decl.MayFail || n.Kind() == "ERROR"
	}
}

func (w *walker) addImport(text string) (module string) {
	text, _, _ = strings.Cut(text, " as ")
	w.Imports = append(w.Imports, strings.Clone(strings.Trim(text, `"'<>`)))
	return w.Imports[len(w.Imports)-1]
}

func (w *walker) visitBlock(n syntax.Node, isBranch bool) {
	inner := w.scope
	if !isBranch || n.Previous().Text() != "else" {
		inner.depth++
	}
	if !strings.HasSuffix(n.Kind(), "_modifier") { // Ruby's trailing condition opens no block
		w.decl.Depth = max(w.decl.Depth, inner.depth)
	}
	inner.guarded = inner.guarded || (isBranch && isDebugSwitch(n.Child("condition").Text()))
	w.noteShadow(n.Child("left"))
	w.visitWithin(inner, n)
}

func (w *walker) noteBindings(n syntax.Node) {
	for child := range n.Children() {
		if name := child.Child("name", "pattern"); name.Exists() {
			child = name
		} else if child.Kind() == "typed_parameter" {
			child = child.First()
		}
		w.noteShadow(child)
	}
}

func (w *walker) noteShadow(name syntax.Node) {
	if name.IsLeaf() && isBuiltin(w.language.name, name.Text()) {
		w.mark(Shadow, spanOf(name), name.Text())
	}
}

// noteHandler marks a handler that does nothing with its error.
func (w *walker) noteHandler(n syntax.Node) {
	body := n.Child("body", "block")
	if !w.isEmpty(body) {
		return
	}
	head := w.text[n.Start():n.End()]
	if body.Exists() {
		head = w.text[n.Start():body.Start()]
	}
	head, _, _ = strings.Cut(strings.TrimSpace(head), "\n")
	for _, word := range Words(head) {
		if listed("ignored ignore expected unused", word) { // the name gives the reason
			return
		}
	}
	// These steer the program, and report no fault.
	for _, signal := range []string{"ImportError", "ModuleNotFoundError", "LoadError", "StopIteration", "KeyboardInterrupt", "CancelledError"} {
		if strings.Contains(head, signal) {
			return
		}
	}
	if n.Parent().Child("else_clause").Exists() {
		return // the error is the answer to a question, and chooses a branch
	}
	if attempt := n.Parent().Text(); w.decl.Testing && (strings.Contains(attempt, "fail(") || strings.Contains(attempt, "assert False")) {
		return // the test fails unless the error comes
	}
	w.mark(Swallow, spanOf(n), strings.TrimSuffix(head, ":"))
}

func (w *walker) isEmpty(body syntax.Node) bool {
	for statement := range body.Children() {
		if w.role(statement) != comment && !listed("pass ... ;", statement.Text()) {
			return false
		}
	}
	return true
}

// fingerprint adds the tokens beneath n.
func (w *walker) fingerprint(f *fingerprint, n syntax.Node) {
	const (
		nameClass = 1<<8 + iota
		literalClass
		blockEnd
	)
	switch role, text := w.role(n), n.Text(); {
	case role == comment || text == "" || text == ";" || isDocstring(n):
	case text == ",":
		f.tokens++ // not hashed, as wrapping a line adds one
	case role == literal:
		f.add(literalClass, text)
	case !n.IsLeaf():
		for child := range n.Tokens() {
			w.fingerprint(f, child)
		}
		if n.Kind() == "block" { // no token ends a block in Python
			f.add(blockEnd, "")
			f.tokens--
		}
	case n.Kind() == "":
		f.add(uint64(len(text))<<24|uint64(text[len(text)-1])<<16|uint64(text[0]), text)
	default:
		f.add(nameClass, text)
	}
}
