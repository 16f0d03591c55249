package evidence

import (
	"slices"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

const (
	// maxNamedLines goes past a callee's, as the doubt is often in the part that was cut.
	maxNamedLines = 60
	maxNamed      = 4
)

// Named returns the declarations that a remark on an item speaks of, in its
// order. Only a word that is written as code counts.
func (s *Source) Named(item Excerpt, remark string) (excerpts []Excerpt) {
	p := place{path: item.Path, outline: s.After.Outline(item.Path), words: map[string]bool{}}
	for word := range outline.Identifiers(remark) {
		p.words[word] = true
	}
	var refs []index.Ref
	for u := range usesInText(remark) {
		for _, ref := range s.meantInProse(p, u) {
			same := func(known index.Ref) bool { return known.Path == ref.Path && known.Line == ref.Line }
			own := ref.Path == item.Path && ref.Symbol() == item.Symbol
			if len(refs) < maxNamed && !own && (ref.Kind != outline.Type || ref.End-ref.Start <= wholeTypeLines) && !slices.ContainsFunc(refs, same) {
				refs, excerpts = append(refs, ref), append(excerpts, s.WithExits(ref, maxNamedLines))
			}
		}
	}
	return excerpts
}

// meantInProse is resolve for a sentence, which leaves out receivers and arguments.
func (s *Source) meantInProse(p place, u use) []index.Ref {
	telling := len(outline.Words(u.name)) > 1
	if !telling && !u.called && u.qualifier == "" || slices.Contains(libraryMethods, u.name) {
		return nil
	}
	u.called = true
	refs, _ := s.resolve(p, u)
	if telling && u.qualifier == "" && !slices.ContainsFunc(refs, func(ref index.Ref) bool { return !isAbstract(ref) }) {
		refs = slices.DeleteFunc(slices.Clone(s.candidates(p, u.name)), isAbstract)
	}
	if len(refs) > maxAmbiguous {
		return nil
	}
	return refs
}
