package secret

import (
	"strings"

	"review/textdiff"
)

// charset is a set of bytes, as a union of the classes below.
type charset uint16

const (
	lower charset = 1 << iota
	upper
	digit
	underscore
	dash
	dot
	plusOrSlash
	equals
	blank

	alphanumeric = lower | upper | digit
	urlSafe      = alphanumeric | underscore | dash
	base64Chars  = alphanumeric | plusOrSlash
	tokenChars   = urlSafe | dot | plusOrSlash | equals
)

var classOf = func() (classes [256]charset) {
	for c := range byte(26) {
		classes['a'+c], classes['A'+c], classes['0'+c%10] = lower, upper, digit
	}
	classes['_'], classes['-'], classes['.'], classes['='] = underscore, dash, dot, equals
	classes['+'], classes['/'] = plusOrSlash, plusOrSlash
	classes[' '], classes['\t'] = blank, blank
	return classes
}()

func (set charset) has(c byte) bool { return classOf[c]&set != 0 }

// skip returns the first position from i on whose byte is not in the set.
func (set charset) skip(text string, i int) int {
	for i < len(text) && set.has(text[i]) {
		i++
	}
	return i
}

// skipBack returns where the run of the set's bytes that ends at i starts.
func (set charset) skipBack(text string, i int) int {
	for i > 0 && set.has(text[i-1]) {
		i--
	}
	return i
}

func (set charset) covers(text string) bool { return set.skip(text, 0) == len(text) }

func classesIn(text string) (set charset) {
	for i := range len(text) {
		set |= classOf[text[i]]
	}
	return set
}

// afterEscape steps over the letter of a \n, \r or \t at i, which is no part
// of the word that follows it.
func afterEscape(text string, i int) int {
	if i > 0 && i < len(text) && text[i-1] == '\\' && strings.IndexByte("nrt", text[i]) >= 0 {
		return i + 1
	}
	return i
}

// looksRandom tells generated text from words by how often it switches between
// lower case, upper case and digits. Random base64 switches at 64% of its
// bytes, hex at 47%, and names in camel case at about 15%, as a capital that
// opens a word is not counted.
func looksRandom(value string) bool {
	switches, pairs := 0, 0
	for i := 1; i < len(value); i++ {
		a, b := classOf[value[i-1]]&alphanumeric, classOf[value[i]]&alphanumeric
		if a == 0 || b == 0 {
			continue
		}
		pairs++
		opensWord := a == upper && b == lower &&
			(i+2 < len(value) && lower.covers(value[i:i+3]) || strings.Contains("To Of In By Is On Or At As Id", value[i-1:i+1]))
		if a != b && !opensWord {
			switches++
		}
	}
	return pairs > 0 && switches*4 >= pairs
}

// madeUp reports whether a person typed the value to stand for a credential.
func madeUp(value string) bool { return isPlaceholder(value) || IsTyped(value) }

func isPlaceholder(value string) bool {
	return textdiff.HoldsAny(value, "example", "sample", "dummy", "fake", "placeholder", "changeme", "redacted", "your", "mock",
		"xxxx", "****", "...", "000000", "deadbeef", "foobar", "header.", ".signature")
}

// IsTyped reports whether a value holds a run, such as 123456, that shows that
// a person typed it.
func IsTyped(value string) bool { return textdiff.HoldsAny(value, "123456", "abcdef") }
