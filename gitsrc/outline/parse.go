package outline

import (
	"path"
	"strings"

	"review/gitsrc/outline/syntax"
)

// TreeSitter says whether this build parses languages other than Go, which takes cgo.
const TreeSitter = syntax.Available

// parseFunc fills a builder from its text.
type parseFunc func(*builder)

func parserOf(file string) parseFunc {
	switch found := languageOf(file); {
	case found == nil:
		return nil
	case found.name == "go":
		return parseGo
	case found.dialect != nil && TreeSitter:
		return parseTree
	}
	return nil
}

// WhyUnparsed says why CanParse is false for a source file.
func WhyUnparsed(file string) string {
	switch found := languageOf(file); {
	case found == nil:
		return "a script with no extension gets no parser"
	case found.dialect != nil:
		return "this build has no cgo, which the parser for " + found.name + " needs"
	}
	return "no parser for " + Language(file)
}

// CanParse reports whether this build has a parser for file.
func CanParse(file string) bool { return parserOf(file) != nil }

// Variant is all that Parse takes from a file's path, so that two files with
// the same text and Variant have the same outline. It is empty if the file is
// not source code.
func Variant(file string) string {
	switch {
	case Language(file) == "":
		return ""
	case IsTest(file):
		return grammarOf(file) + "/test"
	}
	return grammarOf(file)
}

func grammarOf(file string) string {
	if strings.EqualFold(path.Ext(file), ".h") {
		return "cpp" // the header may be C++, whose grammar reads C too
	}
	return Language(file)
}

// Parse outlines the decoded text of a source file, or sketches it if there is no
// parser or no extension. It returns nil for other files. After a syntax error it returns what
// could be read. It is safe for concurrent use.
func Parse(file, text string) *Outline {
	parse := parserOf(file)
	switch extension := scriptExtension(file, text); {
	case parse != nil:
	case extension != "":
		file, parse = file+extension, sketch
	case Language(file) == "":
		return nil
	case IsComponent(file) && TreeSitter:
		parse = sketchComponent
	default:
		parse = sketch
	}
	b := newBuilder(file, text)
	parse(b)
	return b.finish()
}
