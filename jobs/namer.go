package jobs

import (
	"slices"

	"review/criteria"
	"review/jobs/evidence"
)

const neighbourBytes = 1000

// nameItems makes an item of each new or renamed declaration. It leaves the
// body out, so that work on the body does not reopen the question of the name.
func nameItems(source *evidence.Source, _ *criteria.Set) ([]*item, error) {
	var items []*item
	for _, file := range outlined(source) {
		for _, decl := range chosenNames(file) {
			heading := source.Declaration(source.After, file.Ref(decl), 1)
			heading.Lines = slices.DeleteFunc(heading.Lines, func(line evidence.Line) bool { return line.Mark == evidence.Omitted })
			items = append(items, &item{Excerpt: heading.Marked(file.Hunks...), context: evidence.Within(neighbourBytes, []evidence.Excerpt{source.Neighbours(file, decl)})})
		}
	}
	return items, nil
}
