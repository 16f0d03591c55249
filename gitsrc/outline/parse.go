package outline

// parseFunc fills a builder from its text.
type parseFunc func(*builder)

func parserOf(file string) parseFunc {
	if Language(file) == "go" {
		return parseGo
	}
	return nil
}

// CanParse reports whether this build has a parser for file.
func CanParse(file string) bool { return parserOf(file) != nil }

// Variant is all that Parse takes from a file's path, so that two files with
// the same text and Variant have the same outline. It is empty if there is no
// parser for the file.
func Variant(file string) string {
	switch {
	case !CanParse(file):
		return ""
	case IsTest(file):
		return Language(file) + "/test"
	}
	return Language(file)
}

// Parse outlines the decoded text of file, or returns nil if there is no parser
// for it. After a syntax error it returns what could be read. It is safe for
// concurrent use.
func Parse(file, text string) *Outline {
	parse := parserOf(file)
	if parse == nil {
		return nil
	}
	b := newBuilder(file, text)
	parse(b)
	return b.finish()
}
