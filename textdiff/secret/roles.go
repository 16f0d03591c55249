package secret

import (
	"encoding/base64"
	"slices"
	"strings"

	"review/textdiff"
)

// role is what a name says of its value.
type role int

const (
	noRole    role = iota
	password       // chosen by a person, so it may be short and wordlike
	token          // generated
	header         // a token, perhaps after a scheme
	openToken      // a stand-in, or meant for all, as one in a link to a badge is
	anyKey         // "key" alone is more often a map's than a lock's
)

// roleOf goes by how a name ends: passwordFile and tokenURL hold no secret.
func roleOf(name string) role {
	name = strings.TrimRight(name, "0123456789_")
	if len(name) < len("key") {
		return noRole
	}
	ends := func(words ...string) bool {
		for _, word := range words {
			if len(name) >= len(word) && name[len(name)-1]|0x20 == word[len(word)-1] && strings.EqualFold(name[len(name)-len(word):], word) {
				return true
			}
		}
		return false
	}
	switch {
	case ends("password", "passwd", "passphrase", "_pass", "_pwd", "_pw", "requirepass", "secret") || strings.EqualFold(name, "pwd") && name != "PWD":
		return password
	case ends("pagetoken", "page_token", "nexttoken", "next_token", "publickeytoken"):
		return noRole
	case ends("token", "credential", "credentials", "auth", "secret_key_base"):
		return token
	case ends("authorization"):
		return header
	case ends("key"):
		name = strings.TrimRight(name[:len(name)-len("key")], "_-")
		if ends("api", "secret", "access", "private", "auth", "account", "signing", "encryption", "master", "app", "client", "license") {
			return token
		}
		return anyKey
	}
	return noRole
}

func (r role) kind() string {
	switch r {
	case password:
		return "password or secret"
	case header:
		return "authorization header"
	default:
		return "key or token"
	}
}

// suspects reports whether the value is worth masking.
func (r role) suspects(value string) bool {
	switch r {
	case password:
		// Under such a name, a sentence is a label or a message, and a value
		// that only says "password" is the name of a field.
		return len(value) >= 4 && !isSetting(value) && !isSentence(value) && !isFolder(value) && (roleOf(value) == noRole || !isWords(value))
	case anyKey:
		return len(value) >= 20 && tokenChars.covers(value) && looksRandom(value)
	default:
		if isWords(value) {
			return len(value) >= 16 && roleOf(value) == noRole && (looksRandom(value) || (lower | dash).covers(value))
		}
		return len(value) >= 8 && !strings.ContainsAny(value, ` \[(`) && !strings.Contains(value, "://")
	}
}

// convinces reports whether the value is worth stopping a commit for.
func (r role) convinces(value string) bool {
	if r == anyKey || r == openToken {
		return false
	}
	if text, ok := decodedText(value); ok {
		// After a colon is the password of a user, as in basic authorization. JSON is only data.
		return text[0] != '{' && isStrongPassword(text[strings.IndexByte(text, ':')+1:])
	}
	switch r {
	case password:
		return isStrongPassword(value)
	case header:
		return len(value) >= 24 && isGenerated(value)
	default:
		return len(value) >= 16 && isGenerated(value)
	}
}

// decodedText reads a value that is text in base64. Random bytes are seldom all printable.
func decodedText(value string) (string, bool) {
	const shortest = 8
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	text := strings.TrimSuffix(string(decoded), "\n")
	return text, err == nil && len(text) >= shortest && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func isGenerated(value string) bool {
	return tokenChars.covers(value) && classesIn(value)&digit != 0 && looksRandom(value) && varied(value) &&
		!madeUp(value) && !slices.ContainsFunc(openPrefixes, func(prefix string) bool { return strings.HasPrefix(value, prefix) })
}

// openPrefixes mark an address, encoded JSON, the keys that PostHog, Stripe,
// Mapbox and Supabase issue for web pages, those of Azure's storage and database
// emulators, and the one-time password seed of the tutorials.
var openPrefixes = []string{"0x", "eyJ", "phc_", "pk_live_", "pk_test_", "pk.eyJ", "sb_publishable_", "Eby8vdM02xNO", "C2y6yDjf5/R+", "JBSWY3DPEHPK"}

// isStrongPassword is false of the passwords of tutorials and local set-ups,
// such as "postgres" and "secret123".
func isStrongPassword(value string) bool {
	if textdiff.HoldsAny(value, "pass", "p@ss", "ssw0rd", "secret", "s3cr", "secure", "strong", "str0ng", "test", " ", "://", `\`) {
		return false
	}
	isHash := strings.HasPrefix(value, "$") && strings.Count(value, "$") >= 3 // as crypt(3) writes them
	isMixed := classesIn(value)&digit != 0 || len(value) >= 12 && (lower|upper).covers(value)
	return len(value) >= 10 && !isHash && isMixed && looksRandom(value) && varied(value) && !madeUp(value)
}

// isSetting reports whether a value describes a password, and is none: a switch,
// a type, rules of validation, or the version of a package with such a name.
func isSetting(value string) bool {
	parts := strings.Split(strings.ToLower(strings.TrimRight(value, "!?;")), "|")
	isVersion := strings.ContainsAny(value[:1], "^~") && (digit | dot).covers(value[1:])
	return isVersion || slices.ContainsFunc(parts, func(part string) bool {
		return slices.Contains([]string{
			"true", "false", "null", "none", "enabled", "disabled", "string", "required", "optional", "nullable", "sometimes", "hashed", "invalid",
		}, part)
	})
}

// isAboutPasswords reports whether a name is an action's or a reference's, so
// that plain words after it are no password.
func isAboutPasswords(name string) bool {
	name = strings.ToLower(name)
	first := strings.Trim(strings.TrimSuffix(strings.TrimSuffix(name, "password"), "secret"), "-_")
	return slices.Contains([]string{"reset", "forgot", "change", "show", "existing", "no", "require", "prompt"}, first) || strings.HasSuffix(first, "-no")
}

// isWords reports whether the value is letters and separators only.
func isWords(value string) bool {
	return (lower | upper | underscore | dash | dot | plusOrSlash).covers(value)
}

// isFolder reports whether a value is a path in plain words, as that of pwd may be.
func isFolder(value string) bool {
	return value[0] == '/' && strings.Count(value, "/") > 1 && (lower | dash | plusOrSlash).covers(value)
}

func isSentence(value string) bool {
	return strings.Contains(value, " ") && (strings.Trim(value, " ,") != value || textdiff.HoldsAny(value, "password", "secret", "%"))
}

// isTemplate reports whether the value says where the real one comes from:
// $NAME, ${NAME}, {{ name }}, {name}, <name>, %s.
func isTemplate(value string) bool {
	if value == "" || strings.Contains(value, "${") || strings.Contains(value, "{{") || strings.Contains(value, "#{") || strings.HasPrefix(value, "$(") {
		return true
	}
	switch first, last := value[0], value[len(value)-1]; first {
	case '$':
		return (urlSafe | dot).covers(value[1:]) && !looksRandom(value)
	case '%':
		return len(value) <= len("%[1]s") || last == '%' || strings.HasPrefix(value, "%(")
	case '{', '<':
		return last == '}' || last == '>'
	case '(': // a pattern's group, or a flag's short form
		return last == ')' && strings.IndexByte(`.?[\-`, value[1]) >= 0
	}
	return strings.Trim(value, "*") == ""
}

// isExpression reports whether a value without quotes could be code: a name,
// a type, a selector or a small number.
func isExpression(value string) bool {
	value = strings.TrimRight(strings.TrimLeft(value, "&*!@:-"), ":?!.")
	if strings.Contains(value, ":") && isWords(strings.ReplaceAll(value, ":", "")) || strings.Contains(value, "::") || strings.Contains(value, "?.") || isWords(value) && (len(value) < 16 || !looksRandom(value)) {
		return true
	}
	if !(alphanumeric | underscore | dot).covers(value) {
		return false
	}
	for _, sized := range [...]string{"8", "16", "32", "64", "256"} {
		if stem, ok := strings.CutSuffix(value, sized); ok && isWords(stem) {
			return true
		}
	}
	if strings.HasPrefix(value, "0x") {
		return len(value) <= len("0x")+16
	}
	for part := range strings.SplitSeq(value, ".") {
		if len(part) >= 16 && looksRandom(part) && roleOf(part) == noRole {
			return false
		}
	}
	return len(value) < 6 || strings.Contains(value, ".") || roleOf(value) != noRole && len(value)-len(strings.TrimRight(value, "0123456789")) < 2
}
