package jobs

import (
	"cmp"
	"slices"

	"review/criteria"
	"review/gitsrc/outline"
	"review/jobs/evidence"
)

const (
	// documentBytes bounds the prose of one change, so that a rewritten manual
	// never costs more than a packet.
	documentBytes = 8 << 10
	// describedBytes is the code shown with one edit to a document.
	describedBytes = 4 << 10
)

// documentItems makes an item of each edit to a document that shares words with
// the changed code, and shows that code with it, so that the two can be compared.
func documentItems(source *evidence.Source, rules *criteria.Set, code []*item) []*item {
	var edits []evidence.Excerpt
	for _, file := range source.Files {
		if evidence.IsManual(file.Path) && !file.Deleted() && !mayHoldDefects(file.Path, file.New.Text, rules) {
			for _, edit := range source.Edits(file) {
				edits = append(edits, edit.Excerpt)
			}
		}
	}
	if edits = evidence.Within(documentBytes, edits); len(edits) == 0 {
		return nil
	}
	// A document is true or false of the product, whatever its tests say.
	code = slices.DeleteFunc(slices.Clone(code), func(it *item) bool { return outline.IsTest(it.Path) })
	users := addersOfWords(code)
	var items []*item
	for _, edit := range edits {
		if described := describedBy(edit, code, users); len(described) > 0 {
			items = append(items, &item{Excerpt: edit, context: evidence.Within(describedBytes, described)})
		}
	}
	return items
}

// describedBy ranks the code that shares words with an edit. A word counts for
// less the more items use it.
func describedBy(edit evidence.Excerpt, code []*item, users map[string][]*item) []evidence.Excerpt {
	scores := map[*item]float64{}
	for _, word := range wordsOf(edit, evidence.Added) {
		for _, it := range users[word] {
			scores[it] += 1 / float64(len(users[word]))
		}
	}
	ranked := slices.DeleteFunc(slices.Clone(code), func(it *item) bool { return scores[it] == 0 })
	slices.SortStableFunc(ranked, func(a, b *item) int { return cmp.Compare(scores[b], scores[a]) })
	excerpts := make([]evidence.Excerpt, len(ranked))
	for i, it := range ranked {
		excerpts[i] = it.Excerpt
	}
	return excerpts
}
