package checks

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
)

var messageNamesUnknown = &Check{
	Rule: criteria.Rule{
		ID: "message-names-unknown", Severity: criteria.Consider,
		Summary: "The message names an identifier or a file that is in neither the change nor the repository.",
		Detail: "The name is misspelt, was changed after the message was written, or never existed, and a search for it will fail. " +
			"A name is a word in camelCase or snake_case, a call, a path, or a word in backticks. " +
			"Brands such as gRPC, placeholders, links, pasted output, names from earlier subjects, the steps of a squashed pull request, and names that the body mentions only as background are spared.",
	},
	OfMessage: true,
	Run: func(in *Input) []report.Finding {
		const mostNamed = 5
		var unknown []string
		// The message of an update retells the dependency's own changes.
		if files := in.Change.Change.Files; len(files) > 0 && !slices.ContainsFunc(files, func(file *gitsrc.File) bool { return !listsDependencies(file.Path) }) {
			return nil
		}
		for _, name := range claimedNames(in) {
			if len(unknown) < mostNamed && !isKnown(in, name) {
				unknown = append(unknown, name)
			}
		}
		if len(unknown) == 0 {
			return nil
		}
		return []report.Finding{{
			Message: fmt.Sprintf("the message names %s, which neither the change nor the repository holds", strings.Join(unknown, ", ")),
			Fix:     "Use the name that the code uses.",
		}}
	},
}

var (
	// notOurs matches links, addresses, mentions, other projects' issues,
	// quoted output, paths outside the repository, patterns, queries, branches and the
	// names of other programs' options and rules; then emoji, locales, arguments, families
	// of names, and credits.
	notOurs = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\w+://\S+|\S*@\S+|\S+#\d+|\b(?:\w[\w-]*\.)+(?:com|org|net|io|dev|in)/\S+|"[^"\n]*"|\B[~/$][\w/.-]+|\w:\\\S+|` +
			`\S+\{\S+|<\w+>|\B[?&]\w+=|\b(?i:enable|disable)\s+\S+|\b[a-z]+\.[a-z]+\.sh\b|\b(?:fix|feat|feature|bugfix|origin)/\S+|\S+\s+(?:warn|warnings?|lint|rule|mode)\b|\b(?:camelCase|snake_case)\b|` +
			`\B:\w+:\B|\b[a-z]{2}_[A-Z]{2}\b|(?:\S+\s+)?\bbranch\b(?:\s+\S+)?|\b\([^()\n]+\)|\[[^\]\n]*\]\(\S+\)|\w+\.{3}|\w+\s+(?:functions|methods|events|support)\b|` +
			`\b(?i:(?:fix|patch|feature|idea|report)\s+(?:from|by)|thanks(?:\s+to)?)\s+\S+`)
	})
	pullRequestNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(#\d+\)$`) })
	nameShape         = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`?[\\w./*-]*[\\w*](?:\\(\\))?[(`]?") })
)

// changeWords announce that what follows is a part of the change.
const changeWords = " add added adding adds calls change changes create creates delete deleted deletes drop dropped drops " +
	"export exports expose exposes extract extracted extracts fix fixed fixes implement implements introduce introduced introduces " +
	"move moved moves new now refactor refactored refactors remove removed removes rename renamed renames replace replaced replaces " +
	"rewrite rewrites see split update updated updates use uses wire wires "

// sentence follows a text word by word, to tell whether the next word is being
// introduced as a part of the change.
type sentence struct {
	begun bool
	// How many more words follow a change word, or a denial such as "instead of".
	announced, denied int
}

func (s *sentence) introduces() bool { return !s.begun || s.announced > 0 }

func (s *sentence) read(word string) {
	const reach = 5
	word = strings.ToLower(word)
	switch {
	case word == "-" || word == "*" || strings.HasSuffix(word, ".") && !isListed(" e.g. i.e. ", strings.TrimPrefix(word, "(")):
		*s = sentence{}
	case isListed(" instead without avoid avoids than not never which ", word):
		*s = sentence{begun: true, denied: reach}
	case s.denied <= 0 && (isListed(changeWords, word) || !s.begun && word == "call"):
		*s = sentence{begun: true, announced: reach}
	default:
		*s = sentence{begun: true, announced: s.announced - 1, denied: s.denied - 1}
	}
}

// claimedNames returns the names that the message gives as this repository's
// own, once each. A body also explains other software, whose names belong
// nowhere here, so there a name counts only if it is introduced, or resembles
// one that the change touches.
func claimedNames(in *Input) (names []string) {
	const mostRead = 200 // of a pasted change log, say
	for i, text := range []string{in.Message.Subject, withoutSquashedSteps(in.Message)} {
		var context sentence
		inSubject := i == 0
		for field := range strings.FieldsSeq(strings.ReplaceAll(notOurs().ReplaceAllString(text, " _ "), `\n`, " ")) {
			for _, word := range nameShape().FindAllString(field, -1) {
				for _, name := range namesIn(word) {
					claimed := inSubject || context.introduces()
					if name == strings.ToUpper(name) { // mostly the system's macros and variables
						claimed = inSubject && context.introduces()
					}
					if len(names) < mostRead && !slices.Contains(names, name) && (claimed || resemblesTouched(in, name)) {
						names = append(names, name)
					}
				}
			}
			context.read(field)
		}
	}
	return names
}

// withoutSquashedSteps returns the body's prose, less the messages that GitHub
// lists when it squashes a pull request. Their names were right at the time, but
// later steps may have taken them away.
func withoutSquashedSteps(message *gitsrc.Message) string {
	const step = "\n\n* "
	prose := "\n\n" + message.Prose()
	if strings.Count(prose, step) > 1 && pullRequestNumber().MatchString(message.Subject) {
		prose, _, _ = strings.Cut(prose, step)
	}
	return prose
}

// resemblesTouched reports whether most of a name's words are those of a
// declaration in the change.
func resemblesTouched(in *Input, name string) bool {
	words := outline.Words(name)
	resembles := func(decl *outline.Decl) bool {
		shared := slices.DeleteFunc(outline.Words(decl.Name), func(word string) bool { return !slices.Contains(words, word) })
		return len(shared) > 1 && 2*len(shared) > len(words)
	}
	return slices.ContainsFunc(in.Files, func(file *index.File) bool { return slices.ContainsFunc(file.Touched, resembles) })
}

// namesIn returns the file or the identifiers that one word names.
func namesIn(word string) (names []string) {
	quoted := len(word) > 2 && word[0] == '`' && word[len(word)-1] == '`'
	word = strings.Trim(word, "`")
	called := strings.HasSuffix(word, "()")
	word = strings.Trim(strings.TrimPrefix(word, "./"), "()")
	switch {
	case strings.Contains(word, "*") || isPlaceholder(word): // a family of names, or an example
		return nil
	case strings.HasPrefix(word, "-"), strings.HasPrefix(word, ".") && strings.Contains(word, "/") && !isFileName(word): // a flag; a tool's folder
		return nil
	case isFileName(word) && isFileName(path.Dir(word)): // a.go/b.go
		return []string{path.Base(word)}
	case isFileName(word):
		return []string{word}
	}
	if test, _, isCase := strings.Cut(word, "/"); isCase && strings.HasPrefix(test, "Test") { // cases are named at run time
		word = test
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("./-", r) })
	for i, part := range parts {
		if isIdentifier(part, called && i == len(parts)-1 || quoted && !strings.ContainsAny(word, "/-")) {
			names = append(names, part)
		}
	}
	return names
}

// isPlaceholder reports whether a name stands for any name, as NewXxx and someRule do.
func isPlaceholder(name string) bool {
	words := outline.Words(path.Base(name))
	return strings.Contains(strings.ToLower(name), "xxx") || len(words) > 1 && isListed(" my some your ", words[0]) ||
		slices.ContainsFunc(words, func(word string) bool { return isListed(" foo foobar baz xyz ", word) })
}

func isFileName(word string) bool {
	extension := path.Ext(word)
	if !strings.Contains(word, "/") && (len(extension) < len(".go") || extension == ".js" && !strings.ContainsAny(word, "_-")) {
		return false // "i.e", "Node.js"
	}
	isMember := isListed(" .json .sql ", extension) && !strings.Contains(word, "/") && word != strings.ToLower(word) // Response.json
	known := outline.Language(word) != "" || isListed(" .md .json .yml .yaml .toml ", extension)
	return known && !isMember && extension == strings.ToLower(extension) && len(path.Base(word)) > len(extension) && !strings.Contains(word, "..")
}

const (
	// A capitalised name is more often a product's than a declaration's, unless
	// it opens or ends as declarations do.
	codeOpenings = " add build check close create delete do err find get handle has init is load make must new parse read remove run set test update validate with write "
	codeEndings  = " builder cache client config context factory func handler helper impl manager options parser reader request response service store test writer "
	brandEndings = " os bsd suse db ql js tls rpc "
)

// isIdentifier reports whether a word is shaped like a name in code. One that
// is marked as code, by backticks or a call, needs no shape.
func isIdentifier(word string, marked bool) bool {
	const shortest = 4
	words := outline.Words(word)
	isHash := strings.Trim(word, "0123456789abcdef") == ""
	switch {
	case len(word) < shortest || len(words) == 0 || unicode.IsDigit(rune(word[0])) || isHash:
		return false
	case marked:
		return len(words) > 1 || word != strings.ToUpper(word) // not an acronym, such as `CRLF`
	case len(words) < 2:
		return false
	}
	first, last := words[0], words[len(words)-1]
	switch {
	case strings.Contains(word, "_"):
		return len(last) > 1 && !strings.HasSuffix(last, "64") // neither option_x nor linux_arm64
	case unicode.IsUpper(rune(word[0])):
		return isListed(codeOpenings, first) || isListed(codeEndings, last)
	}
	return len(first) > 1 && (isListed(codeOpenings, first) || !isListed(brandEndings, last))
}
