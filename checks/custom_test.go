package checks

import (
	"fmt"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

func TestRulesFollowTheCustom(t *testing.T) {
	const plain = "package a\n"
	for rule, breach := range map[string]string{
		"comment-restates-code":  plain + "func f() {\n// Close the file\nfile.Close()\n}\n",
		"commented-out-code":     plain + "func f() {\n// total := sum(rows)\ng()\n}\n",
		"todo-without-reference": plain + "// TODO: retry\n",
		"code-without-tests":     plain + numberedLines(60, "var v%d int\n"),
	} {
		for breaches, want := range map[int]int{1: 1, fewestForACustom: 0} {
			repo := gittest.New(t)
			repo.Commit("Start the tests", gittest.Files{"a_test.go": plain})
			for i := range fewestForACustom {
				files := gittest.Files{fmt.Sprintf("a%d.go", i): breach}
				if i >= breaches {
					files = gittest.Files{fmt.Sprintf("a%d.go", i): plain, fmt.Sprintf("a%d_test.go", i): plain}
				}
				repo.Commit("Add a file", files)
			}
			repo.Stage(gittest.Files{"new.go": breach})
			if got := findingsOf(t, rule, repo, gitsrc.Spec{}); len(got) != want {
				t.Errorf("%s after %d breaches: got %q, want %d findings", rule, breaches, placesOf(got), want)
			}
		}
	}
}
