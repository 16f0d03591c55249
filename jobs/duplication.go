package jobs

import (
	"review/criteria"
	"review/jobs/evidence"
)

const (
	// duplicateLines is enough to tell what a declaration is for.
	duplicateLines = 24
	similarBytes   = 2000
)

// duplicationItems makes an item of each new declaration.
func duplicationItems(source *evidence.Source, _ *criteria.Set) ([]*item, error) {
	var items []*item
	for _, file := range outlined(source) {
		for _, decl := range chosenNames(file) {
			shown := source.Declaration(source.After, file.Ref(decl), duplicateLines)
			items = append(items, &item{Excerpt: shown.Marked(file.Hunks...), context: evidence.Within(similarBytes, source.Similar(file, decl, shown))})
		}
	}
	return items, nil
}
