package analyzers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzToolOutput has each outside program print the same text, and exit with a status.
func FuzzToolOutput(f *testing.F) {
	f.Add(`[{"code":"F401","filename":"a.py","location":{"row":1}}]`, uint8(1))
	f.Add("a.py:1: error: Bad  [misc]\na.ts(1,1): error TS1005: Bad.\na.odin(1:1) Syntax Error: Bad\n", uint8(1))
	f.Add(`{"reason":"compiler-message","message":{"level":"error","spans":[{"is_primary":true,"file_name":"src/lib.rs","line_start":1}]}}`, uint8(101))
	f.Add(`{"results":[{"path":"a.py","start":{"line":1},"extra":{"severity":"ERROR"}}],"comments":[{"file":"a.sh","line":1,"level":"error"}]}`, uint8(0))
	f.Add("Killed", uint8(137))
	f.Fuzz(func(t *testing.T, text string, status uint8) {
		printed := filepath.Join(t.TempDir(), "printed")
		if err := os.WriteFile(printed, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		p := newProject(t, files{"tsconfig.json": "{}", "Cargo.toml": "[package]\n", ".semgrep.yml": "rules: []\n"})
		p.Stage(files{"a.py": "x = 1\n", "a.ts": "1\n", "src/lib.rs": "fn f() {}\n", "a.sh": "echo\n", "a.odin": "package a\n"})
		p.options.Trusted = func() bool { return true }
		for _, tool := range tools {
			standIn(t, tool.program, fmt.Sprintf(`case "$*" in *version*) echo 9.0;; *) cat %q; exit %d;; esac`, printed, status))
			p.options.Enabled = func(id string) bool { return id == tool.id }
			result := p.review(t.Context())
			for _, gap := range result.Failed {
				if strings.HasPrefix(gap.Reason, "crashed") {
					t.Errorf("%s: %s", tool.id, gap.Reason)
				}
			}
			for _, found := range result.Findings {
				if found.Line < 0 || filepath.IsAbs(found.File) || strings.HasPrefix(found.File, "../") {
					t.Errorf("%s: a finding at %s", tool.id, found.Place())
				}
			}
			if status > 128 && len(result.Findings)+len(result.Failed)+len(result.Skipped) == 0 {
				t.Errorf("%s: status %d passes for clean", tool.id, status)
			}
		}
	})
}
