package analyzers

import (
	"path/filepath"
	"strings"
	"testing"

	"review/analyzers/workspace"
	"review/gitsrc"
	"review/gitsrc/gittest"
)

// FuzzToolOutput gives each tool's reader the same output and exit status.
func FuzzToolOutput(f *testing.F) {
	f.Add(`[{"code":"F401","filename":"a.py","location":{"row":1}}]`, "", uint8(1))
	f.Add("a.py:1: error: Bad  [misc]\na.ts(1,1): error TS1005: Bad.\n", "a.odin(1:1) Syntax Error: Bad\n", uint8(1))
	f.Add(`{"reason":"compiler-message","message":{"level":"error","spans":[{"is_primary":true,"file_name":"src/lib.rs","line_start":1}]}}`, "", uint8(101))
	f.Add(`{"results":[{"path":"a.py","start":{"line":1},"end":{"line":2},"extra":{"severity":"ERROR"}}],"comments":[{"file":"a.sh","line":1,"level":"error"}]}`, "", uint8(0))
	f.Add(`{"files":["a.ts"],"references":[{"path":"."}],"errors":[{"level":"warn","path":"a.py"}]}`, "", uint8(0))
	f.Add("", "/odin/core/fmt.odin(1:1) Error: Bad\n.(1:1) Error: Bad\n", uint8(1))
	f.Add(`[{"filename":"a.py","location":{"row":-9000000000000000000}}]`, "", uint8(1))
	f.Add(`{"results":[{"path":"b.py","start":{"line":1},"end":{"line":9000000000000000000},"extra":{"severity":"ERROR"}}]}`, "", uint8(0))
	f.Add(`{"reason":"compiler-message","message":{"level":"error","code":{"code":"unused"},"spans":[{"is_primary":true,"file_name":"src/lib.rs","line_start":9}]}}`, "", uint8(137))
	f.Add("", "Killed", uint8(137))
	repo := gittest.New(f)
	repo.Commit("Start", files{"tsconfig.json": "{}", "Cargo.toml": "[package]\n", ".semgrep.yml": "rules: []\n"})
	repo.Stage(files{"a.py": "x = 1\n", "a.ts": "1\n", "src/lib.rs": "fn f() {}\n", "a.sh": "echo\n", "a.odin": "package a\n"})
	change := repo.Resolve(gitsrc.Spec{})
	folder := &workspace.Folder{Dir: f.TempDir(), Scratch: f.TempDir()}
	// Tsc's diagnostics are read only after its settings, which no one text can also be.
	project := &tsProject{config: "tsconfig.json", lists: map[string]bool{"a.ts": true}}
	compiler := tsc
	compiler.check = func(c *invocation) (found outcome, err error) {
		found.Diagnostics, _, err = c.compile(project)
		found.Diagnostics, _ = c.withoutMissingModules(project, found.Diagnostics)
		return found, err
	}
	runners := []*runner{newRunner(&compiler, change, Options{})}
	for _, tool := range tools {
		runners = append(runners, newRunner(tool, change, Options{}))
	}
	f.Fuzz(func(t *testing.T, stdout, stderr string, status uint8) {
		for _, r := range runners {
			found, err := r.check(&invocation{
				unit: r.plan[0], ctx: t.Context(), tool: r.tool, repo: change.Repo, tree: change.New,
				folder: folder, printed: &output{stdout, stderr, int(status)},
			})
			reported := false
			for _, d := range found.Diagnostics {
				finding := r.place(d)
				if !onAddedLine(change, finding) && d.Reach == ownLine {
					continue
				}
				if reported = true; finding.Line < 0 || filepath.IsAbs(finding.File) || strings.HasPrefix(finding.File, "../") {
					t.Errorf("%s: a finding at %s", r.id, finding.Place())
				}
			}
			if status > 128 && err == nil && !reported && len(found.Failed) == 0 {
				t.Errorf("%s: status %d passes for clean", r.id, status)
			}
		}
	})
}
