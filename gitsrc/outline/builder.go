package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"review/textdiff/secret"
)

// maxValue keeps embedded data out of the cache. A longer literal is no fact
// that anybody would restate.
const maxValue = 200

// maxOnALine tells minified code. Whatever reads an outline goes by lines, and
// would read such a line once for each declaration, mark or comment on it.
const maxOnALine = 100

// span is a range of bytes in the text.
type span struct{ start, end int }

// place is where in a file a construct stands.
type place struct {
	decl        *Decl // what its facts count towards
	depth       int   // how many blocks of that declaration enclose it
	guarded     bool  // a debugging switch decides whether it runs
	conditional bool  // it is built for some platforms or features only
}

// builder collects an outline. It holds all that parsers share, so that they
// only say where things are.
type builder struct {
	Outline

	language *language
	grammar  string
	testFile bool
	text     string
	starts   []int        // the offset of each line
	comments []span       // in source order
	headed   map[int]bool // lines, besides those of Decls, that a doc comment may head
}

func newBuilder(file, text string) *builder {
	starts := make([]int, 0, strings.Count(text, "\n")+1)
	offset := 0
	for line := range strings.SplitSeq(text, "\n") {
		starts = append(starts, offset)
		offset += len(line) + 1
	}
	return &builder{language: languageOf(file), grammar: grammarOf(file), testFile: IsTest(file), text: text, starts: starts, headed: map[int]bool{}}
}

// line returns the number of the line that holds offset.
func (b *builder) line(offset int) int {
	line, _ := slices.BinarySearch(b.starts, offset+1)
	return line
}

// lines returns the first and last line of s.
func (b *builder) lines(s span) (first, last int) {
	return b.line(s.start), b.line(max(s.start, s.end-1))
}

func (b *builder) source(s span) string { return b.text[s.start:s.end] }

func (b *builder) mark(kind MarkKind, at span, name string) {
	start, end := b.lines(at)
	b.Marks = append(b.Marks, Mark{Kind: kind, Start: start, End: end, Name: strings.Clone(name)})
}

func (b *builder) value(literal span) string {
	if literal.end-literal.start > maxValue {
		return ""
	}
	return strings.Clone(b.source(literal))
}

// crowded reports whether too many of a list in source order share a line.
func crowded[T any](list []T, line func(*T) int) bool {
	for i := maxOnALine; i < len(list); i++ {
		if line(&list[i]) == line(&list[i-maxOnALine]) {
			return true
		}
	}
	return false
}

// maskCredentials makes the outline fit to be cached.
func (b *builder) maskCredentials() {
	for i := range b.Comments {
		b.Comments[i].Text = secret.Redact(b.Comments[i].Text)
	}
	for i := range b.Decls {
		decl := &b.Decls[i]
		if decl.Kind == Test { // some are named by a string
			decl.Name, decl.Owner = secret.Redact(decl.Name), secret.Redact(decl.Owner)
		}
		if decl.Value != "" && secret.IsValue(decl.Name, decl.Value) {
			decl.Value = ""
		}
	}
}

func (b *builder) finish() *Outline {
	slices.SortStableFunc(b.Marks, func(x, y Mark) int { return cmp.Compare(x.Start, y.Start) })
	if crowded(b.Decls, func(d *Decl) int { return d.Line }) || crowded(b.Marks, func(m *Mark) int { return m.Start }) {
		b.Decls, b.Marks, b.Damaged = nil, nil, true
		b.Abandoned = fmt.Sprintf("minified: a line holds over %d declarations or statements", maxOnALine)
	}
	b.Comments = b.commentBlocks()
	above := make(map[int]*Comment, len(b.Comments))
	for i := range b.Comments {
		if comment := &b.Comments[i]; !comment.Trailing {
			above[comment.End+1] = comment
			comment.Doc = comment.Doc || b.headed[comment.End+1]
		}
	}
	for i := range b.Decls {
		decl := &b.Decls[i]
		decl.DocStart = decl.Start
		if comment := above[decl.Start]; comment != nil {
			comment.Doc, decl.DocStart = true, comment.Start
		}
		slices.Sort(decl.Calls)
		decl.Calls = slices.Clone(slices.Compact(decl.Calls))
		// Parts of the text would keep all of it in memory.
		decl.Name, decl.Owner = strings.Clone(decl.Name), strings.Clone(decl.Owner)
		for i, name := range decl.Calls {
			decl.Calls[i] = strings.Clone(name)
		}
	}
	b.maskCredentials()
	finished := b.Outline
	return &finished
}

// fingerprint hashes a body's tokens as they are, and with names and literals
// blanked. It is FNV-1a, inline because it runs for every token of a tree.
type fingerprint struct {
	tokens      int
	body, shape uint64
}

const fnvPrime = 1099511628211

// add takes the next token. Its class is the same for all names, and for all literals.
func (f *fingerprint) add(class uint64, text string) {
	f.tokens++
	f.shape = (f.shape ^ (class + 1)) * fnvPrime
	f.body = (f.body ^ (class + 1)) * fnvPrime
	for i := range len(text) {
		f.body = (f.body ^ uint64(text[i])) * fnvPrime
	}
}

func (f *fingerprint) store(decl *Decl) {
	decl.Tokens, decl.Body, decl.Shape = f.tokens, f.body, f.shape
}

// headOf hashes a function's parameters and results, however they are wrapped.
func headOf(text string) uint64 {
	var f fingerprint
	for word := range Identifiers(text) {
		if word != "async" && word != "function" { // in JavaScript, these may come before the name or after
			f.add(0, word)
		}
	}
	return f.body
}
