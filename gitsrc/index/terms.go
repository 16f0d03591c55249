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
	// mayDeclare is for a sketch's names, and for bare ones.
	mayDeclare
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
	for at := 0; at < len(text); {
		end := wordEnd(text, at)
		if end > at && (text[at] < '0' || text[at] > '9') {
			add(mentions, text[at:end])
		}
		at = end + 1 // into a rune at worst, whose other bytes start no word
	}
	if o != nil && o.Default != "" {
		add(declares, outline.Default)
	}
	for i := 0; o != nil && i < len(o.Decls); i++ {
		decl := &o.Decls[i]
		if o.Sketch || decl.BareName() != decl.Name {
			add(mayDeclare, decl.BareName())
		}
		if o.Sketch {
			continue
		}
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

// wordEnd returns where the letters, digits and underscores from at on end.
func wordEnd(text string, at int) int {
	for at < len(text) {
		if c := text[at]; (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' {
			at++
			continue
		} else if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			break
		}
		at += size
	}
	return at
}
