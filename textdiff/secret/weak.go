package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/textdiff"
)

// nameReach is how far from its name a password is sought.
const nameReach = 400

// label is a password's name in the text.
type label struct {
	name       string
	start, end int
	// key is where the dotted key that it ends begins.
	key int
	// closed is past the quotes and brackets that close on it.
	closed int
}

// weakPasswords notes what a password's name is given by other means than a plain
// assignment. The value may be any word, so the syntax must leave no doubt that
// it is one, and it is only masked.
func (s *scanner) weakPasswords() {
	for i := 0; i < len(s.text); i++ {
		if !opensPasswordWord(s.text[i:]) {
			continue
		}
		l := label{start: urlSafe.skipBack(s.text, i), end: urlSafe.skip(s.text, i)}
		rest, before := s.ahead(l.end, nameReach), s.behind(l.start, nameReach)
		l.name, l.closed = s.text[l.start:l.end], l.end+len(rest)-len(strings.TrimLeft(rest, `"')]`))
		l.key, i = l.start-len(before)+(urlSafe|dot).skipBack(before, len(before)), l.end
		switch {
		case strings.EqualFold(l.name, "pass") && s.endsBranch(blank.skip(s.text, l.closed)): // ok ? "pass" : "fail"
		case strings.EqualFold(l.name, "identified") && strings.EqualFold(s.ahead(l.end, len(" by ")), " by "): // SQL
			s.weakString(l.end + len(" by "))
		case strings.EqualFold(l.name, "pass") || strings.HasSuffix(strings.ToLower(l.name), "secret_key"):
			s.weakString(s.after(l.closed, "=>", ":", "="))
		case roleOf(l.name) == password && !isAboutPasswords(l.name):
			s.passwordInCode(l)
			s.passwordByDefault(l)
			if s.settings && !s.isExpanded(l.start) {
				s.passwordInSettings(l)
			}
		}
	}
}

func opensPasswordWord(text string) bool {
	if first := text[0] | 0x20; first != 'p' && first != 's' && first != 'i' {
		return false
	}
	for _, word := range [...]string{"pass", "pw", "secret", "identified"} {
		if len(text) > 1 && text[1]|0x20 == word[1] && hasPrefixFold(text, word) {
			return true
		}
	}
	return false
}

// fallbacks come between what may be unset and its default.
var fallbacks = []string{"||", "??", "?:", "// ", "or ", ".unwrap_or(", ".unwrap_or_else(|_|"}

// passwordInCode reads the forms that mean the same in any text.
func (s *scanner) passwordInCode(l label) {
	rest, before := s.text[l.end:], s.behind(l.key, maxLabelGap)
	isVariable := classesIn(l.name)&lower == 0
	fallback := s.after(l.closed, fallbacks...)
	if isVariable && strings.HasSuffix(s.text[:l.closed], ")") {
		fallback = max(fallback, s.after(l.closed, "{"))
	}
	switch {
	case fallback > 0: // env.DB_PASSWORD || "…"
		s.weakString(fallback)
	case s.isExpanded(l.start) && strings.HasPrefix(rest, ":"): // ${DB_PASSWORD:-…}, ${db.password:…}
		if open := max(l.end+1, s.after(l.end, ":-", ":=")); !strings.ContainsAny(s.ahead(open, 1), "?+") {
			s.weak(open, s.wordEnd(open, "}"))
		}
	case strings.HasPrefix(rest, "=") && (strings.HasPrefix(l.name, "--") || followsPair(before)):
		s.weakWord(l.end + 1)
	case strings.HasPrefix(l.name, "--") && l.closed == l.end+1 && !s.opensCall(l): // ["--password", "…"]
		if next := s.nextLine(s.after(l.closed, ",")); s.after(next, `"-`, "'-") == 0 {
			s.weakString(next)
		}
	case (isVariable || l.name[0] == '-' || endsInAny(before, "@", "(def ")) && strings.HasPrefix(rest, " ") && s.weakString(l.end): // #define WIFI_PASSWORD "…", -Password '…'
	case endsInAny(before, "string ") && s.weakString(s.after(l.end, "(", "{")): // std::string password("…")
	case s.opensCall(l) && (isVariable || l.key < l.start || strings.HasSuffix(before, `String("`)): // getenv("DB_PASSWORD", "…")
		s.weakString(s.nextLine(s.after(l.closed, ",")))
	case strings.HasPrefix(rest, "(") && (hasPrefixFold(l.name, "set") || hasPrefixFold(l.name, "with")):
		s.weakString(l.end + 1)
	case endsInAny(strings.TrimRight(before, `"' `), "name=", "key=", "name:"):
		value := s.after(s.nextLine(l.closed), "value=", "value:")
		if s.weakString(value); s.settings {
			s.weakLastWord(value)
		}
	default:
		s.weakString(s.after(l.end, "<-", "::"))
		s.weakString(s.after(s.after(l.closed, ":=", ":", "="), "String::from(", "Some(", "SecretStr(", "[]byte(", "ref(", "useState(", `""`))
		if given := givenPattern().FindString(s.ahead(l.end, maxLabelGap*2)); given != "" {
			s.weakString(l.end + len(given))
		}
	}
}

// givenPattern matches from a name to the value that its property, getter or fallback gives.
var givenPattern = sync.OnceValue(func() *regexp.Regexp {
	const result = `(?:\((?:&?self)?\)[\w :&'>-]*|: [\w\[\] ]+\??)`
	operators := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(fallbacks, "\n")), "\n", "|")
	fallback := ` *[:=] *[\w.$]+(?:[({\[][\w"']*[)}\]])? ?(?:` + operators + `)`
	return regexp.MustCompile(`^(?:\s*\{ get;[a-z; ]*\}\s*=|, do:|` + fallback + `|` + result + `\s*(?:=>?|[{:]\s*(?:return)?))\s*`)
})

// passwordByDefault reads the default in the call or block that declares a
// password: an option, a field or a Terraform variable.
func (s *scanner) passwordByDefault(l label) {
	depth := 0
	if s.opensCall(l) {
		depth++
	}
	for at := l.end; at < min(len(s.text), l.end+nameReach); at++ {
		switch c := s.text[at]; c {
		case '(', '{':
			depth++
		case ')', '}':
			if depth--; depth <= 0 {
				return
			}
		case '\n', ',', ';':
			if depth == 0 {
				return
			}
		case 'd', 'D':
			if depth <= 1 && hasPrefixFold(s.text[at:], "default") && s.weakString(s.after(urlSafe.skip(s.text, at), "=", ":")) {
				return
			}
		}
	}
}

// passwordInSettings reads the forms that would be an expression or a phrase elsewhere.
func (s *scanner) passwordInSettings(l label) {
	rest, lead := s.ahead(l.end, nameReach), s.behind(l.key, maxLabelGap)
	lead = strings.TrimSpace(lead[strings.LastIndexByte(lead, '\n')+1:])
	// A sentence opens with a capital, and proxy_pass and its kin take an address.
	isDirective := lead == "" && l.name != "Password" && l.name != "Secret" && !strings.HasSuffix(l.name, "_pass")
	switch assigned := s.after(l.end, ":=", "?=", ":", "="); {
	case assigned > 0:
		s.weakLastWord(assigned)
		s.weakYAML(assigned)
		runsCommand := assigned == l.end+1 && rest[0] == '=' && classesIn(l.name)&lower == 0 // PGPASSWORD=… dropdb shop
		if lead == "" && !runsCommand || lead == "-" {
			s.weakPhrase(assigned)
		}
	case strings.HasPrefix(rest, "</key>"): // a property list
		if open := s.after(s.nextLine(l.end+len("</key>")), "<string>"); open > 0 {
			s.weak(open, s.wordEnd(open, "<"))
		}
	case strings.HasPrefix(l.name, "--") && lead == "-" && s.nextLine(l.end) > l.end: // a list of arguments
		if next := s.after(s.nextLine(l.end), "- "); next > 0 {
			s.weakWord(next)
		}
	case rest == "" || !blank.has(rest[0]):
	case strings.HasPrefix(l.name, "--"):
		s.weakWord(blank.skip(s.text, l.end))
	case isDirective || strings.EqualFold(lead, "env"):
		s.weakString(l.end)
		s.weakLastWord(l.end)
	}
}

// weakYAML notes the value at i that has an anchor or a tag, or is a block.
func (s *scanner) weakYAML(i int) {
	if marked := s.after(i, "&", "!!"); marked > 0 {
		i = urlSafe.skip(s.text, marked)
		s.weakString(i)
		s.weakLastWord(i)
	}
	if block := s.after(i, "|-", "|+", "|", ">-", ">+", ">"); block > 0 && s.nextLine(block) > block {
		s.weakLastWord(s.nextLine(block))
	}
}

// weakPhrase notes a value of several words with no quotes. One that opens with a capital is taken for a label.
func (s *scanner) weakPhrase(i int) {
	start := blank.skip(s.text, i)
	phrase := strings.TrimRight(s.text[start:s.wordEnd(start, "#")], " \t")
	if words := strings.Fields(phrase); len(words) > 1 && lower.has(phrase[0]) && (alphanumeric | dash).covers(strings.Join(words, "")) {
		s.weak(start, start+len(phrase))
	}
}

// endsBranch reports whether i is at the colon of `shown ? "text" : other`, which assigns nothing.
func (s *scanner) endsBranch(i int) bool {
	before := strings.TrimRight(s.behind(i, maxLabelGap), " ")
	if s.ahead(i, 1) != ":" || !endsInAny(before, `"`, "'") {
		return false
	}
	open := strings.LastIndexByte(before[:len(before)-1], before[len(before)-1])
	return open > 0 && strings.HasSuffix(strings.TrimRight(before[:open], " "), "?")
}

// isExpanded reports whether the name at i is the first in a ${…}, where a colon assigns nothing.
func (s *scanner) isExpanded(i int) bool {
	before := s.behind(i, nameReach)
	return strings.HasSuffix(before[:(urlSafe|dot).skipBack(before, len(before))], "${")
}

// opensCall reports whether a name is the whole string that is a call's first argument.
func (s *scanner) opensCall(l label) bool {
	return l.closed == l.end+1 && l.key > 0 && s.text[l.key-1] == s.text[l.end] &&
		strings.HasSuffix(strings.TrimRight(s.behind(l.key-1, maxLabelGap), " \t\r\n"), "(")
}

// followsPair reports whether a text ends as a connection string does before a key.
func followsPair(before string) bool {
	pair := strings.TrimRight(before, "; &")
	pair = pair[strings.LastIndexAny(pair, "; &\n")+1:]
	return endsInAny(before, ";", " ", "&") && strings.Contains(pair, "=") && !endsInAny(pair, ",", "=", "(", `"`, "'", "}")
}

// weakString notes the one-word string that follows i, and reports whether there is one. None follows 0.
func (s *scanner) weakString(i int) bool {
	open, closer, ok := quoteAt(s.text, blank.skip(s.text, i))
	if !ok || i == 0 || closer == "`" {
		return false
	}
	// A quote that closes a string is followed by code, and not by a word.
	end := s.wordEnd(open, closer+" ")
	if ok = strings.HasPrefix(s.text[end:], closer) && strings.IndexByte("+.,)]:", s.text[open]) < 0; ok {
		s.weak(open, end)
	}
	return ok
}

// weakWord notes the argument of a command that starts at i.
func (s *scanner) weakWord(i int) {
	if !s.weakString(i) && !strings.ContainsAny(s.ahead(i, 1), "-[<") && s.ahead(i, len("id=")) != "id=" {
		s.weak(i, s.wordEnd(i, " \t\"'`\\;&"))
	}
}

// weakLastWord notes the word that follows i, if only a comment follows that.
func (s *scanner) weakLastWord(i int) {
	start := blank.skip(s.text, i)
	stops, closers := " \t\"'`()[{,", "\r\n#"
	if line := s.behind(i, nameReach); strings.LastIndexByte(line, '{') > strings.LastIndexAny(line, "}\n") { // {user: a, password: b}
		stops, closers = stops+"}", closers+",}"
	}
	end := s.wordEnd(start, stops)
	isReference := strings.ContainsAny(s.ahead(start, 1), "*&!</") // an alias, a tag or a path
	if i > 0 && !isReference && strings.Contains(closers, s.ahead(blank.skip(s.text, end), 1)) {
		s.weak(start, end)
	}
}

// wordEnd is valueEnd for what a person types, which is short.
func (s *scanner) wordEnd(start int, stops string) int {
	const longest = 128
	near := scanner{text: s.ahead(start, longest)}
	return start + near.valueEnd(0, stops)
}

func (s *scanner) weak(start, end int) {
	value := s.text[start:end]
	isName := (upper|underscore).covers(value) && strings.Contains(value, "_") ||
		strings.Contains(value, ".") && textdiff.HoldsAny(value, "var.", "local.", "data.", "env.", "pass")
	if !isName && !strings.Contains(value, "://") && !isTemplate(value) && password.suspects(value) {
		s.add(suspect{kind: password.kind(), start: start, end: end, guessed: true})
	}
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func endsInAny(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}
