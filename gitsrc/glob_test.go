package gitsrc_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

func TestExcludesAgreeWithGit(t *testing.T) {
	repo, all := gittest.New(t), []string{"a.py", "b.js", "build/a.py", "scripts/build", "tests/b.js", "tests/unit/a.py", "web/tests/a.py"}
	for _, file := range all {
		repo.Write(files{file: "1\n"})
	}
	globs := []string{"*", "*/", "*.py", "/a.py", "build", "build/", "tests", "tests/*", "tests/**", "tests/unit/", "**/tests/*.py", "web/**/a.py"}
	rapid.Check(t, func(t *rapid.T) {
		var chosen []string
		for range rapid.IntRange(1, 4).Draw(t, "count") {
			chosen = append(chosen, rapid.SampledFrom([]string{"", "!"}).Draw(t, "sign")+rapid.SampledFrom(globs).Draw(t, "glob"))
		}
		repo.Write(files{".git/info/exclude": strings.Join(chosen, "\n") + "\n"})
		kept := slices.DeleteFunc(slices.Clone(all), func(file string) bool { return gitsrc.Ignores(chosen, file) })
		if want := strings.Fields(repo.Git("ls-files", "--others", "--exclude-standard")); !slices.Equal(kept, want) {
			t.Errorf("%q keeps %q, and git %q", chosen, kept, want)
		}
	})
}
