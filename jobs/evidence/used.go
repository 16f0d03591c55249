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
	// A type up to this long is shown whole, and a longer one by its members in use.
	wholeTypeLines = 12
	maxMemberLines = 24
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
	weights, members := map[use]int{}, map[string]bool{}
	isTest := edit.Function != nil && edit.Function.Kind == outline.Test
	for at, line := range edit.Lines {
		near := isTest || slices.ContainsFunc(edit.Lines[max(at-nearUse, 0):min(at+nearUse+1, len(edit.Lines))], Line.Changed)
		for u := range usesIn(line.Text) {
			if p.words[u.name] = true; !near || edit.Symbol == "" && onlyNames(edit.Path, line.Text) {
				continue
			}
			if weights[u] == 0 {
				uses, weights[u] = append(uses, u), 1
			}
			members[u.name] = members[u.name] || u.qualifier != ""
			if line.Mark == Added {
				weights[u] = 4
			}
		}
	}
	if p.owner != "" {
		uses = append(uses, use{name: p.owner})
		weights[use{name: p.owner}] = 4
	}
	slices.SortStableFunc(uses, func(a, b use) int { return weights[b] - weights[a] })
	refs := s.ranked(p, edit, uses[:min(len(uses), maxLookups)], weights)
	excerpts := make([]Excerpt, min(len(refs), maxUsed))
	for i := range excerpts {
		if refs[i].Kind == outline.Type && refs[i].End-refs[i].Start > wholeTypeLines {
			excerpts[i] = s.membersOf(refs[i], members, edit)
		} else {
			excerpts[i] = s.Declaration(s.After, refs[i], maxCalleeLines)
		}
	}
	return excerpts
}

func (s *Source) ranked(p place, edit Edit, uses []use, weights map[use]int) []index.Ref {
	var refs []index.Ref
	ranks := map[*outline.Decl]int{}
	for _, u := range uses {
		meant, _ := s.resolve(p, u)
		if len(meant) > maxAmbiguous {
			continue
		}
		if u.called && len(meant) == 1 {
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
	slices.SortStableFunc(refs, func(a, b index.Ref) int { return ranks[b.Decl] - ranks[a.Decl] })
	return refs
}

// constructorsOf returns those of a class that is too long to be shown whole.
func constructorsOf(class index.Ref) []index.Ref {
	var constructors []index.Ref
	for i := 0; class.Kind == outline.Type && class.End-class.Start > wholeTypeLines && i < len(class.Outline.Decls); i++ {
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

// membersOf shows a long type by its heading and by the lines that declare or
// first set the members in use, each with the comment above it. What the edit
// shows is not repeated.
func (s *Source) membersOf(ref index.Ref, members map[string]bool, edit Edit) Excerpt {
	lines := s.Lines(s.After, ref.Path)
	functions := functionsByLine(ref.Outline, len(lines))
	comments := commentLines(ref.Outline)
	inUse := func(name string) bool {
		qualified, used := members[name]
		return qualified || used && edit.Function != nil && edit.Function.Owner == ref.Name && slices.Contains(ref.Outline.Fields, ref.Name+"."+name)
	}
	wanted := map[int]bool{ref.Line: true}
	for line := ref.Line + 1; line <= min(ref.End, len(lines)) && len(wanted) < maxMemberLines; line++ {
		if in := functions[line]; comments[line] || in != nil && constructed(ref.Path, in) != ref.Name {
			continue
		}
		for u := range usesIn(lines[line-1]) {
			if inUse(u.name) && !edit.shows(ref.Path, line) {
				if wanted[line] = true; comments[line-1] && strings.TrimSpace(lines[line-2]) != "*/" {
					wanted[line-1] = true
				}
			}
		}
	}
	if len(wanted) == 1 {
		return Excerpt{}
	}
	return Excerpt{Path: ref.Path, Symbol: ref.Symbol(), Lines: pick(lines, ref.Line, ref.End, func(line int) bool { return wanted[line] })}
}

// commentLines marks the lines that hold nothing but comment.
func commentLines(o *outline.Outline) map[int]bool {
	lines := map[int]bool{}
	for i := 0; o != nil && i < len(o.Comments); i++ {
		for line := o.Comments[i].Start; line <= o.Comments[i].End; line++ {
			lines[line] = !o.Comments[i].Trailing
		}
	}
	return lines
}
