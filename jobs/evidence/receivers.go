package evidence

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// Many types have a Close or a reset. The types that the code writes down, on
// variables, fields and results, tell whose is called.

const (
	// maxSteps bounds the declarations that are followed from one call.
	maxSteps = 32
	// maxStatementLines bounds a chain of calls, a value and a signature.
	maxStatementLines = 12
	// maxOverloads bounds the signatures that are read for one call.
	maxOverloads = 64
)

// site is a line of the reviewed tree.
type site struct {
	place

	lines  []string
	number int
}

// siteAt reads the lines unmasked, as none is shown from here.
func (s *Source) siteAt(file string, o *outline.Outline, number int) site {
	at := site{place{path: file, outline: o}, s.After.Lines(file), number}
	if decl := o.At(number); decl != nil && decl.Kind == outline.Type {
		at.owner = decl.Name
	} else if decl != nil {
		at.owner = decl.Owner
	}
	return at
}

func (s *Source) siteOf(ref index.Ref) site { return s.siteAt(ref.Path, ref.Outline, ref.Line) }

// statement is the code from a site on, as far as one statement may go.
func (at site) statement() string { return at.code(at.number, at.number+maxStatementLines) }

// code joins the code on the lines first to last.
func (at site) code(first, last int) string {
	var text strings.Builder
	for number := max(first, 1); number <= min(last, len(at.lines)); number++ {
		if line := at.lines[number-1]; len(line) <= maxKeptLine && !isComment(at.outline, number, line) {
			text.WriteString(codeOf(plainly(at.path, line)) + "\n")
		}
	}
	return text.String()
}

// value is what is known of an expression. It is zero if nothing is.
type value struct {
	of index.Ref
	// many says that it is a collection of that type.
	many bool
	// library says, of one that is not known, that its type is none of the project's.
	library bool
}

func (v value) known() bool { return v.of.Decl != nil }

// handles reports whether a method of this name is the collection's own, and not its elements'.
func (v value) handles(method string) bool { return v.many && isLibraryMethod(method) }

// tracer follows the types behind one call.
type tracer struct {
	*Source

	steps int
}

// receivers yields what u is a member of in a line, where that is known or a library's, with the code after its name.
func (s *Source) receivers(p place, u use, number int) iter.Seq2[value, string] {
	return func(yield func(value, string) bool) {
		if number == 0 || !u.called && u.qualifier == "" {
			return
		}
		at := s.siteAt(p.path, p.outline, number)
		for before, after := range around(at.code(number, number), u.name) {
			var receiver value
			switch code, qualified := cutAccess(at.code(number-maxStatementLines, number-1) + before); {
			case qualified:
				receiver = (&tracer{Source: s}).valueOf(at, code)
			case implicitSelf.isOf(p.path) && opensArguments(after):
				receiver = s.self(at)
			}
			if (receiver.known() || receiver.library) && !yield(receiver, after+at.code(number+1, number+maxStatementLines)) {
				return
			}
		}
	}
}

// typedMethods returns the methods that u calls on a line, and whether the types
// tell. They may tell that it is a library's.
func (s *Source) typedMethods(p place, u use, number int) (methods []index.Ref, told bool) {
	if len(s.candidates(p, u.name)) == 0 {
		return nil, false
	}
	for receiver, call := range s.receivers(p, u, number) {
		switch {
		case receiver.library:
			told = told || !s.mayExtend(p, u)
		case receiver.handles(u.name):
			told = true
		default:
			methods = append(methods, s.fitting(s.methodsOf(receiver.of, u.name), call)...)
		}
	}
	return methods, told || len(methods) > 0
}

// mayExtend reports whether the project may have added u to a library's type.
func (s *Source) mayExtend(p place, u use) bool {
	if outline.Language(p.path) == "csharp" {
		namesakes := s.candidates(p, u.name)
		return len(namesakes) > maxOverloads || slices.ContainsFunc(namesakes, func(ref index.Ref) bool { return extendedType(s.signature(ref)) != "" })
	}
	return !closedTypes.isOf(p.path)
}

// fieldHolders returns the types that declare the field that u reads on a line.
func (s *Source) fieldHolders(p place, u use, number int) (holders []index.Ref) {
	for receiver := range s.receivers(p, u, number) {
		kinds := s.lineage(receiver.of)
		if at := slices.IndexFunc(kinds, func(kind index.Ref) bool { return len(s.field(kind, u.name)) > 0 }); at >= 0 && !receiver.many {
			holders = append(holders, kinds[at])
		}
	}
	return holders
}

// callsRemoved reports whether u is called on a type that had a method until this change.
func (s *Source) callsRemoved(p place, u use, number int, method index.Ref) bool {
	for receiver := range s.receivers(p, u, number) {
		for _, kind := range s.lineage(receiver.of) {
			if kind.Name == outline.Unqualified(method.Owner) && path.Dir(kind.Path) == path.Dir(method.Path) {
				return !receiver.handles(u.name)
			}
			if len(s.ownMethods(kind, u.name)) > 0 {
				break
			}
		}
	}
	return false
}

// fitting returns the overloads that take as many arguments as a call gives, or else all.
func (s *Source) fitting(overloads []index.Ref, call string) []index.Ref {
	if len(overloads) < 2 || len(overloads) > maxOverloads || !implicitSelf.isOf(overloads[0].Path) {
		return overloads
	}
	given := countArguments(call)
	fit := slices.DeleteFunc(slices.Clone(overloads), func(method index.Ref) bool {
		fewest, most := arity(s.signature(method))
		return given < fewest || given > most
	})
	if len(fit) == 0 {
		return overloads
	}
	return fit
}

// signature returns the code after a function's name.
func (s *Source) signature(function index.Ref) string {
	for _, after := range around(s.siteOf(function).statement(), function.Name) {
		if opensArguments(strings.TrimSpace(after)) {
			return after
		}
	}
	return ""
}

func (s *Source) self(at site) value {
	return s.typeNamed(at.place, use{name: outline.Unqualified(at.owner)})
}

// valueOf follows the expression that the code ends with.
func (t *tracer) valueOf(at site, code string) value {
	before, link := cutLastLink(code)
	v := t.linked(at, before, link)
	v.many = v.many && !strings.HasSuffix(strings.TrimRight(code, " \n?!"), "]")
	return v
}

// linked follows the last name of an expression, given the code before it.
func (t *tracer) linked(at site, before string, link use) value {
	if t.steps++; link.name == "" || t.steps > maxSteps {
		return value{}
	}
	receiver, qualified := cutAccess(before)
	switch {
	case qualified:
		if owner := t.valueOf(at, receiver); owner.known() {
			return t.member(owner, link.name)
		}
		_, link.qualifier = cutLastWord(strings.TrimSpace(receiver))
		if link.qualifier == "" {
			return value{}
		}
	case link.name == cmp.Or(habitsOf(at.path).parent, "super"):
		if self := t.self(at); self.known() && len(t.supertypes(self.of)) > 0 {
			return value{of: t.supertypes(self.of)[0]}
		}
		return value{}
	case slices.Contains(selfNames, link.name):
		return t.self(at)
	case !link.called:
		if bindings := at.locals(link.name); len(bindings) > 0 {
			return t.bound(bindings)
		}
	}
	if !qualified && implicitSelf.isOf(at.path) {
		if self := t.self(at); self.known() {
			if member := t.member(self, link.name); member.known() || member.library {
				return member
			}
		}
	}
	if named := t.typeNamed(at.place, link); named.known() {
		return named
	}
	if refs, _ := t.resolve(at.place, link); len(refs) == 1 {
		return t.declaredBy(refs[0])
	}
	return value{}
}

// passThrough are the library methods that give the same type, or what an
// option, a lock or a collection holds.
var passThrough = strings.Fields("new clone await unwrap expect lock borrow borrow_mut as_ref as_mut get first last iter")

// member follows a field or a method's result.
func (t *tracer) member(owner value, name string) value {
	if owner.handles(name) {
		return value{of: owner.of}
	}
	for _, kind := range t.lineage(owner.of) {
		if methods := t.ownMethods(kind, name); len(methods) > 0 {
			return t.declaredBy(methods[0])
		}
		if field := t.bound(t.field(kind, name)); field.known() || field.library {
			return field
		}
	}
	if slices.Contains(passThrough, name) {
		return value{of: owner.of}
	}
	return value{}
}
