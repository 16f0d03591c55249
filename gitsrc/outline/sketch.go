package outline

import (
	"strings"

	"review/textdiff"
	"review/textdiff/secret"
)

// A language with no parser is sketched: a declaration is known by the shape of
// its first line, and reaches as far as its indentation does. That is enough to
// choose what a model reads, and too little for a check to rest on.

// sketcher reads a file line by line.
type sketcher struct {
	*builder

	// open holds the declarations around the line, the outermost first.
	open []openDecl
	// annotated is the first of the lines just above that hold only annotations, or 0.
	annotated int
}

type openDecl struct {
	at     int // its place in Decls, or -1 for an extension of a type
	name   string
	indent int
	// holdsMembers says that it is a type. Nothing is declared inside the others.
	holdsMembers bool
	// braced says that a brace has opened its body, so that only its closer or the
	// next declaration ends it, and no line of a long string or a label does.
	braced bool
}

func sketch(b *builder) {
	b.Sketch = true
	s, number := sketcher{builder: b}, 0
	for line := range strings.Lines(b.bareCode()) {
		number++
		if code := strings.TrimSpace(line); code != "" && code[0] != '#' && len(code) <= maxSketchedLine {
			s.read(number, textdiff.Indent(line), code)
		}
	}
}

// maxSketchedLine passes over data and minified code.
const maxSketchedLine = 1000

func (s *sketcher) read(number, indent int, code string) {
	if !s.closeBefore(number, indent, code) {
		s.declare(number, indent, code)
	}
	for i := range s.open {
		s.extend(s.open[i], number)
	}
	if last := len(s.open) - 1; last >= 0 {
		s.noteBody(&s.open[last], indent, code)
	}
}

// closeBefore ends the declarations that a line is no part of, or the last of.
// It reports whether the line belongs to one at its own indentation.
func (s *sketcher) closeBefore(number, indent int, code string) bool {
	for len(s.open) > 0 {
		inner := s.open[len(s.open)-1]
		switch level := indent == inner.indent; {
		case indent > inner.indent:
			return false
		case level && continuesDecl(code):
			return true
		case level && closesDecl(code):
			s.extend(inner, number)
			s.open = s.open[:len(s.open)-1]
			return true
		case inner.braced && !closesDecl(code) && !s.heading(code, "").opensBlock():
			return true
		}
		s.open = s.open[:len(s.open)-1]
	}
	return false
}

func continuesDecl(code string) bool {
	return strings.IndexByte("{)]:", code[0]) >= 0 || strings.HasPrefix(code, "=>") ||
		code[0] == '}' && (strings.HasSuffix(code, "{") || strings.HasSuffix(code, "=>") || strings.HasSuffix(code, ",")) ||
		listed("where extends rescue catch else after", LeadingWord(code))
}

func closesDecl(code string) bool { return code[0] == '}' || LeadingWord(code) == "end" }

func (s *sketcher) extend(open openDecl, number int) {
	if open.at >= 0 {
		s.Decls[open.at].End = number
	}
}

func (s *sketcher) noteBody(inner *openDecl, indent int, code string) {
	inner.braced = inner.braced || indent == inner.indent && strings.HasSuffix(code, "{")
	if inner.at < 0 || !s.Decls[inner.at].IsFunc() {
		return
	}
	switch language := s.language.name; {
	case strings.Contains(code, "{") || strings.Contains(code, "=>"):
	case writesTypeFirst(language), listed("swift scala kotlin rust", language) && !strings.Contains(code+" ", " = "):
		return // so far, it may be an interface's
	}
	s.Decls[inner.at].Body = 1
}

func (s *sketcher) declare(number, indent int, code string) {
	owner := ""
	if last := len(s.open) - 1; last >= 0 {
		if owner = s.open[last].name; !s.open[last].holdsMembers {
			return
		}
	}
	start := number
	if s.annotated > 0 {
		start = s.annotated
	}
	s.annotated = 0
	if s.noteImport(number, code) {
		return
	}
	if code = headings().annotations.ReplaceAllString(code, ""); code == "" {
		s.annotated = start
		return
	}
	h := s.heading(code, owner)
	open := openDecl{at: -1, name: h.name, indent: indent, holdsMembers: h.kind == Type || h.extends}
	switch {
	case h.name == "":
		return
	case h.kind == Var && owner != "":
		s.Fields, s.headed[start] = append(s.Fields, owner+"."+h.name), true
	case !h.extends:
		open.at = len(s.Decls)
		s.Decls = append(s.Decls, Decl{Name: h.name, Owner: h.owner, Kind: h.kind, Start: start, Line: number, End: number, Implicit: Mentions(code, "override")})
	}
	s.open = append(s.open, open)
}

// noteImport takes the name of the file's package, or of one that it uses.
func (s *sketcher) noteImport(number int, code string) bool {
	found := headings().dependency.FindStringSubmatch(code)
	if found == nil {
		return false
	}
	name := strings.TrimRight(found[2], "; {")
	if found[1] == "package" && strings.Contains(name, " ") { // in Swift, it is like public
		return false
	}
	if strings.ContainsAny(name, `"'`) { // its strings are blanked
		line, _, _ := strings.Cut(s.text[s.starts[number-1]:], "\n")
		name = secret.Redact(line)
	}
	if found[1] == "namespace" || found[1] == "package" {
		s.Package = strings.Clone(name)
	} else {
		s.Imports = append(s.Imports, strings.Clone(name))
	}
	return true
}
