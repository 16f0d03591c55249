package secret

import (
	"slices"
	"strings"

	"review/textdiff"
)

// weakPasswords notes what a password's name is given by other means than an
// assignment. The value may be any word, so the syntax must leave no doubt that
// it is one, and it is only masked.
func (s *scanner) weakPasswords() {
	for i := 0; i < len(s.text); i++ {
		if !opensPasswordWord(s.text[i:]) {
			continue
		}
		start, end := urlSafe.skipBack(s.text, i), urlSafe.skip(s.text, i)
		i = end
		if name := s.text[start:end]; strings.EqualFold(name, "identified") { // SQL
			if strings.EqualFold(s.ahead(end, len(" by ")), " by ") {
				s.weakString(end + len(" by "))
			}
		} else if roleOf(name) == password {
			if s.passwordInCode(start, end); s.settings && !s.isExpanded(start) {
				s.passwordInSettings(start, end)
			}
		}
	}
}

func opensPasswordWord(text string) bool {
	if first := text[0] | 0x20; first != 'p' && first != 's' && first != 'i' {
		return false
	}
	for _, word := range [...]string{"pass", "pw", "secret", "identified"} {
		if len(text) >= len(word) && text[1]|0x20 == word[1] && strings.EqualFold(text[:len(word)], word) {
			return true
		}
	}
	return false
}

// ahead returns up to limit bytes from i.
func (s *scanner) ahead(i, limit int) string { return s.text[i:min(len(s.text), i+limit)] }

// after returns the position past the blanks and then one of the marks, or 0.
func (s *scanner) after(i int, marks ...string) int {
	i = blank.skip(s.text, i)
	for _, mark := range marks {
		if strings.HasPrefix(s.text[i:], mark) {
			return i + len(mark)
		}
	}
	return 0
}

// isExpanded reports whether the name at i is the first in a ${…}, where a colon assigns nothing.
func (s *scanner) isExpanded(i int) bool {
	return strings.HasSuffix(s.text[:(urlSafe|dot).skipBack(s.text, i)], "${")
}

// passwordInCode reads the forms that mean the same in any text, after the name from start to end.
func (s *scanner) passwordInCode(start, end int) {
	name, rest := s.text[start:end], s.text[end:]
	key := (urlSafe | dot).skipBack(s.text, start)
	isVariable := classesIn(name)&lower == 0
	closed := end + len(rest) - len(strings.TrimLeft(rest, `"')]`))
	switch fallback := s.after(closed, "||", "??", "?:", "or "); {
	case fallback > 0: // env.DB_PASSWORD || "…"
		s.weakString(fallback)
	case s.isExpanded(start) && strings.HasPrefix(rest, ":"): // ${DB_PASSWORD:-…}, ${db.password:…}
		if open := max(end+1, s.after(end, ":-", ":=")); !strings.ContainsAny(s.ahead(open, 1), "?+") {
			s.weak(open, s.valueEnd(open, "}"))
		}
	case strings.HasPrefix(name, "--") && strings.HasPrefix(rest, "="):
		s.weakWord(end + 1)
	case isVariable && strings.HasPrefix(rest, " "): // #define WIFI_PASSWORD "…", WITH PASSWORD '…'
		s.weakString(end)
	case (isVariable || key < start) && closed == end+1 && key > 1 && s.text[key-2] == '(': // getenv("DB_PASSWORD", "…")
		s.weakString(s.after(closed, ","))
	case strings.HasPrefix(rest, "(") && (strings.EqualFold(s.ahead(start, len("set")), "set") || strings.EqualFold(s.ahead(start, len("with")), "with")):
		s.weakString(end + 1)
	}
}

// passwordInSettings reads the forms that would be an expression or a phrase elsewhere.
func (s *scanner) passwordInSettings(start, end int) {
	const blockBytes = 400
	name, rest := s.text[start:end], s.ahead(end, blockBytes)
	key := (urlSafe | dot).skipBack(s.text, start)
	lead := s.text[max(0, key-maxLabelGap):key]
	lead = strings.TrimSpace(lead[strings.LastIndexByte(lead, '\n')+1:])
	switch assigned := s.after(end, ":=", "?=", ":", "="); {
	case assigned > 0:
		s.weakLastWord(assigned)
	case strings.HasPrefix(rest, "</key>"): // a property list
		if tag := strings.TrimLeft(rest[len("</key>"):], " \t\r\n"); strings.HasPrefix(tag, "<string>") {
			open := end + len(rest) - len(tag) + len("<string>")
			s.weak(open, s.valueEnd(open, "<"))
		}
	case strings.HasPrefix(rest, `" {`): // a Terraform variable
		block, _, _ := strings.Cut(rest, "\n}")
		if at := strings.LastIndex(block, " default "); at >= 0 {
			s.weakString(s.after(end+at+len(" default "), "="))
		}
	case rest == "" || !blank.has(rest[0]):
	case strings.HasPrefix(name, "--") && !strings.Contains(name, "-no-"):
		s.weakWord(blank.skip(s.text, end))
	case lead == "" && name != "Password" && name != "Secret" || strings.EqualFold(lead, "env"):
		s.weakString(end)
		s.weakLastWord(end)
	}
}

// weakString notes the one-word string that follows i, unless i is 0.
func (s *scanner) weakString(i int) {
	if open, closer, ok := quoteAt(s.text, blank.skip(s.text, i)); ok && i > 0 && closer != "`" {
		// A quote that closes a string is followed by code, and not by a word.
		if end := s.valueEnd(open, closer+" "); strings.HasPrefix(s.text[end:], closer) && strings.IndexByte("+.,)", s.text[open]) < 0 {
			s.weak(open, end)
		}
	}
}

// weakWord notes the argument of a command that starts at i.
func (s *scanner) weakWord(i int) {
	if s.weakString(i); !strings.ContainsAny(s.ahead(i, 1), "-[<") {
		s.weak(i, s.valueEnd(i, " \t\"'`\\;"))
	}
}

// weakLastWord notes the word that follows i, if only a comment follows that.
func (s *scanner) weakLastWord(i int) {
	start := blank.skip(s.text, i)
	end := s.valueEnd(start, " \t\"'`()[{,")
	if next := s.ahead(blank.skip(s.text, end), 1); strings.Contains("\r\n#", next) && !strings.ContainsAny(s.ahead(start, 1), "*&!</") { // an alias, a tag or a path
		s.weak(start, end)
	}
}

func (s *scanner) weak(start, end int) {
	value := s.text[start:end]
	isSwitch := slices.Contains([]string{"true", "false", "null", "none", "string", "required", "optional"}, strings.ToLower(strings.TrimRight(value, "!?;")))
	isName := (upper|underscore).covers(value) && strings.Contains(value, "_") || strings.Contains(value, ".") && textdiff.HoldsAny(value, "var.", "local.", "data.", "env.", "pass")
	if !isSwitch && !isName && !isTemplate(value) && password.suspects(value) {
		s.add(suspect{kind: password.kind(), start: start, end: end, guessed: true})
	}
}
