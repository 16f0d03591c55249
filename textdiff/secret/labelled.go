package secret

import "strings"

// maxLabelGap is the room between a telling name and its value: enough for the
// rest of a line, an indentation and a word such as "default".
const maxLabelGap = 80

// labelledValues notes random values that follow a telling name in any syntax,
// as in ENV NAME value, a property list or a table. Hashes and ids stand near
// such names too, so these are only masked.
func (s *scanner) labelledValues() {
	const shortest, chars = 12, urlSafe | plusOrSlash
	for i := 0; i < len(s.text); i++ {
		start := i
		if i = chars.skip(s.text, i); i-start < shortest || !s.standsAlone(start, equals.skip(s.text, i)) {
			continue
		}
		if value := s.text[start:i]; classesIn(value)&digit != 0 && !strings.HasPrefix(value, "sha512-") {
			if r := s.labelBefore(start); r != noRole && r.convinces(value) {
				s.add(suspect{kind: r.kind(), start: start, end: equals.skip(s.text, i), guessed: true})
			}
		}
	}
}

// standsAlone reports whether a run is a whole string, element or cell, or ends
// its line, as a name in code seldom does.
func (s *scanner) standsAlone(start, end int) bool {
	rest := s.text[end:]
	return start > 0 && strings.IndexByte(" \t\"'`>", s.text[start-1]) >= 0 &&
		(rest == "" || strings.IndexByte("\r\n\"'`", rest[0]) >= 0 || strings.HasPrefix(rest, "</") || strings.HasPrefix(rest, " |"))
}

// labelBefore returns the role of the nearest telling name that ends shortly before i.
func (s *scanner) labelBefore(i int) role {
	for end := i; end > max(0, i-maxLabelGap); end-- {
		start := urlSafe.skipBack(s.text, end)
		if r := roleOf(s.text[start:end]); r == password || r == token {
			return r
		}
		end = start
	}
	return noRole
}

// pairedRole returns the role of the name in a pair such as name: X, value: Y,
// given where the word "value" starts.
func (s *scanner) pairedRole(start int) role {
	before := strings.TrimRight(s.text[max(0, start-2*maxLabelGap):start], "\"', \t\r\n")
	name := before[urlSafe.skipBack(before, len(before)):]
	if lower.covers(name) { // as likely the type of a form's field
		return noRole
	}
	return roleOf(name)
}
