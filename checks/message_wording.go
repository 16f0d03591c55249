package checks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"review/criteria"
	"review/gitsrc"
	"review/report"
)

var (
	quotation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\"[^\"]*\"|`[^`]*`|“[^”]*”|\\B'[^']*'\\B") })
	// exclamation matches a whole word. Those of the first group are also nouns,
	// as in "kernel oops", and count only where they stand apart.
	exclamation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(o{2,}ps|sigh|crap)|wh?o{2,}ps(?:ie)?|oopsie|(?:god)?damn(?:it|ed)?|dammit|darn|dang|a+r+g+h+|u+g+h+|gr{2,}|d'?oh|derp|yikes|wtf|ffs|fml|omg|fuck\w*|shit)$`)
	})
	// subjectPrefix matches what precedes a subject's first word: "pkg:",
	// "fix(api)!:", "[tag]", a ticket, an emoji.
	subjectPrefix = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\s*(?:\[[^\]]*\]:?|\([^)]*\):?|[^\s:(]+(?:,\s*[^\s:,]+)*\s?(?:\([^)]*\))?!?\s?[:：]|:\w+:|[A-Z]+-\d+|#\d+|[^\pL\pN\s"'` + "`" + `]+\s))*\s*`)
	})
)

// vagueWords say nothing of what changed.
const vagueWords = " a actually add again all an and another bad be bit broke broken bug commit did didn't earlier file files fix fixed fixes " +
	"fixing for forgot forgotten i i'm in is it just last let's lol me mess messed missed missing mistake more my no not " +
	"now of oh on one oversight please previous quick really right silly small so some something sorry still stuff stupid " +
	"that the thing this time to too try up was what why work works wrong yet "

var messageFrustration = &Check{
	Rule: criteria.Rule{
		ID: "message-frustration", Severity: criteria.Consider,
		Summary: "An exclamation stands in for a description.",
		Detail: "`oops` or `damn it, again` says that something went wrong, but not what. " +
			"A subject that also names what changed is spared, as are quoted words and identifiers.",
	},
	OfMessage: true,
	Run: func(in *Input) []report.Finding {
		var exclaimed string
		apart := true
		for i, field := range strings.Fields(strings.ToLower(quotation().ReplaceAllString(in.Message.Subject, "quoted"))) {
			word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
			if match := exclamation().FindStringSubmatch(word); match != nil && (match[1] == "" || apart) {
				exclaimed = word
			} else if isPrefix := i == 0 && strings.HasSuffix(field, ":"); word != "" && !isPrefix && !isListed(vagueWords, word) {
				return nil // one word can be a description, as in "fix tokenizer, ugh"
			}
			apart = !strings.HasSuffix(field, word) || word == "" || isListed(vagueWords, word)
		}
		if exclaimed == "" {
			return nil
		}
		return []report.Finding{{
			Message: fmt.Sprintf("%q stands in for a description", exclaimed),
			Fix:     "Say what was wrong, or fold this into the commit that it corrects.",
		}}
	},
}

// isListed looks a word up in a list that has a space around each.
func isListed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// A habit is judged over this many commits: enough for a share to mean
// something, and few enough to follow a change of custom.
const habitCommits = 100

// shareOf returns the share of the commits that have a trait, or 0 of none.
func shareOf(commits []*gitsrc.Past, has func(*gitsrc.Past) bool) float64 {
	count := 0
	for _, commit := range commits {
		if has(commit) {
			count++
		}
	}
	return float64(count) / float64(max(1, len(commits)))
}

// Where more subjects than this are not imperative, nobody minds.
var otherMoodShare = &Threshold{Name: "share", Default: 0.1}

var messageNotImperative = &Check{
	Rule: criteria.Rule{
		ID: "message-not-imperative", Severity: criteria.Note,
		Summary: "The subject opens in the past tense, with a gerund, or with I or we.",
		Detail: "Where subjects are commands (`Add retries`), `Added retries` breaks the pattern. A prefix such as `pkg:` is passed over. " +
			"Repositories whose recent subjects are often not imperative are spared.",
	},
	OfMessage:  true,
	Thresholds: []*Threshold{otherMoodShare},
	Run: func(in *Input) []report.Finding {
		word := openingWord(in.Message.Subject)
		form := verbForm(word)
		if form == "" || namesAThing(in.Message.Subject, word) {
			return nil
		}
		english := slices.DeleteFunc(in.RecentMessages(habitCommits), func(commit *gitsrc.Past) bool { return !mostlyLatin(commit.Subject) })
		if shareOf(english, func(commit *gitsrc.Past) bool {
			word := openingWord(commit.Subject)
			endsInPast := strings.HasSuffix(commit.Subject, "ed") && strings.Count(commit.Subject, " ") == 1 // "docs updated"
			return verbForm(word) != "" || isListed(thirdPersonVerbs, strings.ToLower(word)) || endsInPast
		}) >= in.Threshold(otherMoodShare) {
			return nil
		}
		return []report.Finding{{
			Message: fmt.Sprintf("the subject opens %s (%q)", form, word),
			Fix:     `Write it as a command: "Add", not "Added" or "Adding".`,
		}}
	},
}

// namesAThing spots a noun or an adjective, as in "fix: pricing display"
// and "feat: rounded corners".
func namesAThing(subject, opening string) bool {
	const actions = " add adjust allow avoid chang correct creat disabl enabl ensur expos fix handl implement improv introduc mak mov prevent remov renam replac resolv restor revert support updat us "
	opening = strings.ToLower(opening)
	stem := strings.TrimSuffix(strings.TrimSuffix(opening, "ing"), "ed")
	return hasWord(subjectPrefix().FindString(subject), " fix bugfix hotfix feat ") && stem != opening && !isListed(actions, stem)
}

func openingWord(subject string) string {
	word, _, _ := strings.Cut(subject[len(subjectPrefix().FindString(subject)):], " ")
	return strings.TrimRight(word, ".,")
}

const (
	firstPersons     = " i we i'm i've i'll i'd we're we've we'll we'd "
	irregularPasts   = " began broke brought built caught chose did dug forgot found gave got hid kept made ran rebuilt redid rewrote sent sped threw took undid went wrote "
	thirdPersonVerbs = " adds allows bumps corrects creates deletes ensures fixes implements improves introduces makes moves prevents refactors removes renames replaces updates uses "
	// These only look like pasts and gerunds, or mostly describe a noun.
	notVerbForms = " embed advanced detailed distributed embedded named nested shared signed typed " +
		"anything breaking ceiling dangling during everything existing floating incoming leading missing nothing outgoing " +
		"pending remaining something substring docstring trailing upcoming warning "
)

// verbForm words how an opening fails to be imperative, or returns "".
func verbForm(word string) string {
	lower := strings.ToLower(word)
	// A stem has a vowel, which "string" and "shed" lack before their endings.
	inflected := func(ending string) bool {
		stem, found := strings.CutSuffix(lower, ending)
		return found && strings.ContainsAny(stem, "aeiouy")
	}
	switch {
	case isListed(firstPersons, strings.ReplaceAll(lower, "’", "'")):
		return "in the first person"
	case len(word) < len("did") || isListed(notVerbForms, lower) || strings.Trim(strings.TrimPrefix(word[1:], "e-"), "abcdefghijklmnopqrstuvwxyz") != "":
		return ""
	case strings.HasPrefix(lower, "un") && strings.HasSuffix(lower, "ed"): // unused, unexpected
		return ""
	case isListed(irregularPasts, lower), inflected("ed") && !strings.HasSuffix(lower, "eed"):
		return "in the past tense"
	case inflected("ing"):
		return "with a gerund"
	}
	return ""
}
