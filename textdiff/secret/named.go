package secret

import (
	"strings"

	"review/textdiff"
)

// namedValues finds credentials that have no format of their own, by what
// stands before them: a telling name, a URL's user, an authorization scheme.
func (s *scanner) namedValues() {
	for i := 0; i < len(s.text); i++ {
		switch rest := s.text[i:]; rest[0] {
		case ':', '=':
			if strings.HasPrefix(rest, "://") {
				s.urlPassword(i + len("://"))
			} else {
				i = s.assignment(i) - 1
			}
		case '"', '\'':
			s.argument(i)
		case '>':
			s.element(i)
		case 'B', 'b':
			for _, scheme := range [...]string{"Bearer ", "bearer ", "Basic "} {
				if strings.HasPrefix(rest, scheme) {
					s.authorization(i + len(scheme))
				}
			}
		}
	}
}

// urlPassword reads "user:password@host" at i.
func (s *scanner) urlPassword(i int) {
	authority := s.text[i:min(len(s.text), i+maxToken)]
	if end := strings.IndexAny(authority, "/ \t\r\n\"'`\\"); end >= 0 {
		authority = authority[:end]
	}
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at < colon || isTemplate(authority[colon+1:at]) {
		return
	}
	password, host := authority[colon+1:at], authority[at+1:]
	local := strings.HasPrefix(host, "localhost") || strings.HasPrefix(host, "127.") || strings.Contains(host, "example.")
	s.add(suspect{"password in a URL", i + colon + 1, i + at, !local && isStrongPassword(password), true})
}

// authorization reads the value that follows a scheme such as Bearer.
func (s *scanner) authorization(i int) {
	end := tokenChars.skip(s.text, i)
	if value := s.text[i:end]; len(value) >= 8 && (looksRandom(value) || len(value) >= 16 && classesIn(value)&digit != 0) {
		s.add(suspect{"authorization header", i, end, header.convinces(value), true})
	}
}

// element reads <password>value</password>, where i is the first ">".
func (s *scanner) element(i int) {
	start := urlSafe.skipBack(s.text, i)
	if start == 0 || s.text[start-1] != '<' {
		return
	}
	if role := roleOf(s.text[start:i]); role != noRole {
		if end := s.valueEnd(i+1, "<"); strings.HasPrefix(s.text[end:], "</") {
			s.literal(role, i+1, end)
		}
	}
}

// argument reads the strings from i on, after a name with no operator, as in
// Setenv("API_KEY", "…"), setPassword("…") and #define TOKEN "…". Lists and
// prose look the same, so only a convincing value counts.
func (s *scanner) argument(i int) {
	if i < 2 || s.text[i-1] != ' ' && s.text[i-1] != '(' && s.text[i-1] != ',' {
		return
	}
	end := i - 1
	if s.text[end-1] == ',' {
		end--
	}
	name, role := s.nameBefore(end)
	if strings.HasPrefix(name, "get") || strings.HasPrefix(name, "Get") {
		return // its argument says which one to fetch
	}
	for quote := s.text[i : i+1]; role != noRole && role != header; {
		end := s.valueEnd(i+1, quote)
		if !role.convinces(s.text[i+1 : end]) {
			return
		}
		s.literal(role, i+1, end)
		if i = end + len(`", `); !strings.HasPrefix(s.text[end:], quote+", "+quote) {
			return
		}
	}
}

// assignment reads the name and the value around the operator at i, and
// returns where to go on from.
func (s *scanner) assignment(i int) int {
	text, after := s.text, i+1
	for after < len(text) && strings.IndexByte("=>:", text[after]) >= 0 {
		after++
	}
	operator := text[i:after]
	if operator == "::" {
		return after
	}
	name, role := s.nameBefore(i)
	if role == noRole {
		return after
	}
	start := blank.skip(text, after)
	wrapped := start
	if operator == "=" && blank.has(text[i-1]) { // as a formatter wraps a long line
		wrapped = blank.skip(text, s.nextLine(start))
	}
	if open, closer, ok := quoteAt(text, wrapped); ok {
		// In a template, @name="…" and :name="…" hold code.
		isBound := operator == "=" && endsInAny(text[:i], "@"+name, ":"+name)
		end := s.valueEnd(open, closer)
		if isCode := (isBound || isAboutPasswords(name) || s.endsBranch(i)) && isWords(text[open:end]) && !looksRandom(text[open:end]); !isCode && end < len(text) && text[end] == closer[0] {
			s.literal(role, open, end)
		}
		return after
	}
	if operator == "=" || operator == ":" && (role != password || !s.isExpanded(i)) {
		tight := operator == "=" && start == after && !blank.has(text[i-1])
		if name == "token" && i > len(name) && strings.IndexByte("?&;", text[i-len(name)-1]) >= 0 {
			role = openToken
		}
		// Reading a long value again at each operator in it would take quadratic time.
		const longValue = 200
		if end := s.bare(role, start, tight && classesIn(name)&lower == 0); end-start > longValue {
			return end
		}
	}
	return after
}

// nameBefore returns the name that the operator at i assigns to. It looks past
// quotes, and past a type as in `token: &str =` and `var token string =`.
func (s *scanner) nameBefore(i int) (string, role) {
	end := blank.skipBack(s.text, i)
	for limit := max(0, end-len(`\"]`)); end > limit && strings.IndexByte("\"'`[]\\", s.text[end-1]) >= 0; {
		end--
	}
	start := urlSafe.skipBack(s.text, end)
	name := s.text[start:end]
	if name == "string" || name == "str" || name == "String" {
		end = len(strings.TrimRight(strings.TrimSuffix(s.text[:start], "'static "), " :&"))
		name = s.text[urlSafe.skipBack(s.text, end):end]
	}
	role := roleOf(name)
	if strings.EqualFold(name, "value") {
		role = s.pairedRole(start)
	}
	if role == token && textdiff.HoldsAny(name, "placeholder", "example", "dummy", "mock", "publishable", "next_public") {
		role = openToken
	}
	return name, role
}

// quoteAt reports whether a string opens at i, where its text starts, and the
// bytes that can end it. Inside another string, the quotes are escaped.
func quoteAt(text string, i int) (open int, closer string, ok bool) {
	if i+1 >= len(text) {
		return 0, "", false
	}
	if text[i] == '\\' && text[i+1] == '"' {
		return i + 2, `\`, true
	}
	for _, quote := range [...]string{"[[]", "q{}", "q()", "qq{}", "~s()"} { // Lua, Perl, Elixir
		if last := len(quote) - 1; strings.HasPrefix(text[i:], quote[:last]) && alphanumeric.has(text[min(i+last, len(text)-1)]) {
			return i + last, quote[last:], true
		}
	}
	if strings.IndexByte("br@$#", text[i]) >= 0 {
		i++
	}
	return i + 1, text[i : i+1], strings.IndexByte("\"'`", text[i]) >= 0
}

// valueEnd returns the position of the first of the stop bytes, or of the end
// of the line.
func (s *scanner) valueEnd(start int, stops string) int {
	end, limit := start, min(len(s.text), start+maxToken)
	for ; end < limit && s.text[end] != '\n' && s.text[end] != '\r' && strings.IndexByte(stops, s.text[end]) < 0; end++ {
		if s.text[end] == '\\' && end+1 < limit && s.text[end+1] == stops[0] {
			end++
		}
	}
	return end
}

// literal judges a value that is text for certain, and not code.
func (s *scanner) literal(r role, start, end int) {
	value := s.text[start:end]
	if r == header {
		if scheme, rest, ok := strings.Cut(value, " "); ok {
			value, start = rest, start+len(scheme)+1
		}
	}
	if !isTemplate(value) && r.suspects(value) {
		s.add(suspect{r.kind(), start, end, r.convinces(value), true})
	}
}

// bare judges a value with no quotes. It is text after NAME= as shells write
// it; elsewhere it may be a variable or a type, and must look like neither.
// It returns where the value ends.
func (s *scanner) bare(r role, start int, environment bool) int {
	stops := " \t\"'`\\,;()[]{}<>&"
	if environment {
		stops = strings.TrimSuffix(stops, "&") // which in a URL ends the value
	}
	end := s.valueEnd(start, stops)
	if r == header && end < len(s.text) && s.text[end] == ' ' {
		start, end = end+1, s.valueEnd(end+1, stops)
	}
	value := s.text[start:end]
	isCall := end < len(s.text) && strings.IndexByte("([{<", s.text[end]) >= 0
	if !isCall && (environment || !isExpression(value)) {
		s.literal(r, start, end)
	}
	return end
}
