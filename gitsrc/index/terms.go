package index

import (
	"encoding/binary"
	"slices"
	"sort"
	"strconv"
	"unicode"
	"unicode/utf8"

	"review/gitsrc/outline"
)

// term is the hash of one thing that can be looked up.
type term uint32

// relation is how a file holds a term.
type relation byte

const (
	mentions relation = iota
	declares
	namesWith
	hasValue
	hasShape
)

const termBytes = 4

// termOf is FNV-1a, written out because hash/fnv would allocate for each of the
// millions of words in a tree.
func termOf(r relation, text string) term {
	const offset, prime = 2166136261, 16777619
	hash := (offset ^ term(r)) * prime
	for i := range len(text) {
		hash = (hash ^ term(text[i])) * prime
	}
	return hash
}

// termSet is a file's terms, sorted, in the form that is stored.
type termSet []byte

func (s termSet) len() int { return len(s) / termBytes }

func (s termSet) at(i int) term { return term(binary.LittleEndian.Uint32(s[i*termBytes:])) }

func (s termSet) has(t term) bool {
	i := sort.Search(s.len(), func(i int) bool { return s.at(i) >= t })
	return i < s.len() && s.at(i) == t
}

// termsOf returns the words of a text, and the terms of its outline if any.
func termsOf(text string, o *outline.Outline) termSet {
	var terms []term
	var recent [4096]term // most words are repeats, and this spares sorting them
	add := func(r relation, text string) {
		t := termOf(r, text)
		if slot := &recent[int(t)%len(recent)]; *slot != t || t == 0 {
			*slot, terms = t, append(terms, t)
		}
	}
	start := 0
	for i, r := range text {
		if !isWordRune(r) {
			if start < i && !unicode.IsDigit(rune(text[start])) {
				add(mentions, text[start:i])
			}
			start = i + utf8.RuneLen(r)
		}
	}
	if start < len(text) {
		add(mentions, text[start:])
	}
	for i := 0; o != nil && i < len(o.Decls); i++ {
		decl := &o.Decls[i]
		add(declares, decl.Name)
		for _, word := range outline.Words(decl.Name) {
			add(namesWith, word)
		}
		if decl.Value != "" {
			add(hasValue, decl.Value)
		}
		if decl.Shape != 0 {
			add(hasShape, strconv.FormatUint(decl.Shape, 16))
		}
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)
	set := make(termSet, 0, len(terms)*termBytes)
	for _, t := range terms {
		set = binary.LittleEndian.AppendUint32(set, uint32(t))
	}
	return set
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}
