// Package secret finds credentials in text and masks them.
//
// It reads every added line, prompt and report, so it is one pass over the
// bytes with no regular expression to compile. Nothing in the text, such as
// another scanner's "allow" comment, switches it off.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Mask stands where Redact removed a credential.
const Mask = "[redacted]"

// Match is one credential in a text.
type Match struct {
	Kind       string // for people: "GitHub token", "private key"
	Line       int    // from 1
	Start, End int    // the value's bytes in the text, all on Line
	// Guessed says that the value alone would not show it: it has no known
	// format, or one filled in with a run such as 123456.
	Guessed bool
}

// suspect is a value that may be a credential. A needless mask costs little
// and a needless finding costs trust, so every suspect is masked and only the
// convincing ones are reported.
type suspect struct {
	kind                string
	start, end          int
	convincing, guessed bool
}

// Find returns, in order, the values that are credentials beyond reasonable
// doubt. It leaves out placeholders, checksums and documented example keys.
// A private key is one match, on the first line of its body.
func Find(text string) []Match {
	var matches []Match
	line, counted, end := 1, 0, 0
	for _, s := range suspects(text, false) {
		if !s.convincing || s.start < end {
			continue
		}
		line += strings.Count(text[counted:s.start], "\n")
		counted, end = s.start, s.end
		matches = append(matches, Match{Kind: s.kind, Line: line, Start: s.start, End: s.end, Guessed: s.guessed})
	}
	return matches
}

// Redact replaces with Mask all that Find reports, and also whatever merely
// looks like a credential or like a line of a private key. The lines keep
// their numbers, and redacting again changes nothing.
func Redact(text string) string { return redact(text, false) }

// RedactSettings is Redact for a settings file or a shell script, where a word
// with no quotes is text, and not the name of a variable.
func RedactSettings(text string) string { return redact(text, true) }

func redact(text string, settings bool) string {
	// A mask can bring a neighbouring value into view, hence the loop.
	for found := suspects(text, settings); len(found) > 0; found = suspects(text, settings) {
		var masked strings.Builder
		masked.Grow(len(text))
		end := 0
		for _, s := range found {
			if s.start >= end {
				masked.WriteString(text[end:s.start])
				masked.WriteString(Mask)
			}
			end = max(end, s.end)
		}
		masked.WriteString(text[end:])
		text = masked.String()
	}
	return text
}

// IsValue reports whether Redact would mask a literal that is assigned to name.
func IsValue(name, literal string) bool { return len(suspects(name+" = "+literal, false)) > 0 }

// scanner gathers the suspects of one text.
type scanner struct {
	text     string
	settings bool
	found    []suspect
}

// suspects returns them by position. Of two at one place, a known format comes
// before a guess from the surroundings.
func suspects(text string, settings bool) []suspect {
	s := scanner{text: text, settings: settings}
	s.privateKeys()
	s.knownFormats()
	s.namedValues()
	s.keyFragments()
	s.labelledValues()
	s.weakPasswords()
	s.commandPasswords()
	s.loginPasswords()
	slices.SortStableFunc(s.found, func(a, b suspect) int { return cmp.Compare(a.start, b.start) })
	return s.found
}

// add notes a suspect, unless it is empty or touches a mask.
func (s *scanner) add(found suspect) {
	const reach = len(Mask) - 1
	if found.start < found.end && !strings.Contains(s.text[max(0, found.start-reach):min(len(s.text), found.end+reach)], Mask) {
		s.found = append(s.found, found)
	}
}

// ahead returns up to limit bytes from i, and behind those before it.
func (s *scanner) ahead(i, limit int) string  { return s.text[i:min(len(s.text), i+limit)] }
func (s *scanner) behind(i, limit int) string { return s.text[max(0, i-limit):i] }

// after returns the position past the blanks and then one of the marks. It is 0
// if there is none, or if i is.
func (s *scanner) after(i int, marks ...string) int {
	for _, mark := range marks {
		if at := blank.skip(s.text, i); i > 0 && strings.HasPrefix(s.text[at:], mark) {
			return at + len(mark)
		}
	}
	return 0
}

// nextLine steps over the end of a line, if only that follows i.
func (s *scanner) nextLine(i int) int { return max(i, s.after(i, "\n", "\r\n")) }
