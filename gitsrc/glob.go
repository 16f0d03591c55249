package gitsrc

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs are written as in .gitignore. One with no slash before its end matches at
// any depth, one that ends in a slash matches only folders, and ! makes an exception.

// MatchAny reports whether the globs select a file: the last that matches it, or a folder above it, decides.
func MatchAny(globs []string, file string) bool {
	for _, glob := range slices.Backward(globs) {
		glob, negated := strings.CutPrefix(glob, "!")
		if matches(glob, file, false) || doublestar.MatchUnvalidated(anchored(glob)+"/**/*", file) {
			return !negated
		}
	}
	return false
}

// Ignores reports whether git would ignore a file by these globs. No exception
// reaches into an ignored folder, and one for a folder frees none of its files from other globs.
func Ignores(globs []string, file string) bool {
	for end := 0; len(globs) > 0 && end <= len(file); end++ {
		if end < len(file) && file[end] != '/' {
			continue
		}
		for _, glob := range slices.Backward(globs) {
			if glob, negated := strings.CutPrefix(glob, "!"); matches(glob, file[:end], end < len(file)) {
				if !negated {
					return true
				}
				break
			}
		}
	}
	return false
}

func matches(glob, name string, isFolder bool) bool {
	pattern := anchored(glob)
	if strings.HasSuffix(pattern, "/**") { // what is inside, and not the folder itself
		pattern += "/*"
	}
	return (isFolder || !strings.HasSuffix(glob, "/")) && doublestar.MatchUnvalidated(pattern, name)
}

// anchored turns a glob in git's style into one that matches a whole path.
func anchored(glob string) string {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		return "**/" + glob
	}
	return strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
}
