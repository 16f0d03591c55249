package evidence

import (
	"path"
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// maxLineage bounds a type and those that it extends, implements or embeds.
const maxLineage = 8

// methodsOf returns a type's methods of one name, or else those that it inherits.
func (s *Source) methodsOf(kind index.Ref, name string) []index.Ref {
	for _, ancestor := range s.lineage(kind) {
		if methods := s.ownMethods(ancestor, name); len(methods) > 0 {
			return methods
		}
	}
	return nil
}

func (s *Source) ownMethods(kind index.Ref, name string) []index.Ref {
	return s.methods.Value(memberName{kind, name}, func() []index.Ref { return s.findMethods(kind, name) })
}

func (s *Source) findMethods(kind index.Ref, name string) []index.Ref {
	family := outline.Family(kind.Path)
	methodsIn := func(files ...string) []index.Ref {
		named := s.After.Decls(files, func(decl *outline.Decl) bool { return decl.BareName() == name && decl.IsFunc() })
		mayExtend := family == "csharp" && len(named) <= maxOverloads
		return slices.DeleteFunc(named, func(ref index.Ref) bool {
			return outline.Unqualified(ref.Owner) != kind.Name && (!mayExtend || !outline.Mentions(extendedType(s.signature(ref)), kind.Name))
		})
	}
	methods := methodsIn(kind.Path)
	if slices.ContainsFunc(methods, hasBody) || !methodsApart.isOf(kind.Path) {
		return methods
	}
	mentioning := s.After.Mentioning(kind.Name)
	return methodsIn(nearest(s.After.Declaring(name), maxDeclaringFiles, func(file string) int {
		if _, ok := slices.BinarySearch(mentioning, file); !ok || family == "go" && path.Dir(file) != path.Dir(kind.Path) {
			return foreign
		}
		return place{path: kind.Path, outline: kind.Outline}.nearness(file)
	})...)
}

// lineage returns a type and then its ancestors, the nearest first.
func (s *Source) lineage(kind index.Ref) []index.Ref {
	if kind.Decl == nil {
		return nil
	}
	kinds := []index.Ref{kind}
	for i := 0; i < len(kinds); i++ {
		for _, parent := range s.supertypes(kinds[i]) {
			if len(kinds) < maxLineage && !slices.ContainsFunc(kinds, parent.Is) {
				kinds = append(kinds, parent)
			}
		}
	}
	return kinds
}

// supertypes returns the types that a heading names or, in Go, that a type embeds.
func (s *Source) supertypes(kind index.Ref) []index.Ref {
	return s.parentTypes.Value(kind, func() (parents []index.Ref) {
		at := s.siteOf(kind)
		for u := range usesInText(writtenParents(at, kind)) {
			if parent := s.typeNamed(at.place, u); parent.known() && !parent.of.Is(kind) {
				parents = append(parents, parent.of)
			}
		}
		return parents
	})
}

func writtenParents(at site, kind index.Ref) string {
	if outline.Family(kind.Path) == "go" {
		fields := slices.Collect(strings.Lines(at.code(kind.Line+1, kind.End)))
		return strings.Join(slices.DeleteFunc(fields, func(field string) bool { return len(strings.Fields(field)) != 1 }), "")
	}
	_, heading, _ := strings.Cut(at.statement(), kind.Name)
	switch outline.Family(kind.Path) {
	case "python":
		return withoutBrackets(upTo(heading, ":"), "]")
	case "ruby":
		return upTo(heading, "\n")
	}
	return withoutBrackets(upTo(heading, "{", ";", "\n\n"), ">)")
}

func (s *Source) ownerType(method index.Ref) value {
	return s.typeNamed(place{path: method.Path, outline: s.After.Outline(method.Path)}, use{name: outline.Unqualified(method.Owner)})
}

// ancestors returns the types that a method's own extends.
func (s *Source) ancestors(method index.Ref) []index.Ref {
	owner := s.ownerType(method)
	if !owner.known() {
		return nil
	}
	return s.lineage(owner.of)[1:]
}

// overrides reports whether a call of any of the methods may run this one, of a subtype.
func (s *Source) overrides(method index.Ref, called []index.Ref) bool {
	if len(called) == 0 || outline.Family(method.Path) == "go" { // embedding overrides nothing
		return false
	}
	return slices.ContainsFunc(s.ancestors(method), func(parent index.Ref) bool {
		return slices.ContainsFunc(called, func(ref index.Ref) bool {
			return parent.Path == ref.Path && parent.Name == outline.Unqualified(ref.Owner)
		})
	})
}

// constructorCall returns a class's constructor and the line where that calls its parent's, or 0.
func (s *Source) constructorCall(class, parent index.Ref) (*outline.Decl, int) {
	if class.Kind != outline.Type || !slices.ContainsFunc(s.supertypes(class), parent.Is) {
		return nil, 0
	}
	at := s.siteOf(class)
	for _, constructor := range constructorsOf(class) {
		for number := constructor.Line; number <= constructor.End; number++ {
			if code := at.code(number, number); outline.Mentions(code, "super") || strings.Contains(code, "parent::") {
				return constructor.Decl, number
			}
		}
	}
	return nil, 0
}
