package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

// nameOf finds the node that names a declaration.
func nameOf(n syntax.Node) syntax.Node {
	name := n.Child("name", "declarator", "left", "property", "variable_declaration", "type")
	// C wraps a name in the parts of its type.
	for strings.HasSuffix(name.Kind(), "_declarator") || name.Kind() == "variable_declaration" {
		if inner := name.Child("declarator"); inner.Exists() {
			name = inner
		} else {
			name = name.First()
		}
	}
	return name
}

// lastName cuts a qualified name, such as a::B<T>::f or a.b, before its last part.
func lastName(qualified string) (qualifier, name string) {
	if cut := strings.LastIndexAny(qualified, ":.\\"); cut >= 0 {
		return strings.TrimRight(qualified[:cut], ":"), qualified[cut+1:]
	}
	return "", qualified
}

func typeName(text string) string {
	text, _, _ = strings.Cut(text, "<")
	_, name := lastName(text)
	return strings.TrimLeft(name, "&")
}

// describe gathers what stands before the name of the declaration n, and its whole extent.
func (w *walker) describe(n, name syntax.Node) (declaration, span) {
	whole := n
	for w.role(whole.Parent()) == wrapper {
		whole = whole.Parent()
	}
	extent := spanOf(whole)
	for before := whole.Previous(); w.role(before) == annotation || w.role(before) == comment; before = before.Previous() {
		if w.role(before) == annotation {
			extent.start = before.Start()
		}
	}
	headerEnd := max(extent.start, name.Start())
	if whole != n && w.role(n) == variable && n.Previous().Text() == "," {
		// Only the first of a list has the keywords beside it.
		extent.start, headerEnd = n.Start(), n.Start()
	}
	header := w.text[extent.start:headerEnd]
	return declaration{scope: w.scope, node: n, name: strings.Trim(name.Text(), "`"), header: header, annotations: annotationsIn(header)}, extent
}

// add records a declaration, and returns the scope of what it holds.
func (w *walker) add(d declaration, kind Kind, extent span) scope {
	inner := w.annotate(d, extent)
	start, end := w.lines(extent)
	inner.decl = &Decl{
		Name: d.name, Owner: d.owner, Kind: kind, Start: start, Line: w.line(extent.start + len(d.header)), End: end,
		Exported:  kind != Test && w.dialect.exported(d),
		Implicit:  d.overriding || d.name == "main" || isRegistered(d) || (w.dialect.implicit != nil && w.dialect.implicit(d)),
		Testing:   inner.decl.Testing || kind == Test,
		Condition: inner.condition,
		MayFail:   d.annotated("should_panic", "xfail", "Timeout") || (kind == Test && w.expectsByAnnotation(d)),
	}
	inner.depth = 0
	w.decls = append(w.decls, inner.decl)
	return inner
}

// expectsByAnnotation reports whether a test says what it expects before its
// name, as JUnit 4 and PHPUnit allow.
func (w *walker) expectsByAnnotation(d declaration) bool {
	said := d.header
	if doc := d.node.Previous(); w.role(doc) == comment {
		said += doc.Text()
	}
	return strings.Contains(said, "expected =") || strings.Contains(said, "expected=") || strings.Contains(said, "expectedException") ||
		strings.Contains(said, "oesNotPerformAssertions")
}

// isRegistered reports whether an annotation may hand d to a framework.
func isRegistered(d declaration) bool {
	for _, name := range d.annotations {
		if !listed("derive inline cfg must_use doc staticmethod classmethod dataclass SuppressWarnings Nullable", name) {
			return true
		}
	}
	return false
}

// annotate applies d's annotations, and returns the scope that they make.
func (w *walker) annotate(d declaration, extent span) scope {
	inner := w.scope
	for _, name := range d.annotations {
		switch {
		case listed("skip ignore Ignore Disabled xfail expectedFailure", name):
			w.mark(Skip, extent, name)
		case listed("skipif skipIf skipUnless", name) || strings.HasPrefix(name, "Disabled"):
			w.mark(SkipIf, extent, name)
		case name == "cfg" && strings.Contains(d.header, "test") && !strings.Contains(d.header, "not(test"):
			inner.decl = &Decl{Testing: true}
		case name == "cfg":
			condition, _, _ := strings.Cut(d.header[strings.Index(d.header, name):], "]")
			inner.restrict(condition)
		}
	}
	return inner
}

// visitFunction takes the declaration n, whose parameters and body are in definition.
func (w *walker) visitFunction(n, name, definition syntax.Node) {
	if !w.member {
		w.noteShadow(name)
	}
	if w.decl.IsFunc() || !name.Exists() {
		inner := w.scope
		inner.local, inner.member = true, false
		w.visitWithin(inner, n)
		return
	}
	d, extent := w.describe(n, name)
	kind := Func
	if qualifier, last := lastName(d.name); qualifier != "" && name.Text() == d.name && !strings.ContainsAny(d.name, `["'`) {
		d.owner, d.name, d.member = typeName(strings.TrimSuffix(qualifier, ".prototype")), last, true
	}
	switch {
	case w.dialect.isTest != nil && w.dialect.isTest(d):
		kind = Test
	case d.member:
		kind = Method
	default:
		d.owner = "" // a suite owns its tests, but not its helpers
	}
	inner, body := w.add(d, kind, extent), definition.Child("body", "function_body")
	if body.Exists() {
		inner.decl.Head = headOf(w.text[name.End():max(name.End(), body.Start())])
	}
	w.visitBody(inner, n, body)
}

// visitBody visits n as the function inner.decl.
func (w *walker) visitBody(inner scope, n, body syntax.Node) {
	var f fingerprint
	if body.Kind() == "function_body" {
		body = body.Last()
	}
	braced := strings.HasPrefix(body.Text(), "{") && strings.HasSuffix(body.Text(), "}") && !body.IsLeaf()
	if braced {
		for token := range body.Tokens() {
			if token.Start() != body.Start() && token.End() != body.End() {
				w.fingerprint(&f, token)
			}
		}
	} else {
		w.fingerprint(&f, body)
	}
	f.store(inner.decl)
	inner.local, inner.member = true, false
	w.visitWithin(inner, n)
}

func (w *walker) visitType(n syntax.Node, declares bool) {
	name := nameOf(n)
	inner := w.scope
	if !w.decl.IsFunc() {
		d, extent := w.describe(n, name)
		d.name = typeName(d.name)
		if declares && name.Exists() {
			inner = w.add(d, Type, extent)
		} else {
			inner = w.annotate(d, extent)
		}
		if name.Exists() {
			inner.owner = d.name
		}
	}
	if declares && !w.member {
		w.noteShadow(name)
	}
	inner.member, inner.local, inner.private = true, false, false
	inner.overriding = n.Child("trait").Exists() || strings.HasPrefix(n.Kind(), "interface") || strings.HasPrefix(n.Kind(), "trait_item")
	w.visitWithin(inner, n)
}

func (w *walker) visitVariable(n syntax.Node) {
	name, value := nameOf(n), n.Child("value", "right")
	if last := n.Last(); !value.Exists() && last.Previous().Text() == "=" {
		value = last
	}
	if w.role(value) == closure && (name.IsLeaf() || !w.local) {
		w.visitFunction(n, name, value)
		return
	}
	// Taking a global's name for that same thing hides nothing.
	imported := strings.HasPrefix(value.Text(), "require(") || strings.HasSuffix(value.Text(), "."+name.Text())
	if !w.member && !imported {
		w.noteShadow(name)
	}
	if w.local || w.decl.IsFunc() || imported || !name.Exists() || !name.IsLeaf() {
		w.visitChildren(n)
		return
	}
	d, extent := w.describe(n, name)
	kind := Var
	if d.has("const", "constexpr", "#define") || (d.has("static") && d.has("final", "readonly")) || d.name == strings.ToUpper(d.name) {
		kind = Const
	}
	if w.member && kind == Var { // a field
		w.headed[w.line(extent.start)] = true
		w.addField(d.name)
		w.visitChildren(n)
		return
	}
	inner := w.add(d, kind, extent)
	if text := strings.TrimSpace(value.Text()); w.role(value) == literal || (len(text) <= maxValue && operands().literal.MatchString(text)) {
		inner.decl.Value = strings.TrimSpace(w.value(spanOf(value)))
	}
	inner.member = false
	w.visitWithin(inner, n)
}

func (w *walker) addField(name string) { w.Fields = append(w.Fields, w.owner+"."+name) }
