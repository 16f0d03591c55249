package evidence

import (
	"slices"
	"strings"
	"unicode"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

const (
	// maxNamedLines goes past a callee's, as the doubt is often in the part that was cut.
	maxNamedLines = 60
	maxLateLines  = 16
	maxNamed      = 4
)

// Named returns the declarations that a remark on an item speaks of, in its
// order. Only a word that is written as code counts.
func (s *Source) Named(item Excerpt, remark string) (excerpts []Excerpt) {
	remark = spaced(remark)
	p := place{path: item.Path, outline: s.After.Outline(item.Path), words: map[string]bool{}}
	for word := range outline.Identifiers(remark) {
		p.words[word] = true
	}
	var refs []index.Ref
	for u := range usesInText(remark) {
		for _, ref := range s.meantInProse(p, u, strings.Contains(remark, "`"+u.name+"`")) {
			own := ref.Path == item.Path && ref.Symbol() == item.Symbol
			if len(refs) < maxNamed && !own && (ref.Kind != outline.Type || ref.End-ref.Start <= wholeTypeLines) && !slices.ContainsFunc(refs, ref.Is) {
				refs, excerpts = append(refs, ref), append(excerpts, s.shortened(ref, maxNamedLines, s.addedPast(ref, ref.Line+maxNamedLines-maxLateLines)))
			}
		}
	}
	return excerpts
}

// spaced blanks the scripts that put no space around a name. In backticks they are the name.
func spaced(remark string) string {
	parts := strings.Split(remark, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.Map(func(r rune) rune {
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) {
				return ' '
			}
			return r
		}, parts[i])
	}
	return strings.Join(parts, "`")
}

// addedPast returns the first lines that the change adds to a long declaration
// from some line on. A fix that settles a finding may be there.
func (s *Source) addedPast(ref index.Ref, first int) (numbers []int) {
	file := s.File(ref.Path)
	for line := first; file != nil && ref.End >= ref.Line+maxNamedLines && line <= ref.End && len(numbers) < maxLateLines; line++ {
		if textdiff.Added(file.Hunks, line) {
			numbers = append(numbers, line)
		}
	}
	return numbers
}

// meantInProse is resolve for a sentence, which leaves out receivers and arguments.
func (s *Source) meantInProse(p place, u use, quoted bool) []index.Ref {
	telling := quoted || u.name[0] == '_' || len(outline.Words(u.name)) > 1
	if !telling && !u.called && u.qualifier == "" || isLibraryMethod(u.name) {
		return nil
	}
	u.called = true
	refs, _ := s.resolve(p, u)
	if telling && u.qualifier == "" && !slices.ContainsFunc(refs, hasBody) {
		refs = slices.DeleteFunc(slices.Clone(s.candidates(p, u.name)), isAbstract)
	}
	if len(refs) > maxAmbiguous && len(refs) <= maxOverloads {
		refs = s.mostSpokenOf(refs, p.words)
	}
	if len(refs) > maxAmbiguous {
		return nil
	}
	return refs
}

// mostSpokenOf returns the overloads whose parameters have the most of a remark's longer names.
func (s *Source) mostSpokenOf(overloads []index.Ref, words map[string]bool) (best []index.Ref) {
	most := 0
	for _, ref := range overloads {
		shared := 0
		for word := range wordsIn([]string{upTo(s.signature(ref), "{", ";", "=>", "\n")}) {
			if words[word] && len(outline.Words(word)) > 1 {
				shared++
			}
		}
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, ref)
		}
	}
	return best
}
