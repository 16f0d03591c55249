package checks

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/gitsrc"
)

// This file reads which names a message gives as this repository's own.

var (
	// notOurs matches links, addresses, mentions, other projects' issues,
	// quoted output, paths outside the repository, patterns, queries, branches and the
	// names of other programs' options and rules; then emoji, locales, arguments, families
	// of names, and credits; then markup, scopes, tags, and the rows of a benchmark.
	notOurs = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\w+://\S+|\S*@\S+|\S+#\d+|\b(?:\w[\w-]*\.)+(?:com|org|net|io|dev|in)/\S+|"[^"\n]*"|\B[~/$][\w/.-]+|\w:\\\S+|` +
			`\S+\{\S+|<\w+>|\B[?&]\w+=|\b(?i:enable|disable|run)\s+\S+|\b[a-z]+\.[a-z]+\.sh\b|\b(?:fix|feat|feature|bugfix|origin)/\S+|\S+\s+(?:warn|warnings?|lint|rule|mode)\b|\b(?:camelCase|snake_case)\b|` +
			`\B:\w+:\B|\b[a-z]{2}_[A-Z]{2}\b|(?:\S+\s+)?\bbranch\b(?:\s+\S+)?|\b\([^()\n]+\)|\[[^\]\n]*\]\(\S+\)|\w+\.{3}|\w+\s+(?:functions|methods|events|support)\b|` +
			`\b(?i:(?:fix|patch|feature|idea|report)\s+(?:from|by)|thanks(?:\s+to)?)\s+\S+|` +
			`(?s:<!--.*?-->)|^\w+\(.*?\):|\B\[\w+\]|\S+(?:\s+[\d.,]+(?:\s*[nµm]?s\b)?){2}|\S+\s+[\d.,]+\s*[nµm]s\b`)
	})
	pullRequestNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(#\d+\)$`) })
	// plansHeading opens a part of the body about work that the change does not do.
	plansHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^[#* ]*(?:\w[\w-]* ){0,2}(?:future|next steps|follow-?ups?|todo|alternatives?|long-term|short-term|roadmap)\b[\w /&-]{0,30}[*:]*\s*$`)
	})
	bullet    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ *[-*•] `) })
	nameShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`?[\\w./*-]*[\\w*](?:\\(\\))?[(`]?") })
)

// changeWords announce that what follows is a part of the change.
const changeWords = " add added adding adds calls change changes create creates delete deleted deletes drop dropped drops " +
	"expose exposes extract extracted extracts fix fixed fixes implement implements introduce introduces " +
	"move moved moves new now refactor refactored refactors remove removed removes rename renamed renames replace replaced replaces " +
	"rewrite rewrites see split update updated updates use uses wire wires "

// asideWords turn the rest of a sentence to what is not done, or to background.
const asideWords = " instead without avoid avoids than not never which because would could should might will later future preparation consider if "

// sentence follows a text word by word, to tell whether the next word is being
// introduced as a part of the change.
type sentence struct {
	begun, aside bool
	// announced is how many more words belong to a change word.
	announced int
}

func (s *sentence) introduces() bool { return !s.begun || s.announced > 0 }

func (s *sentence) read(word string) {
	const reach = 5
	word = strings.ToLower(word)
	switch {
	case strings.HasSuffix(word, ".") && !isListed(" e.g. i.e. ", strings.TrimPrefix(word, "(")):
		*s = sentence{}
	case s.aside || isListed(asideWords, word):
		*s = sentence{begun: true, aside: true}
	case isListed(changeWords, word) || !s.begun && word == "call":
		*s = sentence{begun: true, announced: reach}
	case strings.HasPrefix(word, "("):
		*s = sentence{begun: true}
	default:
		*s = sentence{begun: true, announced: s.announced - 1}
	}
}

// mention is a name in a message.
type mention struct {
	name string
	// claimed says that the wording gives it as this repository's own. A message
	// also explains other software, whose names belong nowhere here.
	claimed bool
}

// mentionsIn returns a message's names, once each.
func mentionsIn(message *gitsrc.Message) (mentions []mention) {
	const mostRead = 200 // of a pasted change log, say
	workDone := plansHeading().Split(ownProse(message), 2)[0]
	for i, text := range []string{message.Subject, workDone} {
		var context sentence
		inSubject := i == 0
		text = bullet().ReplaceAllString(notOurs().ReplaceAllString(text, " _ "), ". ")
		for field := range strings.FieldsSeq(strings.ReplaceAll(text, `\n`, " ")) {
			introduced := context.introduces() && !strings.HasPrefix(field, "(")
			for _, word := range nameShape().FindAllString(field, -1) {
				for _, name := range namesIn(word) {
					claimed := inSubject || introduced
					if !strings.ContainsAny(word, "/(") && isOftenForeign(name) {
						claimed = introduced && (inSubject || name != strings.ToUpper(name))
					}
					if at := slices.IndexFunc(mentions, func(m mention) bool { return m.name == name }); at >= 0 {
						mentions[at].claimed = mentions[at].claimed || claimed
					} else if len(mentions) < mostRead {
						mentions = append(mentions, mention{name, claimed})
					}
				}
			}
			context.read(field)
		}
	}
	return mentions
}

// ownProse returns the body's prose, less the messages that GitHub lists when it
// squashes a pull request. Nobody wrote those for this commit, and later steps
// may have taken their names away.
func ownProse(message *gitsrc.Message) string {
	const step = "\n\n* "
	prose := "\n\n" + message.Prose()
	if strings.Count(prose, step) > 1 && pullRequestNumber().MatchString(message.Subject) {
		prose, _, _ = strings.Cut(prose, step)
	}
	return strings.TrimPrefix(prose, "\n\n")
}
