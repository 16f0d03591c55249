package jobs

import (
	"slices"

	"review/criteria"
	"review/gitsrc/outline"
	"review/jobs/evidence"
)

// testedBytes bounds the functions that are shown with one test.
const testedBytes = 3500

// testItems makes an item of each added or altered test.
func testItems(source *evidence.Source, _ *criteria.Set) ([]*item, error) {
	var items []*item
	for _, file := range outlined(source) {
		if !slices.ContainsFunc(file.Touched, func(decl *outline.Decl) bool { return decl.Kind == outline.Test }) {
			continue
		}
		for _, edit := range source.Edits(file) {
			// A part of a test cannot show that the whole fails to check something.
			if edit.Function != nil && edit.Function.Kind == outline.Test && edit.Role == "" {
				items = append(items, &item{Excerpt: edit.Excerpt, context: evidence.Within(testedBytes, source.Used(edit))})
			}
		}
	}
	return items, nil
}
