package secret

import "strings"

// PrivateKey is the Kind of a key in PEM or PGP armour.
const PrivateKey = "private key"

const (
	// minKeyLine is the shortest run that is taken for a full line of a key.
	// Tools wrap at 64 to 76; people who rewrap a key in code go lower.
	minKeyLine = 32
	// minFragment is the same where no armour is in view: above a 32-byte
	// checksum (44) and under the narrowest wrapping.
	minFragment = 60
	// maxKeyGap is the room between two lines of one key, for headers,
	// indentation, quotes and line numbers.
	maxKeyGap = 200
)

// privateKeys finds the bodies that follow an opening line of armour, and the
// short last line before a closing one. keyFragments covers the lines between
// when only part of a key is in view.
func (s *scanner) privateKeys() {
	const label = "PRIVATE KEY"
	for at := 0; ; {
		i := strings.Index(s.text[at:], label)
		if i < 0 {
			return
		}
		from := max(at, at+i-len("-----BEGIN SSH2 ENCRYPTED "))
		before := s.text[from : at+i]
		at += i + len(label)
		if strings.Contains(before, "BEGIN ") {
			at = s.keyBody(at)
		} else if end := strings.Index(before, "--END "); end >= 0 {
			s.lastKeyLine(dash.skipBack(s.text, from+end))
		}
	}
}

// keyBody notes the full lines from at on, and returns where they end.
func (s *scanner) keyBody(at int) int {
	first := true
	for i := at; i < len(s.text) && i-at < maxKeyGap && !strings.HasPrefix(s.text[i:], "--END "); {
		start, end := s.base64At(i)
		if run := s.text[start:end]; len(run) >= minKeyLine && classesIn(run)&lower != 0 && varied(run) {
			s.add(suspect{kind: PrivateKey, start: start, end: end, convincing: first && !madeUp(run)})
			first, at = false, end
		}
		i = max(end, i+1)
	}
	return at
}

// lastKeyLine notes the run that comes last before the closing armour.
func (s *scanner) lastKeyLine(armour int) {
	for end := armour; end > 0 && armour-end < maxKeyGap; end-- {
		if !(base64Chars | equals).has(s.text[end-1]) {
			continue
		}
		from := (base64Chars | equals).skipBack(s.text, end)
		start, stop := s.base64At(from)
		run := s.text[start:stop]
		if len(run) >= 4 && !digit.covers(run) { // neither a line number nor an operator
			if strings.HasSuffix(run, "=") || looksRandom(run) {
				s.add(suspect{kind: PrivateKey, start: start, end: stop})
			}
			return
		}
		end = from + 1
	}
}

// keyFragments notes long runs of random base64, and a short line that ends a
// series of them: a hunk from the middle of a key shows nothing else.
func (s *scanner) keyFragments() {
	const never = -maxKeyGap
	previous := never
	for i := 0; i < len(s.text); i++ {
		if !base64Chars.has(s.text[i]) {
			continue
		}
		start, end := s.base64At(i)
		i = max(i, end-1)
		switch run := s.text[start:end]; {
		case len(run) >= minFragment:
			if classesIn(run)&alphanumeric == alphanumeric && looksRandom(run) && !s.isPublic(start) {
				s.add(suspect{kind: PrivateKey, start: start, end: end})
				previous = end
			}
		case start-previous < maxKeyGap && len(run) >= 4 && !digit.covers(run):
			if gap := s.text[previous:start]; (strings.Contains(gap, "\n") || strings.Contains(gap, `\n`)) && looksRandom(run) {
				s.add(suspect{kind: PrivateKey, start: start, end: end})
			}
			previous = never
		}
	}
}

// isPublic recognises the rest of a link, and the integrity hashes of lock
// files and script tags.
func (s *scanner) isPublic(start int) bool {
	before := strings.TrimSuffix(s.text[:start], "+")
	return strings.HasSuffix(before, "sha512-") || strings.HasSuffix(before, "sha384-") ||
		strings.HasSuffix(before, ".") && strings.Contains(s.text[start:start+len("info/")], "/")
}

// base64At returns the run at i with its padding, but without a plus sign in
// front, which is more likely to be a diff's.
func (s *scanner) base64At(i int) (start, end int) {
	start = afterEscape(s.text, i)
	if start < len(s.text) && s.text[start] == '+' {
		start++
	}
	end = base64Chars.skip(s.text, start)
	if end > start {
		end = equals.skip(s.text, end)
	}
	return start, end
}
