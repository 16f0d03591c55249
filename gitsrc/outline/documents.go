package outline

import (
	"path"
	"slices"
	"strings"
)

// IsDocument reports whether a file is prose in a markup language.
func IsDocument(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".adoc"}, strings.ToLower(path.Ext(file)))
}

// IsProse also admits plain text, but for the build files that are named like it.
func IsProse(file string) bool {
	name := strings.ToLower(path.Base(file))
	if path.Ext(name) == ".txt" {
		return name != "cmakelists.txt" && !strings.Contains(name, "requirements") && !strings.Contains(name, "constraints")
	}
	return IsDocument(file)
}

// IsChangeLog reports whether a file tells how things changed, and not how they are.
func IsChangeLog(file string) bool {
	return Language(file) == "" && slices.ContainsFunc(Words(strings.ToLower(file)), func(word string) bool {
		return listed("changelog changes changeset news history upgrading", word)
	})
}

// IsLocalised reports whether a file is in a folder of wording for each language.
func IsLocalised(file string) bool {
	return slices.ContainsFunc(Words(path.Dir(file)), func(word string) bool {
		return listed("locale locales localization localisation i18n l10n translations", word)
	})
}
