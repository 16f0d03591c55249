package jobs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"review/gitsrc/outline"
	"review/jobs/evidence"
)

const (
	// counterpartBytes holds a few lines from each of some files.
	counterpartBytes = 1000
	maxCounterparts  = 4
	// maxNamers is how many items may change a name that still tells which belong together.
	maxNamers = 8
)

// isDeclarative reports whether a file is tied to code by the names in it, and by no call.
func isDeclarative(file string) bool {
	language := outline.Language(file)
	return language == "" || language == "sql"
}

// showCounterparts shows each edit to a schema, a template or a setting with the
// changed lines of code that have its names, as the two must agree.
func showCounterparts(items []*item) {
	if !slices.ContainsFunc(items, func(it *item) bool { return isDeclarative(it.Path) }) {
		return
	}
	namers := map[string][]namer{}
	for _, it := range items {
		if !isDeclarative(it.Path) && !outline.IsTest(it.Path) {
			for name, at := range changedNames(it.Excerpt) {
				namers[name] = append(namers[name], namer{it, at})
			}
		}
	}
	maps.DeleteFunc(namers, func(_ string, all []namer) bool { return len(all) > maxNamers })
	for _, it := range items {
		if isDeclarative(it.Path) {
			it.context = append(it.context, evidence.Within(counterpartBytes, counterparts(it, namers))...)
		}
	}
}

// namer is an item, and the first of its changed lines that has some name.
type namer struct {
	*item

	at int
}

// counterparts takes the rarest names first.
func counterparts(it *item, namers map[string][]namer) (excerpts []evidence.Excerpt) {
	names := slices.SortedFunc(maps.Keys(changedNames(it.Excerpt)), func(a, b string) int {
		return cmp.Or(len(namers[a])-len(namers[b]), cmp.Compare(a, b))
	})
	var shown []namer
	for _, name := range names {
		for _, n := range namers[name] {
			isNear := func(other namer) bool { return other.item == n.item && max(other.at-n.at, n.at-other.at) <= 2 }
			if len(shown) < maxCounterparts && !slices.ContainsFunc(shown, isNear) {
				lines := n.Lines[max(n.at-1, 0):min(n.at+3, len(n.Lines))]
				shown, excerpts = append(shown, n), append(excerpts, evidence.Excerpt{Path: n.Path, Symbol: n.Symbol, Lines: lines})
			}
		}
	}
	return excerpts
}

// changedNames finds the names of two words or more on an excerpt's changed lines,
// where job_desc, job-desc and jobDesc are one. An added line counts before a removed one.
func changedNames(excerpt evidence.Excerpt) map[string]int {
	names := map[string]int{}
	for at, line := range excerpt.Lines {
		if !line.Changed() {
			continue
		}
		for name := range outline.Identifiers(strings.ReplaceAll(line.Text, "-", "_")) {
			words := outline.Words(name)
			name = strings.Join(words, " ")
			if first, known := names[name]; len(words) > 1 && (!known || excerpt.Lines[first].Mark == evidence.Removed && line.Mark == evidence.Added) {
				names[name] = at
			}
		}
	}
	return names
}
