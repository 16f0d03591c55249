package evidence

import (
	"regexp"
	"slices"
	"sync"

	"review/gitsrc/outline"
)

const maxLoneKeys = 8

// keyPattern matches a call whose first argument is a dotted name in quotes, as
// translations and settings are looked up. A short last part is more likely a
// file's extension.
var keyPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\(["']((?:[A-Za-z]\w*\.)+([A-Za-z]\w{4,}))["']`)
})

// LoneKeys lists the keys that an edit's added lines look up and whose last
// part is in no other file. No excerpt could show such an absence.
func (s *Source) LoneKeys(edit Edit) []Excerpt {
	if outline.IsTest(edit.Path) {
		return nil
	}
	elsewhere := func(file string) bool { return file != edit.Path }
	var keys []string
	for _, line := range edit.Lines {
		if line.Mark != Added {
			continue
		}
		for _, match := range keyPattern().FindAllStringSubmatch(line.Text, -1) {
			if len(keys) < maxLoneKeys && !slices.Contains(keys, match[1]) && !slices.ContainsFunc(s.After.Mentioning(match[2]), elsewhere) {
				keys = append(keys, match[1])
			}
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return []Excerpt{List("keys that no other file has", keys)}
}
