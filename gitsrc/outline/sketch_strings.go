package outline

import (
	"regexp"
	"strings"
	"sync"
)

// bareCode notes the comments, and returns the text with them blanked, and each
// string down to its opening quote.
func (b *builder) bareCode() string {
	code, heredocEnds := []byte(b.text), sync.OnceValue(b.lastLines)
	for at := 0; at < len(b.text); {
		length, isComment := b.language.syntax.next(b.text, at)
		if !isComment && length == 1 {
			length = max(1, b.longString(at, heredocEnds))
		}
		if isComment {
			b.comments = append(b.comments, span{at, at + length})
			blank(code[at : at+length])
		} else if b.text[at] != '\\' {
			blank(code[at+1 : at+length])
		}
		at += length
	}
	return string(code)
}

var heredocPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<<[-~<]? ?['"\\]?(\w+)`) })

// longString measures a string of a kind that the comment syntax does not know, whose
// lines could pass for code. It is 0 if none opens here.
func (b *builder) longString(at int, heredocEnds func() map[string]int) int {
	rest, language := b.text[at:], b.language.name
	switch {
	case language == "lua" && strings.HasPrefix(rest, "[["):
		return through(rest, 2, "]]")
	case language == "csharp" && (strings.HasPrefix(rest, `@"`) || strings.HasPrefix(rest, `@$"`)):
		end := through(rest, through(rest, 0, `"`), `"`)
		for strings.HasPrefix(rest[end:], `"`) { // a doubled quote
			end = through(rest, end+1, `"`)
		}
		return end
	case language == "shell" && (rest[0] == '"' || rest[0] == '\'') && at > 0 && strings.IndexByte(" =", b.text[at-1]) >= 0:
		return through(rest, 1, rest[:1])
	case strings.HasPrefix(rest, "<<") && listed("shell perl ruby php", language):
		if found := heredocPattern().FindStringSubmatch(rest); found != nil && heredocEnds()[found[1]] > at {
			length := 0
			for line := range strings.Lines(rest) {
				if length += len(line); strings.TrimSpace(line) == found[1] {
					break
				}
			}
			return length
		}
	}
	return 0
}

// lastLines gives the last place of each line's text, so that a shift is not taken for a heredoc.
func (b *builder) lastLines() map[string]int {
	places, at := map[string]int{}, 0
	for line := range strings.Lines(b.text) {
		places[strings.TrimSpace(line)], at = at, at+len(line)
	}
	return places
}
