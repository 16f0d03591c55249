package checks

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// trace is what removed test code can be recognised by, wherever it went.
type trace struct {
	file *index.File
	test *outline.Decl
	// title and body are its topics, and own those that the rest of its file lacks.
	title, body, own wordSet
	// names are the identifiers that it takes from elsewhere. Its comments and
	// variables match the product's only by chance.
	names wordSet
	// subject is the call that says most about it, or "".
	subject string
	// about holds the topics of its title and those that its names alone bring
	// to the file, but for the subject's, which any edit to the subject has too.
	about wordSet
}

// longTest is the number of topics from which a test makes too many calls for
// its subject to be told, unless its title names one.
const longTest = 10

var assignedNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:\w+ )*?(\$?\w+(?:, \w+)*) :?= `) })

// traceOf reads the chosen lines of an old test. Staying holds the topics of the
// file's other lines.
func traceOf(in *Input, file *index.File, test *outline.Decl, isChosen func(line int) bool, staying wordSet) *trace {
	t := &trace{file: file, test: test, title: wordSet{}, body: wordSet{}, names: wordSet{}}
	locals := wordSet{}
	for number := test.Start; number <= test.End; number++ {
		line := file.Old.Line(number)
		if assigned := assignedNames().FindStringSubmatch(line); assigned != nil {
			locals.addNames(assigned[1])
		}
		if !isChosen(number) || outline.IsCommentLine(file.OldOutline.Comments, number) {
			continue
		}
		t.names.addNames(line)
		if number == test.Line {
			t.title.addTopics(test.Name)
			line = strings.Replace(line, test.Name, "", 1)
		}
		t.body.addTopics(line)
	}
	maps.DeleteFunc(t.names, func(name string, _ bool) bool { return locals[name] && !slices.Contains(test.Calls, name) })
	t.own = t.body.without(staying)
	maps.Copy(t.own, t.title.without(staying))
	t.subject = subjectOf(in.After, t)
	t.about = maps.Clone(t.title)
	for name := range t.names {
		maps.Copy(t.about, wordSet{}.addTopics(name).without(staying))
	}
	t.about = t.about.without(wordSet{}.addTopics(t.subject))
	maps.DeleteFunc(t.about, func(word string, _ bool) bool { return len(word) < 3 || word[0] <= '9' })
	return t
}

// suits reports whether code with these topics may be on the same subject.
func (t *trace) suits(topics wordSet) bool {
	subject := wordSet{}.addTopics(t.subject)
	return len(subject.without(topics)) == 0 || (len(t.body) >= longTest && subject.shareIn(t.title) < 1)
}

// expectsRefusal reports whether the test is of something that must fail. Lifting
// a restriction removes that behaviour, and may remove no name.
func (t *trace) expectsRefusal() bool {
	return hasWord(t.test.Name, " reject rejects invalid bad illegal missing fails throws raises error errors ") ||
		slices.ContainsFunc(t.test.Calls, func(name string) bool { return t.names[name] && hasWord(name, " raises throws throw ") })
}

// subjectOf prefers a call that the product declares, then one that the title
// names, then one that few files mention.
func subjectOf(tree *index.Index, t *trace) (subject string) {
	var best []int
	for _, name := range t.test.Calls {
		topics := wordSet{}.addTopics(name)
		if !t.names[name] || len(topics) == 0 || hasWord(name, " assert expect ") {
			continue
		}
		isDeclared := slices.ContainsFunc(tree.Declaring(name), isProduct)
		rank := []int{count(isDeclared), count(topics.shareIn(t.title) == 1), -len(tree.Mentioning(name))}
		if slices.Compare(rank, best) > 0 {
			subject, best = name, rank
		}
	}
	return subject
}

type wordSet map[string]bool

func (s wordSet) addNames(text string) wordSet {
	for name := range outline.Identifiers(text) {
		s[name] = true
	}
	return s
}

// commonWords say nothing of what a test is about: they are grammar, keywords,
// and the vocabulary of test frameworks.
var commonWords = sync.OnceValue(func() wordSet {
	return wordSet{}.addNames(`a an and are as at be by can do does for from has have if in is it its of on or not that the to when with
		async await class const def else end fn fun func function import int let mut new nil none null pub public return self str string this true false use val var void
		actual assert eq equal err errorf expect expected fatal fatalf got impl require result same should skip spec t test tests testing unwrap want`)
})

// addTopics adds the stems of the words in names and prose.
func (s wordSet) addTopics(text string) wordSet {
	for _, word := range outline.Words(text) {
		if !commonWords()[word] {
			s[topicOf(word)] = true
		}
	}
	return s
}

// topicOf gives the forms of a word one spelling, and the words for failing too:
// a test of what throws is about the code that raises.
func topicOf(word string) string {
	if word[0] <= '9' {
		return word
	}
	if root := strings.TrimRight(word, "0123456789"); len(root) > 3 { // loop1, but not utf8
		word = root
	}
	for _, ending := range []string{"ing", "ion", "ies", "ed", "es", "s", "e", "y"} {
		if root, found := strings.CutSuffix(word, ending); found && len(root) >= 3 {
			word = root
			break
		}
	}
	if isListed(" error except throw rais panic ", word) {
		return "error"
	}
	return word
}

func (s wordSet) without(other wordSet) wordSet {
	rest := maps.Clone(s)
	maps.DeleteFunc(rest, func(word string, _ bool) bool { return other[word] })
	return rest
}

func (s wordSet) countIn(other wordSet) (shared int) {
	for word := range s {
		shared += count(other[word])
	}
	return shared
}

// shareIn is 0 for an empty set.
func (s wordSet) shareIn(other wordSet) float64 {
	return float64(s.countIn(other)) / float64(max(1, len(s)))
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func isProduct(file string) bool {
	return outline.Language(file) != "" && !outline.IsTest(file) && !outline.IsFixture(file)
}

// fileTopics is the same for a file and for the file of its tests.
func fileTopics(file string) wordSet {
	return wordSet{}.addTopics(strings.TrimSuffix(path.Base(file), path.Ext(file)))
}
