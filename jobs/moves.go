package jobs

import (
	"cmp"
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/jobs/evidence"
)

// predecessorBytes is the deleted code that is shown with one item.
const predecessorBytes = 4 << 10

// showPredecessors shows each deleted function with the item that adds most of
// its words or else its name, so that what a move or a merger loses can be seen,
// and what it only carries along is not taken for new.
func showPredecessors(source *evidence.Source, files []*index.File, items []*item) {
	var deleted []evidence.Excerpt
	for _, file := range files {
		deleted = append(deleted, source.Unreplaced(file)...)
	}
	if len(deleted) == 0 {
		return
	}
	adders, predecessors := addersOfWords(items), map[*item][]evidence.Excerpt{}
	added := map[string]*item{}
	for _, it := range items {
		if !slices.ContainsFunc(it.Lines, func(line evidence.Line) bool { return line.Mark != evidence.Added }) {
			added[it.Symbol] = it
		}
	}
	for _, old := range deleted {
		heir := cmp.Or(addingMost(wordsOf(old, evidence.Removed), adders), added[old.Symbol])
		if heir == nil {
			continue
		}
		if old.Role = "deleted"; isCopy(heir, old) {
			old.Role, old.Lines = "moved unchanged", old.Lines[:1]
		}
		predecessors[heir] = append(predecessors[heir], old)
	}
	for it, old := range predecessors {
		it.context = append(evidence.Within(predecessorBytes, old), it.context...)
	}
}

// addingMost returns the item that adds two thirds of the words or more, or nil.
func addingMost(words []string, adders map[string][]*item) *item {
	const fewestWords, mostAdders = 5, 64
	var best *item
	votes := map[*item]int{}
	for _, word := range words {
		if len(adders[word]) > mostAdders { // it points to no one
			continue
		}
		for _, it := range adders[word] {
			if votes[it]++; votes[it] > votes[best] {
				best = it
			}
		}
	}
	if best == nil {
		return nil
	}
	if shared := countShared(words, wordsOf(best.Excerpt, evidence.Added)); shared < fewestWords || 3*shared < 2*len(words) {
		return nil
	}
	return best
}

// isCopy reports whether an item ends in the very lines of a deleted function.
func isCopy(it *item, old evidence.Excerpt) bool {
	return slices.EqualFunc(it.Lines[max(len(it.Lines)-len(old.Lines), 0):], old.Lines, func(a, b evidence.Line) bool { return a.Text == b.Text })
}

// addersOfWords maps each telling word to the items whose added lines hold it.
func addersOfWords(items []*item) map[string][]*item {
	adders := map[string][]*item{}
	for _, it := range items {
		for _, word := range wordsOf(it.Excerpt, evidence.Added) {
			adders[word] = append(adders[word], it)
		}
	}
	return adders
}

// wordsOf returns the telling words of the lines with a mark, each once.
func wordsOf(excerpt evidence.Excerpt, mark evidence.Mark) []string {
	var text strings.Builder
	for _, line := range excerpt.Lines {
		if line.Mark == mark {
			text.WriteString(line.Text + "\n")
		}
	}
	return tellingWords(text.String())
}
