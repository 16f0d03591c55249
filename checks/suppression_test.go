package checks

import (
	"strings"
	"testing"

	"review/gitsrc/gittest"
)

func TestSuppressionAdded(t *testing.T) {
	const (
		dismissal = "// review:ignore no-shadow the protocol names it\n"
		rules     = ".review/criteria/ours.md"
		rule      = "## no-raw-sql\nseverity: must-fix\n\nUse the builder.\n"
	)
	type files = gittest.Files
	for name, c := range map[string]struct {
		before, after files
		want          string
	}{
		"dismissal":         {nil, files{"a.go": "package a\n" + dismissal}, `a.go:2 dismisses no-shadow ("the protocol names it")`},
		"copied":            {files{"b.go": "package a\n" + dismissal}, files{"a.go": "package a\n" + dismissal, "b.go": "package b\n" + dismissal}, `a.go:2 dismisses no-shadow ("the protocol names it")`},
		"moved":             {files{"b.go": "package a\n" + dismissal}, files{"a.go": "package a\n\n" + dismissal, "b.go": "package a\n"}, ""},
		"documented":        {nil, files{"a.md": "```go\n" + dismissal + "```\n", "a.go": "package a\nconst s = `\n" + dismissal + "`\n"}, ""},
		"excludes":          {files{PolicyFile: `exclude = ["a"]`}, files{PolicyFile: `exclude = ["a", "b/**"]`}, `.review/config.toml excludes "b/**"`},
		"skips":             {nil, files{PolicyFile: "\ufeffSkip = [\"Secret-Added\"]\r\n"}, ".review/config.toml skips secret-added"},
		"lowers":            {nil, files{PolicyFile: "[severity]\nrace = 'low'"}, ".review/config.toml lowers race to note"},
		"unraises":          {files{PolicyFile: "[severity]\nmessage-no-body = 'high'"}, files{PolicyFile: ""}, ".review/config.toml lowers message-no-body to note"},
		"loosens":           {nil, files{PolicyFile: "[thresholds.message-no-body]\nlines = 80"}, ".review/config.toml loosens lines of message-no-body from 50 to 80"},
		"tightens":          {files{PolicyFile: `skip = ["race"]`}, files{PolicyFile: "[severity]\nmessage-no-body = 'consider'\n[thresholds.message-no-body]\nlines = 20"}, ""},
		"adds a rule":       {nil, files{rules: rule}, ""},
		"moves rules":       {files{rules: rule}, files{rules: "", ".review/criteria/sql.md": rule}, ""},
		"drops rule":        {files{rules: rule}, files{rules: ""}, ".review/criteria drops the rule no-raw-sql"},
		"ends an exception": {files{PolicyFile: `exclude = ["a", "!a/b"]`}, files{PolicyFile: `exclude = ["a", "!a/c"]`}, `.review/config.toml excludes "a/b"`},
		"excepts":           {files{rules: "paths: *.go\n" + rule}, files{rules: "paths: *.go, !api\n" + rule}, ".review/criteria applies no-raw-sql to fewer paths"},
		"narrows":           {files{rules: rule}, files{rules: "paths: old/**\n" + rule}, ".review/criteria applies no-raw-sql to fewer paths"},
		"overrides":         {nil, files{rules: "## race\nseverity: must-fix\n\nNothing is a race."}, ".review/criteria replaces the built-in rule race"},
		"check off":         {nil, files{"p/staticcheck.conf": `checks = ["inherit", "-SA4006"]`}, "p/staticcheck.conf switches off SA4006"},
		"few checks":        {nil, files{"staticcheck.conf": `checks = ["SA*", "U*"]`}, "staticcheck.conf switches off S*, ST*"},
		"more checks":       {nil, files{"staticcheck.conf": `checks = ["all", "-ST1000"]`}, ""},
	} {
		var got []string
		for _, finding := range findingsAfter(t, "suppression-added", c.before, c.after) {
			what, how, _ := strings.Cut(finding.Message, "; ")
			if got = append(got, what); finding.File != "" || !strings.Contains(how, "REVIEW_ACCEPT") {
				t.Errorf("%s: %+v", name, finding)
			}
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
