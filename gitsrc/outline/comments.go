package outline

import "strings"

// commentSyntax is enough of a language's syntax to find its comments.
type commentSyntax struct {
	line   []string
	block  [][2]string // opener and closer
	long   []string    // delimiters of strings that may span lines
	spaced bool        // a line comment must follow a space, as $# is none
}

var (
	cBlock = [][2]string{{"/*", "*/"}}

	slashes             = commentSyntax{line: []string{"//"}, block: cBlock, long: []string{`"""`}}
	slashesAndBackticks = commentSyntax{line: []string{"//"}, block: cBlock, long: []string{"`"}}
	hashes              = commentSyntax{line: []string{"#"}, spaced: true}
	rubyComments        = commentSyntax{line: []string{"#"}, block: [][2]string{{"=begin", "=end"}}}
	percents            = commentSyntax{line: []string{"%"}}
	semicolons          = commentSyntax{line: []string{";"}}
	pythonComments      = commentSyntax{line: []string{"#"}, long: []string{`"""`, "'''"}}
	phpComments         = commentSyntax{line: []string{"//", "#"}, block: cBlock}
	sqlComments         = commentSyntax{line: []string{"--"}, block: cBlock}
	luaComments         = commentSyntax{line: []string{"--"}, block: [][2]string{{"--[[", "]]"}}}
	haskellComments     = commentSyntax{line: []string{"--"}, block: [][2]string{{"{-", "-}"}}}
	ocamlComments       = commentSyntax{block: [][2]string{{"(*", "*)"}}}
	powershellComments  = commentSyntax{line: []string{"#"}, block: [][2]string{{"<#", "#>"}}, spaced: true}
	componentComments   = commentSyntax{line: []string{"//"}, block: [][2]string{{"/*", "*/"}, {"<!--", "-->"}}, long: []string{"`"}, spaced: true}
)

// Comments finds the comments of a source file from its comment syntax alone,
// for languages that have no parser. It returns nil for other files.
func Comments(file, text string) []Comment {
	if languageOf(file) == nil {
		return nil
	}
	b := newBuilder(file, text)
	b.scanComments()
	return b.commentBlocks()
}

func (b *builder) scanComments() {
	for at := 0; at < len(b.text); {
		length, isComment := b.language.syntax.next(b.text, at)
		if isComment {
			b.comments = append(b.comments, span{at, at + length})
		}
		at += length
	}
}

// next measures the comment, the string or the single byte at text[at].
func (s *commentSyntax) next(text string, at int) (length int, isComment bool) {
	rest := text[at:]
	for _, block := range s.block {
		if strings.HasPrefix(rest, block[0]) {
			return through(rest, len(block[0]), block[1]), true
		}
	}
	for _, opener := range s.line {
		if strings.HasPrefix(rest, opener) && (!s.spaced || at == 0 || text[at-1] <= ' ') {
			return through(rest, len(opener), "\n"), true
		}
	}
	for _, quote := range s.long {
		if strings.HasPrefix(rest, quote) {
			return through(rest, len(quote), quote), false
		}
	}
	switch rest[0] {
	case '\\':
		return 2, false
	case '"', '\'':
		return quotedLength(rest), false
	}
	return 1, false
}

// through returns where the first closer from a place on ends, or else the text does.
func through(text string, from int, closer string) int {
	if i := strings.Index(text[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(text)
}

// quotedLength is 1 for a quote that its line does not close, such as an apostrophe.
func quotedLength(rest string) int {
	for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case rest[0]:
			return i + 1
		}
	}
	return 1
}

// commentBlocks joins the comments that stand alone on adjacent lines.
func (b *builder) commentBlocks() []Comment {
	var blocks []Comment
	var text []byte
	flush := func() {
		if len(blocks) > 0 {
			blocks[len(blocks)-1].Text = string(text[:len(text)-1])
		}
		text = text[:0]
	}
	for _, at := range b.comments {
		raw := strings.TrimRight(b.source(at), "\n")
		if at.start == 0 && strings.HasPrefix(raw, "#!") {
			continue
		}
		start, end := b.lines(span{at.start, at.start + len(raw)})
		trailing := strings.TrimRight(b.text[b.starts[start-1]:at.start], " \t") != ""
		if len(blocks) >= maxOnALine && blocks[len(blocks)-maxOnALine].Start == start {
			text[len(text)-1] = ' ' // the rest of a minified line's comments make one block
		} else if last := len(blocks) - 1; last < 0 || trailing || blocks[last].Trailing || blocks[last].End+1 != start {
			flush()
			blocks = append(blocks, Comment{Start: start, Trailing: trailing})
		}
		block := &blocks[len(blocks)-1]
		block.End = end
		block.Doc = block.Doc || isDocMarked(raw)
		text = b.language.syntax.appendBare(text, raw)
	}
	flush()
	return blocks
}

func isDocMarked(raw string) bool {
	for _, marker := range []string{"/**", "/*!", "///", "//!", `"`, "'"} {
		if strings.HasPrefix(raw, marker) {
			return true
		}
	}
	return false
}

// appendBare appends the lines of a comment or docstring without their markers.
func (s *commentSyntax) appendBare(text []byte, raw string) []byte {
	bare, isBlock := s.unwrap(raw)
	for line := range strings.SplitSeq(bare, "\n") {
		if margin := strings.TrimLeft(line, " \t"); isBlock && (margin == "*" || strings.HasPrefix(margin, "* ")) {
			line = margin[1:]
		}
		text = append(text, strings.TrimRight(strings.TrimPrefix(line, " "), " \t")...)
		text = append(text, '\n')
	}
	return text
}

func (s *commentSyntax) unwrap(raw string) (bare string, isBlock bool) {
	for _, block := range s.block {
		if inner, ok := strings.CutPrefix(raw, block[0]); ok {
			return strings.TrimLeft(strings.TrimSuffix(inner, block[1]), "*!"), true
		}
	}
	for _, opener := range s.line {
		if strings.HasPrefix(raw, opener) {
			return strings.TrimPrefix(strings.TrimLeft(raw, opener), "!"), false
		}
	}
	return strings.Trim(raw, `"'`), false
}
