package checks

import (
	"os"
	"path/filepath"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/index"
)

// FuzzChecks gives every check one text as the message, as code and as settings.
func FuzzChecks(f *testing.F) {
	f.Add("package a\n\n// TODO x := y()\nfunc TestA(t *testing.T) { t.Skip() } //nolint\n<<<<<<< a\n")
	f.Add("Fixed `a.b()` in docs/a.md\n\ndef test_a():\n    assert 1 == 1  # noqa review:ignore all why\n")
	f.Add("checks = ['inherit', '-SA*']\nskip = ['a']\n[thresholds.message-no-body]\nlines = 9\n")
	f.Fuzz(func(t *testing.T, text string) {
		repo := gittest.New(t)
		before, after := gittest.Files{}, gittest.Files{}
		for _, name := range []string{"a.go", "a_test.go", "test_a.py", "a.test.ts", "a.sh", PolicyFile, staticcheckFile, criteriaFolder + "/a.md"} {
			before[name], after[name] = text[len(text)/2:]+"\n", text+"\n"
		}
		repo.Commit("Start the project", before)
		repo.Stage(after)
		message := filepath.Join(t.TempDir(), "message")
		if err := os.WriteFile(message, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		change := repo.Resolve(gitsrc.Spec{MessageFile: message})
		described := (&index.Library{Repo: change.Repo}).Describe(change)
		result := Run(described, func(string) bool { return true }, nil)
		if len(result.Failed) > 0 {
			t.Error(result.Failed)
		}
		for _, finding := range result.Findings {
			if file := described.File(finding.File); file != nil && finding.Line > max(1, len(file.New.Lines)) {
				t.Errorf("%s is past the end: %s", finding.Place(), finding.Rule)
			}
		}
	})
}
