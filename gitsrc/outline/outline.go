// Package outline reduces a source file to one shape for every language: its
// declarations, tests, comments and imports. Checks, the index and model jobs
// read that shape and never a syntax tree.
package outline

import (
	"slices"
	"strings"
)

// Outline is what one file holds. It is cached by the file's content and
// Variant, so nothing in it may depend on the rest of the path.
type Outline struct {
	_ struct{} `cbor:",toarray"`

	Package  string
	Imports  []string
	Aliases  []Alias
	Default  string    // the symbol of a script's default export
	Decls    []Decl    // in source order; a type comes before its members
	Fields   []string  // as Owner.name, where methods can name them with no self or this
	Comments []Comment // in source order
	Marks    []Mark    // in source order
	// Constraint is the condition under which the file is built, if it states one.
	Constraint string
	// Damaged says that syntax errors may have hidden declarations.
	Damaged bool
	// Abandoned, if set, says why no declaration is known.
	Abandoned string
	// Sketch says that it is a guess from the file's layout, with only names and lines.
	Sketch bool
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
	_ struct{} `cbor:",toarray"`

	Name     string
	Owner    string // the receiver, class or suite that holds it
	Kind     Kind
	Exported bool
	DocStart int // the first line of its doc comment; Start if it has none
	Start    int // its first line, annotations included
	Line     int // the line of its name
	End      int
	Value    string   // the literal of a constant or variable, as written, unless it is a credential
	Calls    []string // the names that it calls, unqualified, once each
	Tokens   int      // the length of a function's body
	Body     uint64   // hash of the body's tokens; 0 if it has no body
	Shape    uint64   // the same with names and literals blanked
	Head     uint64   // hash of the words between a function's name and its body
	Depth    int      // how deep its blocks nest; 0 for straight-line code
	Data     int      // how many of its lines lie inside tables, strings and markup
	Asserts  []int    // the line of each assertion in it
	// MayFail says that it can fail a test by other means than an assertion:
	// it throws, unwraps, or hands its test handle to other code.
	MayFail bool
	// Testing says that it is a test or exists for tests.
	Testing bool
	// Implicit says that it is used without being named: an entry point, an
	// override, a constructor, or something that an annotation registers.
	Implicit bool
	// Condition is a hash of the platforms or features that it is built for, or 0 for all.
	Condition uint64
}

// Symbol is the name that findings and their ids use.
func (d *Decl) Symbol() string {
	if d.Owner == "" {
		return d.Name
	}
	return d.Owner + "." + d.Name
}

// Unqualified returns the last part of a dotted name, such as a Symbol.
func Unqualified(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// BareName is the name without the ?, ! or = that may end it in Ruby.
func (d *Decl) BareName() string {
	if bare := strings.TrimRight(d.Name, "?!="); len(bare) == len(d.Name)-1 && bare != "operator" && bare != "" {
		return bare
	}
	return d.Name
}

// IsFunc reports whether d is a function, a method or a test.
func (d *Decl) IsFunc() bool { return d.Kind == Func || d.Kind == Method || d.Kind == Test }

// Comment is a block of comments on adjacent lines.
type Comment struct {
	_ struct{} `cbor:",toarray"`

	Start, End int
	Text       string // without comment markers or credentials; one line for each source line
	Doc        bool   // it heads a declaration
	Trailing   bool   // code precedes it on its line
}

// CommentsWithin returns those of the comments that touch the lines first to last.
func CommentsWithin(comments []Comment, first, last int) []Comment {
	from, _ := slices.BinarySearchFunc(comments, first, func(c Comment, line int) int { return c.End - line })
	to, _ := slices.BinarySearchFunc(comments, last+1, func(c Comment, line int) int { return c.Start - line })
	return comments[from:max(from, to)]
}

// IsCommentLine reports whether a line is in a comment that no code precedes.
func IsCommentLine(comments []Comment, line int) bool {
	found := CommentsWithin(comments, line, line)
	return len(found) > 0 && !found[0].Trailing
}

// MarkKind is the sort of construct that a Mark points at.
type MarkKind uint8

// The kinds of mark.
const (
	Skip      MarkKind = iota + 1 // a test is switched off, whatever the conditions
	SkipIf                        // a test is switched off under a condition
	Focus                         // a test switches off all the others
	Tautology                     // an assertion compares literals
	SelfCheck                     // an assertion compares a value with itself
	Debug                         // a debugger stop or a dump
	Console                       // console.log
	Swallow                       // an error is caught or assigned, then dropped
	Shadow                        // a name hides one that the language provides
)

// Mark is a construct that some check asks about.
type Mark struct {
	_ struct{} `cbor:",toarray"`

	Kind       MarkKind
	Start, End int
	Name       string // the call, marker, exception or name concerned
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

// Parsed reports whether a parser made the outline, which may be nil.
func (o *Outline) Parsed() bool { return o != nil && !o.Sketch }

// SymbolAt returns the symbol of the declaration At line, or "".
func (o *Outline) SymbolAt(line int) string {
	if decl := o.At(line); decl != nil {
		return decl.Symbol()
	}
	return ""
}
