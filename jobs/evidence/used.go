package evidence

import (
	"maps"
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

const (
	// maxCalleeLines holds most functions whole, and the guards of the rest.
	maxCalleeLines = 36
	// A type up to this long is shown whole, and a longer one by its members in use.
	wholeTypeLines = 12
	// maxAmbiguous admits an interface's method with one implementation.
	maxAmbiguous = 2
	// maxLookups bounds the work for one edit, and maxUsed what it cuts out.
	maxLookups = 200
	maxUsed    = 16
	// What is used further than this from any change seldom bears on it.
	nearUse = 8
)

// Used returns the functions, types and values that an edit uses near its
// changes or, in a test, anywhere. First come those on its added lines, and
// among them those that changed too.
func (s *Source) Used(edit Edit) []Excerpt {
	p := place{path: edit.Path, outline: edit.File.Outline, words: map[string]bool{}}
	if edit.Function != nil {
		p.owner = edit.Function.Owner
	}
	var uses []use
	weights, lines, members := map[use]int{}, map[use]int{}, map[string]bool{}
	code, reach := edit.code(), edit.reach()
	locals := edit.locals(code)
	maps.DeleteFunc(locals, func(name string, _ bool) bool { // const row = require(…)
		_, isAlias := p.alias(name)
		return isAlias
	})
	for at, line := range code {
		near := slices.ContainsFunc(code[max(at-reach, 0):min(at+reach+1, len(code))], Line.Changed)
		for u := range p.usesIn(line.Text) {
			if p.words[u.name] = true; !near || edit.Symbol == "" && onlyNames(edit.Path, line.Text) {
				continue
			}
			if locals[u.name] && u.qualifier == "" && !u.called {
				continue
			}
			if weights[u] == 0 {
				uses, weights[u] = append(uses, u), 1
			}
			if line.Mark == Added && weights[u] == 1 || line.Mark == Kept && lines[u] == 0 {
				lines[u] = line.Number
			}
			members[u.name] = members[u.name] || u.qualifier != ""
			if line.Mark == Added {
				weights[u] = 4
			}
		}
	}
	cut := map[*outline.Decl]Excerpt{} // the owner's members serve twice
	membersOf := func(ref index.Ref) Excerpt {
		if _, known := cut[ref.Decl]; !known {
			cut[ref.Decl] = s.membersOf(ref, members, edit)
		}
		return cut[ref.Decl]
	}
	if owner := (use{name: p.owner}); p.owner != "" && len(uses) > 0 {
		uses, weights[owner] = append(uses, owner), 4
		if types, _ := s.resolve(p, owner); len(types) == 1 {
			s.learnFieldTypes(&p, membersOf(types[0]))
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return weights[b] - weights[a] })
	refs := s.ranked(p, edit, uses[:min(len(uses), maxLookups)], weights, lines)
	excerpts := make([]Excerpt, min(len(refs), maxUsed))
	for i := range excerpts {
		if refs[i].Kind == outline.Type && refs[i].End-refs[i].Start > wholeTypeLines {
			excerpts[i] = membersOf(refs[i])
		} else {
			excerpts[i] = s.WithExits(refs[i], maxCalleeLines)
		}
	}
	return append(excerpts, s.children(edit)...)
}

// locals returns the variables that a function's lines declare, which hide their namesakes.
func (e Edit) locals(code []Line) map[string]bool {
	locals := map[string]bool{}
	if e.Function == nil && outline.Family(e.Path) != "javascript" { // where a function may be wrapped
		return locals
	}
	for _, line := range code {
		words := strings.Fields(line.Text)
		if len(words) > 1 && line.Mark != Removed && textdiff.Indent(line.Text) > 0 && slices.Contains([]string{"const", "let", "var", "val"}, words[0]) {
			locals[strings.TrimRight(words[1], ":;")] = true
		}
	}
	return locals
}

// reach is how many lines from a change a name may be used and bear on it.
func (e Edit) reach() int {
	switch around := e.File.Outline.At(e.Lines[0].Number); {
	case e.Function != nil && e.Function.Kind == outline.Test:
		return len(e.Lines)
	case e.Function == nil && (outline.Family(e.Path) == "c" || around != nil && around.Kind == outline.Type):
		return 0 // a list of declarations
	}
	return nearUse
}

// libraryMethods are so often a library's that only a sign of the receiver's
// type makes one the project's.
var libraryMethods = strings.Fields(`add append as_ref begin clear clone contains count empty end endsWith equals filter find findIndex findLast
	flatMap forEach from get indexOf insert is_empty items join keys len length map new next pop push put remove set size split startsWith
	toString to_string values with_capacity`)

func isLibraryMethod(name string) bool { return slices.Contains(libraryMethods, name) }

func (s *Source) ranked(p place, edit Edit, uses []use, weights, lines map[use]int) []index.Ref {
	var refs []index.Ref
	ranks := map[*outline.Decl]int{}
	for _, u := range uses {
		methods, told := s.typedMethods(p, u, lines[u])
		meant, likelihood := methods[max(len(methods)-maxAmbiguous, 0):], named // stubs of overloads come first
		if !told {
			meant, likelihood = s.resolve(p, u)
		}
		switch common := isLibraryMethod(u.name); {
		case len(meant) == 0, len(meant) > maxAmbiguous, common && likelihood < hinted:
			continue
		case s.wraps(meant[0]) != "":
			inner, _ := s.resolve(place{path: meant[0].Path, outline: meant[0].Outline}, use{name: s.wraps(meant[0]), called: true})
			meant = append(meant, slices.DeleteFunc(inner, func(ref index.Ref) bool { return ref.Path != meant[0].Path || !ref.IsFunc() })...)
		case !common && !slices.ContainsFunc(meant, hasBody):
			meant = append(meant, s.implementation(p, u)...)
		case u.called && len(meant) == 1 && meant[0].End-meant[0].Start > wholeTypeLines: // a shorter class is shown whole
			meant = append(constructorsOf(meant[0]), meant[0])
		}
		for _, ref := range meant {
			if ranks[ref.Decl] > 0 || edit.shows(ref.Path, ref.Line) {
				continue
			}
			refs, ranks[ref.Decl] = append(refs, ref), weights[u]
			if s.touches(ref.Path, ref.Decl) {
				ranks[ref.Decl] += 4
			}
			if ref.IsFunc() {
				ranks[ref.Decl]++
			}
			if outline.IsTest(edit.Path) && !outline.IsTest(ref.Path) { // the code under test
				ranks[ref.Decl] += 2
			}
		}
	}
	all := slices.Clone(refs)
	refs = slices.DeleteFunc(refs, func(object index.Ref) bool { // its method says more than its first lines
		return object.Kind == outline.Const && slices.ContainsFunc(all, func(method index.Ref) bool { return method.Path == object.Path && method.Owner == object.Name })
	})
	slices.SortStableFunc(refs, func(a, b index.Ref) int { return ranks[b.Decl] - ranks[a.Decl] })
	return refs
}

func constructorsOf(class index.Ref) []index.Ref {
	var constructors []index.Ref
	for i := 0; class.Kind == outline.Type && i < len(class.Outline.Decls); i++ {
		if decl := &class.Outline.Decls[i]; constructed(class.Path, decl) == class.Name {
			constructors = append(constructors, index.Ref{Path: class.Path, Outline: class.Outline, Decl: decl})
		}
	}
	return constructors[:min(len(constructors), maxAmbiguous)]
}

func (e Edit) shows(path string, number int) bool {
	return path == e.Path && slices.ContainsFunc(e.Lines, func(line Line) bool { return line.Number == number && line.Mark != Removed })
}

// touches reports whether the change edits a declaration of the new tree.
func (s *Source) touches(path string, decl *outline.Decl) bool {
	file := s.File(path)
	return file != nil && slices.ContainsFunc(file.Touched, func(touched *outline.Decl) bool { return touched.Start == decl.Start && touched.Name == decl.Name })
}
