package jobs

import (
	"slices"

	"review/criteria"
	"review/gitsrc/outline"
	"review/jobs/evidence"
)

// Bytes of the functions that are shown with one test. An old test is judged
// only on what the change touches, which Used ranks first.
const (
	testedBytes      = 3500
	testedByOldBytes = 1200
)

// testItems makes an item of each added or altered test.
func testItems(source *evidence.Source, _ *criteria.Set) ([]*item, error) {
	var items []*item
	for _, file := range outlined(source) {
		if !slices.ContainsFunc(file.Touched, func(decl *outline.Decl) bool { return decl.Kind == outline.Test }) {
			continue
		}
		for _, edit := range source.Edits(file) {
			// A part of a test cannot show that the whole fails to check something.
			if edit.Function != nil && edit.Function.Kind == outline.Test && edit.Role == "" && !edit.Mechanical {
				limit := testedByOldBytes
				if slices.Contains(file.Declared, edit.Function) {
					limit = testedBytes
				}
				items = append(items, &item{Excerpt: edit.Excerpt, context: source.Used(edit, limit)})
			}
		}
	}
	return items, nil
}
