package checks

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// This file reads what messages and changelogs say of a removal. Anyone can write these words,
// so they spare nothing unless more than tests has changed.

const (
	testWords     = " test tests spec specs "
	removalWords  = " revert reverts reverted remove removes removed removing removal drop drops dropped delete deleted disable disallow deprecate deprecated don longer "
	obsoleteWords = " obsolete deprecated outdated stale unused unneeded incompatible longer anymore "
	needlessWords = " need needed old dead legacy invalid unnecessary useless superfluous redundant duplicate duplicated covered "
)

// announcesRemoval reports whether a subject says that something other than a test goes.
func announcesRemoval(subject string) bool {
	subject = strings.NewReplacer("Do not ", "don't ", "do not ", "don't ").Replace(subject)
	clauses := strings.Split(subject, " and ") // "Drop the cache and its tests"
	return slices.ContainsFunc(clauses, func(clause string) bool { return hasWord(clause, removalWords) && !hasWord(clause, testWords) })
}

// callsTests reports whether a line of a message speaks of tests with one of the words.
func callsTests(change *index.Change, words string) bool {
	return slices.ContainsFunc(change.Parts, func(part *index.Change) bool {
		return slices.ContainsFunc(strings.Split(part.Message.Text(), "\n"), func(line string) bool { return hasWord(line, testWords) && hasWord(line, words) })
	})
}

// isInChangelog reports whether a new entry announces a removal, or is in the words of the test's title.
func isInChangelog(in *Input, t *trace) bool {
	for _, file := range in.Files {
		if !outline.IsChangeLog(file.Path) {
			continue
		}
		for _, line := range file.AddedLines() {
			if announcesRemoval(line) || t.isToldBy(line) {
				return true
			}
		}
	}
	return false
}

// isToldBy reports whether prose has half the words of the test's title, and two at least.
func (t *trace) isToldBy(prose string) bool {
	shared := t.title.countIn(wordSet{}.addTopics(prose))
	return shared >= 2 && 2*shared >= len(t.title)
}
