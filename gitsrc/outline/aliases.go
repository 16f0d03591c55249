package outline

import (
	"slices"
	"strings"

	"review/gitsrc/outline/syntax"
)

// Default is the name under which a script exports its default.
const Default = "default"

// Alias is a name that a file gives to something that it imports.
type Alias struct {
	_ struct{} `cbor:",toarray"`

	Local string
	Name  string // what it was called, or Default; a whole module's is "*" in scripts and Go
	From  string // the module, as the import writes it
}

func (b *builder) addAlias(local, name, from string) {
	if local != name {
		b.Aliases = append(b.Aliases, Alias{Local: strings.Clone(local), Name: strings.Clone(name), From: from})
	}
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
}

// noteRequire reads a script's "pattern = require(module)", if n is one.
func (w *walker) noteRequire(n syntax.Node) {
	value, pattern := n.Child("value"), n.Child("name")
	if value.Child("function").Text() != "require" {
		return
	}
	from := w.addImport(value.Child("arguments").First().Text())
	if pattern.Kind() == "identifier" {
		w.addAlias(pattern.Text(), Default, from)
	}
	for pair := range pattern.Children() {
		if local := pair.Child("value"); local.Kind() == "identifier" {
			w.addAlias(local.Text(), pair.Child("key").Text(), from)
		}
	}
}

// noteDefault records what a script exports as its default, if that has a name.
func (w *walker) noteDefault(value syntax.Node) {
	if name := value.Child("name"); name.Exists() {
		value = name
	}
	if slices.Contains([]string{"identifier", "type_identifier"}, value.Kind()) {
		w.Default = strings.Clone(value.Text())
	}
}
