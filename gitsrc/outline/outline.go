// Package outline reduces a source file to one shape for every language: its
// declarations, tests, comments and imports. Checks, the index and model jobs
// read that shape and never a syntax tree.
package outline

// Outline is what one file holds. It is cached by the file's content and
// Variant, so nothing in it may depend on the rest of the path.
type Outline struct {
	Package  string
	Imports  []string
	Decls    []Decl    // in source order; a type comes before its members
	Comments []Comment // in source order
}

// Kind is the sort of thing that a declaration names.
type Kind string

// The kinds of declaration.
const (
	Func   Kind = "func"
	Method Kind = "method"
	Type   Kind = "type"
	Const  Kind = "const"
	Var    Kind = "var"
	Test   Kind = "test"
)

// Decl is one declaration. Lines count from 1, and ranges include their end.
type Decl struct {
	Name     string
	Owner    string // the receiver, class or suite that holds it
	Kind     Kind
	Exported bool
	DocStart int // the first line of its doc comment; Start if it has none
	Start    int
	End      int
	Value    string   // the literal of a constant or variable, as written
	Calls    []string // the names that it calls, unqualified, once each
	Tokens   int      // the length of a function's body
	Body     uint64   // hash of the body's tokens; 0 if it has no body
	Shape    uint64   // the same with names and literals blanked
}

// Symbol is the name that findings and their ids use.
func (d *Decl) Symbol() string {
	if d.Owner == "" {
		return d.Name
	}
	return d.Owner + "." + d.Name
}

// IsFunc reports whether d is a function, a method or a test.
func (d *Decl) IsFunc() bool { return d.Kind == Func || d.Kind == Method || d.Kind == Test }

// Comment is a block of comments on adjacent lines.
type Comment struct {
	Start, End int
	Text       string // without comment markers; one line for each source line
	Doc        bool   // it heads a declaration
	Trailing   bool   // code precedes it on its line
}

// At returns the innermost declaration that holds line, its doc comment
// included, or nil. A nil Outline holds nothing.
func (o *Outline) At(line int) *Decl {
	if o == nil {
		return nil
	}
	var innermost *Decl
	for i := range o.Decls {
		if decl := &o.Decls[i]; decl.DocStart <= line && line <= decl.End {
			innermost = decl
		}
	}
	return innermost
}
