package outline

import (
	"strings"

	"review/gitsrc/outline/syntax"
)

// Default is the name under which a script exports its default.
const Default = "default"

// Alias is a name that a file gives to something that it imports. A script's
// may be the thing's own name, as nothing else tells which module that is from.
type Alias struct {
	_ struct{} `cbor:",toarray"`

	Local string
	Name  string // what it was called, or Default; a whole module's is "*" in scripts and Go
	From  string // the module, as the import writes it
}

func (b *builder) addAlias(local, name, from string) {
	b.Aliases = append(b.Aliases, Alias{Local: strings.Clone(local), Name: strings.Clone(name), From: from})
}

// noteAliases reads "name as local", which every language with a grammar writes alike.
func (w *walker) noteAliases(n syntax.Node, from string) {
	for token := range n.Tokens() {
		if token.Text() == "as" && token.IsLeaf() {
			_, name := lastName(token.Previous().Text())
			w.addAlias(n.Last().Text(), name, from)
		}
		w.noteAliases(token, from)
	}
	if n.Kind() == "import_clause" && n.First().IsLeaf() {
		w.addAlias(n.First().Text(), Default, from)
	}
	if name := n.Child("name"); n.Kind() == "import_specifier" && !n.Child("alias").Exists() {
		w.addAlias(name.Text(), name.Text(), from)
	}
}

// noteRequire reads a script's "pattern = require(module)", with or without a
// member after it, and "name = lazy(() => import(module))".
func (w *walker) noteRequire(n syntax.Node) {
	value, pattern, name := n.Child("value"), n.Child("name"), Default
	if value.Kind() == "member_expression" {
		value, name = value.Child("object"), value.Child("property").Text()
	} else if loader := w.wrapped(value); w.role(loader) == closure && loader != value {
		value = loader.Child("body")
	}
	if !listed("require import", value.Child("function").Text()) {
		return
	}
	from := w.addImport(value.Child("arguments").First().Text())
	if pattern.Kind() == "identifier" {
		w.addAlias(pattern.Text(), name, from)
	}
	for pair := range pattern.Children() {
		if local := pair.Child("value"); local.Kind() == "identifier" {
			w.addAlias(local.Text(), pair.Child("key").Text(), from)
		}
	}
}

// wrapped returns what calls such as memo(…) and connect(a)(…) are put around.
func (w *walker) wrapped(value syntax.Node) syntax.Node {
	for value.Kind() == "call_expression" {
		value = value.Child("arguments").First()
	}
	return value
}

// visitExport takes a statement that exports a value as a script's default, or
// as a member of exports. It reports whether it has visited a function.
func (w *walker) visitExport(n, name, value syntax.Node) bool {
	value, isDefault := w.wrapped(value), listed("default module.exports", name.Text())
	switch declared := value.Child("name"); {
	case w.role(value) == closure:
		if isDefault {
			w.Default = strings.Clone(name.Text())
		}
		w.visitFunction(n, name, value)
		return true
	case isDefault && declared.Exists():
		w.Default = strings.Clone(declared.Text())
	case isDefault && value.Kind() == "identifier":
		w.Default = strings.Clone(value.Text())
	}
	return false
}
