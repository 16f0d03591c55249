package evidence

import (
	"path"
	"slices"
	"strings"

	"review/gitsrc/outline"
)

// IsManual admits prose about how things are now, which a change log is not.
func IsManual(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".adoc"}, strings.ToLower(path.Ext(file))) && !isChangeLog(file) && !outline.IsFixture(file) && !Withheld(file)
}

func isChangeLog(file string) bool {
	return outline.Language(file) == "" && slices.ContainsFunc(outline.Words(strings.ToLower(file)), func(word string) bool {
		return slices.Contains([]string{"changelog", "changes", "changeset", "news", "history"}, word)
	})
}
