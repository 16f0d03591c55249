package evidence

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

const (
	// maxCalleeLines holds most functions whole, and the guards of the rest.
	maxCalleeLines = 36
	// briefCalleeLines is for one that an added line calls, and that would not fit.
	briefCalleeLines = 12
	// A type up to this long is shown whole, and a longer one by its members in use.
	wholeTypeLines = 12
	// maxAmbiguous admits an interface's method with one implementation.
	maxAmbiguous = 2
	// maxLookups bounds the work for one edit, and maxUsed what it cuts out.
	maxLookups = 200
	maxUsed    = 16
)

// Used returns limit bytes of the functions, types and values that an edit uses near its
// changes or, in a test, anywhere. First come those on its added lines, and
// among them those that changed too.
func (s *Source) Used(edit Edit, limit int) (excerpts []Excerpt) {
	p := place{path: edit.Path, outline: edit.File.Outline, words: map[string]bool{}}
	if edit.Function != nil {
		p.owner = edit.Function.Owner
	}
	usages, members := edit.usages(p), map[string]bool{}
	for _, u := range usages {
		members[u.name] = members[u.name] || u.qualifier != ""
	}
	cut := map[*outline.Decl]Excerpt{} // the owner's members serve twice
	membersOf := func(ref index.Ref) Excerpt {
		if _, known := cut[ref.Decl]; !known {
			cut[ref.Decl] = s.membersOf(ref, members, edit)
		}
		return cut[ref.Decl]
	}
	if owner := (use{name: p.owner}); p.owner != "" && len(usages) > 0 {
		usages = append(usages, usage{use: owner, weight: onAdded})
		if types, _ := s.resolve(p, owner); len(types) == 1 {
			s.learnFieldTypes(&p, membersOf(types[0]))
		}
	}
	slices.SortStableFunc(usages, func(a, b usage) int { return b.weight - a.weight })
	refs, ranks := s.ranked(p, edit, usages[:min(len(usages), maxLookups)])
	for _, ref := range refs[:min(len(refs), maxUsed)] {
		var excerpt Excerpt
		if ref.Kind == outline.Type && ref.End-ref.Start > wholeTypeLines {
			excerpt = membersOf(ref)
		} else if excerpt = s.WithExits(ref, maxCalleeLines); excerpt.Size() > limit && ranks[ref.Decl] > onBoth && !outline.IsTest(edit.Path) {
			excerpt = s.WithExits(ref, briefCalleeLines)
		}
		if len(excerpt.Lines) > 0 && excerpt.Size() <= limit {
			excerpts, limit = append(excerpts, excerpt), limit-excerpt.Size()
		}
	}
	return append(excerpts, Within(limit, s.children(edit))...)
}

// libraryMethods are so often a library's that only a sign of the receiver's
// type makes one the project's.
var libraryMethods = strings.Fields(`add append as_ref begin clear clone contains count empty end endsWith equals filter find findIndex findLast
	flatMap forEach from get indexOf insert is_empty items join keys len length map new next pop push put remove set size split startsWith
	toString to_string values with_capacity`)

func isLibraryMethod(name string) bool { return slices.Contains(libraryMethods, name) }

// meant returns what to show for a use: its declarations, and what runs behind them.
// A field is worth its type's lines only where the change begins to use it.
func (s *Source) meant(p place, u usage) []index.Ref {
	methods, told := s.typedMethods(p, u.use, u.line)
	meant, likelihood := methods[max(len(methods)-maxAmbiguous, 0):], named // stubs of overloads come first
	if !told {
		meant, likelihood = s.resolve(p, u.use)
		if len(meant) <= maxAmbiguous {
			meant = slices.DeleteFunc(meant, func(ref index.Ref) bool { return ref.Path != p.path && ref.Owner != p.owner && s.staysPrivate(ref) })
		}
	}
	if !told && !u.called && (u.weight == onAdded || len(meant) > 0) {
		switch holders := s.fieldHolders(p, u.use, u.line); {
		case len(holders) == 0:
		case u.weight == onAdded:
			return holders
		default:
			return nil
		}
	}
	switch common := isLibraryMethod(u.name); {
	case len(meant) == 0, len(meant) > maxAmbiguous, common && likelihood < hinted:
		return nil
	case s.wraps(meant[0]) != "":
		inner, _ := s.resolve(place{path: meant[0].Path, outline: meant[0].Outline}, use{name: s.wraps(meant[0]), called: true})
		return append(meant, slices.DeleteFunc(inner, func(ref index.Ref) bool { return ref.Path != meant[0].Path || !ref.IsFunc() })...)
	case !common && !slices.ContainsFunc(meant, hasBody):
		return append(meant, s.implementation(p, u.use)...)
	case u.called && len(meant) == 1 && meant[0].End-meant[0].Start > wholeTypeLines: // a shorter class is shown whole
		return append(constructorsOf(meant[0]), meant[0])
	}
	return meant
}

func (s *Source) ranked(p place, edit Edit, usages []usage) (refs []index.Ref, ranks map[*outline.Decl]int) {
	ranks = map[*outline.Decl]int{}
	for _, u := range usages {
		for _, ref := range s.meant(p, u) {
			if ranks[ref.Decl] > 0 || edit.shows(ref.Path, ref.Line) {
				continue
			}
			refs, ranks[ref.Decl] = append(refs, ref), u.weight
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
	return refs, ranks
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
