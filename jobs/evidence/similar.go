package evidence

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// Everything here reads the base side, which holds still while the author works.

const (
	maxSimilar = 12
	// Only the likeliest few are worth their bodies; the rest get a heading.
	similarWithBodies = 3
	similarBodyLines  = 12
	maxSimilarFiles   = 24
	maxLiterals       = 6
	// A literal that more files hold is nobody's own.
	maxLiteralFiles = 6
	maxNeighbours   = 20
)

var literalPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"\\]{3,60}"|'[^'\\]{3,60}'|\b\d[\d_.]{2,}\b`)
})

// Similar returns existing declarations that a new one may repeat: those with
// one of its literal values, then by whole words shared, kind and file.
func (s *Source) Similar(file *index.File, decl *outline.Decl, shown Excerpt) []Excerpt {
	p := place{path: file.Path, outline: file.Outline}
	literals := literalsOf(decl, shown)
	var refs []index.Ref
	for _, literal := range literals {
		valued := slices.DeleteFunc(s.Before.Valued(literal), func(ref index.Ref) bool { return outline.IsTest(ref.Path) })
		slices.SortStableFunc(valued, func(a, b index.Ref) int { return sharedWords(b.Name, decl.Name) - sharedWords(a.Name, decl.Name) })
		refs = append(refs, valued[:min(len(valued), similarWithBodies)]...)
	}
	refs = append(refs, s.holders(p, literals)...)
	refs = append(refs, s.namedAlike(p, decl)...)
	var excerpts []Excerpt
	seen := map[*outline.Decl]bool{}
	for _, ref := range refs {
		if seen[ref.Decl] || s.removes(ref) || len(excerpts) == maxSimilar {
			continue
		}
		seen[ref.Decl] = true
		excerpt := Excerpt{Path: ref.Path, Lines: pick(s.Lines(s.Before, ref.Path), ref.Line, ref.Line, nil)}
		if len(excerpts) < similarWithBodies {
			excerpt.Lines = s.Declaration(s.Before, ref, similarBodyLines).Lines
		}
		excerpts = append(excerpts, excerpt)
	}
	return excerpts
}

func literalsOf(decl *outline.Decl, shown Excerpt) []string {
	var literals []string
	if !slices.Contains([]string{"", `""`, "0", "1", "true", "false", "nil"}, decl.Value) {
		literals = append(literals, decl.Value)
	}
	for _, line := range shown.Lines {
		for _, literal := range literalPattern().FindAllString(withoutComment(line.Text), -1) {
			if len(literals) < maxLiterals && !slices.Contains(literals, literal) {
				literals = append(literals, literal)
			}
		}
	}
	return literals
}

// holders returns the declarations that write one of the strings, if few do.
func (s *Source) holders(p place, literals []string) []index.Ref {
	var refs []index.Ref
	for _, literal := range literals {
		words := slices.Collect(outline.Identifiers(literal))
		if len(words) == 0 || strings.Contains(literal, " ") {
			continue
		}
		longest := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
		files := nearest(s.Before.Mentioning(longest), maxLiteralFiles+1, p.nearness)
		if len(files) > maxLiteralFiles {
			continue
		}
		for _, file := range files {
			at := slices.IndexFunc(s.Lines(s.Before, file), func(line string) bool { return strings.Contains(line, literal) })
			if o := s.Before.Outline(file); o.At(at+1) != nil {
				refs = append(refs, index.Ref{Path: file, Outline: o, Decl: o.At(at + 1)})
			}
		}
	}
	return refs[:min(len(refs), similarWithBodies)]
}

func (s *Source) namedAlike(p place, decl *outline.Decl) []index.Ref {
	hits := map[string]int{}
	for _, word := range outline.Words(decl.Name) {
		var files []string
		for _, ending := range append([]string{""}, endings...) {
			files = append(files, s.Before.Naming(stem(word)+ending)...)
		}
		slices.Sort(files)
		for _, file := range slices.Compact(files) {
			hits[file]++
		}
	}
	files := nearest(slices.Sorted(maps.Keys(hits)), maxSimilarFiles, func(file string) int {
		near := p.nearness(file)
		return min(near, 1) * (hits[file]*(sameFile+1) + near)
	})
	shared := map[*outline.Decl]int{}
	refs := s.Before.Decls(files, func(other *outline.Decl) bool {
		shared[other] = sharedWords(other.Name, decl.Name)
		return shared[other] > 0 && other.Kind != outline.Test
	})
	sameKind := func(ref index.Ref) int {
		if ref.Kind == decl.Kind || ref.IsFunc() && decl.IsFunc() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(refs, func(a, b index.Ref) int {
		return cmp.Or(shared[b.Decl]-shared[a.Decl], sameKind(b)-sameKind(a), p.nearness(b.Path)-p.nearness(a.Path), len(a.Name)-len(b.Name))
	})
	return refs
}

// endings make forms of one word, such as parse, parser and parsed.
var endings = []string{"ify", "ing", "er", "ed", "es", "s", "e"}

func stem(word string) string {
	const shortest = 4 // "user" is no form of "use"
	for _, ending := range endings {
		if cut, found := strings.CutSuffix(word, ending); found && len(cut) >= shortest {
			return cut
		}
	}
	return word
}

func sharedWords(a, b string) (shared int) {
	others := outline.Words(b)
	for _, word := range outline.Words(a) {
		if at := slices.IndexFunc(others, func(other string) bool { return stem(other) == stem(word) }); at >= 0 {
			shared, others = shared+1, slices.Delete(others, at, at+1)
		}
	}
	return shared
}

// removes reports whether the change does away with an old declaration.
func (s *Source) removes(old index.Ref) bool {
	file := s.File(old.Path)
	return file != nil && slices.ContainsFunc(file.Removed, func(gone *outline.Decl) bool { return gone.Symbol() == old.Symbol() })
}

// Neighbours lists the names that a new declaration joins: those of its kind in
// its file or, if that has too few to set a pattern, in its folder.
func (s *Source) Neighbours(file *index.File, decl *outline.Decl) Excerpt {
	const pattern, maxFiles = 3, 8
	alike := func(other *outline.Decl) bool { return other.Kind == decl.Kind }
	refs := s.Before.Decls([]string{file.Old.Path}, alike)
	if len(refs) < pattern {
		entries, _ := s.Old.List(path.Dir(file.Path)) // a folder that cannot be read has no names to offer
		var files []string
		for _, entry := range entries {
			files = append(files, entry.Path)
		}
		refs = s.Before.Decls(nearest(files, maxFiles, place{path: file.Path}.nearness), alike)
	}
	var sameOwner, others []string
	for _, ref := range refs {
		if ref.Owner == decl.Owner {
			sameOwner = append(sameOwner, ref.Name)
		} else {
			others = append(others, ref.Name)
		}
	}
	names := slices.Concat(sameOwner, others)
	if len(names) == 0 {
		return Excerpt{}
	}
	neighbours := List("neighbours", []string{strings.Join(names[:min(len(names), maxNeighbours)], " ")})
	neighbours.Path = file.Path
	return neighbours
}
