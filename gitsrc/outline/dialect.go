package outline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/gitsrc/outline/syntax"
)

// role is what a kind of syntax node means to an outline.
type role uint8

const (
	function    role = iota + 1 // declares a function or method
	closure                     // a function with no name of its own
	class                       // declares a type, which may have members
	extension                   // adds members to a type, or groups declarations, and declares nothing
	variable                    // declares a variable or constant
	wrapper                     // holds one declaration with its keywords or annotations
	annotation                  // stands before the declaration that it annotates
	binding                     // names parameters or loop variables
	branch                      // an if; one that follows an else nests no deeper
	block                       // any other statement that nests
	invocation                  // a call
	assertion                   // the language's own assert statement
	failure                     // throws or propagates an error
	handler                     // catches an error
	breakpoint                  // stops in the debugger
	dependency                  // an import
	packageName                 // names the file's package
	comment
	literal // a string or a number
	table   // a list or map written out
)

// dialect describes one tree-sitter grammar and its language's conventions.
type dialect struct {
	// kinds lists the node kinds of each role, separated by spaces.
	kinds []kinds
	// testCalls and suiteCalls are the functions that declare a test or a group
	// of tests from a title and a block.
	testCalls, suiteCalls string

	exported func(declaration) bool
	isTest   func(declaration) bool // optional
	implicit func(declaration) bool // optional; annotations always make a declaration implicit
	// prepare, if set, blanks what would mislead the grammar. Offsets must stay as they are.
	prepare func(text string) string
	// visit handles what the tables cannot say. It is optional, and returns
	// true if it has dealt with the node and all beneath it.
	visit func(*walker, syntax.Node) bool

	once  sync.Once
	roles map[string]role
}

type kinds struct {
	role  role
	names string
}

func (d *dialect) roleTable() map[string]role {
	d.once.Do(func() {
		d.roles = map[string]role{}
		for _, group := range d.kinds {
			for name := range strings.FieldsSeq(group.names) {
				d.roles[name] = group.role
			}
		}
	})
	return d.roles
}

// declaration is what a dialect's conventions look at.
type declaration struct {
	scope

	node        syntax.Node
	name        string
	header      string   // the source before the name: annotations, modifiers and types
	annotations []string // their unqualified names
}

// has reports whether one of the modifiers stands before the name.
func (d declaration) has(modifiers ...string) bool {
	for word := range strings.FieldsSeq(d.header) {
		if slices.Contains(modifiers, word) {
			return true
		}
	}
	return false
}

func (d declaration) annotated(names ...string) bool {
	return slices.ContainsFunc(d.annotations, func(name string) bool { return slices.Contains(names, name) })
}

var annotationPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s\])])(?:@|#\[)(?:\w*(?:\.|::|\\))*(\w+)`)
})

func annotationsIn(header string) []string {
	if !strings.ContainsAny(header, "@#") {
		return nil
	}
	var names []string
	for _, match := range annotationPattern().FindAllStringSubmatch(header, -1) {
		names = append(names, match[1])
	}
	return names
}

func listed(names, name string) bool {
	for known := range strings.FieldsSeq(names) {
		if known == name {
			return true
		}
	}
	return false
}
