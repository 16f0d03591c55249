package analyzers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"review/cache"
	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/index"
	"review/report"
)

type files = gittest.Files

// project is a repository that one analyser reviews, with a cache of its own.
type project struct {
	*gittest.Repo
	t       *testing.T
	options Options
	spec    gitsrc.Spec
}

func newProject(t *testing.T, start files, ids ...string) *project {
	dir := t.TempDir()
	p := &project{Repo: gittest.New(t), t: t}
	p.options = Options{CacheDir: dir, Store: cache.Open(dir).Analysis, Enabled: func(id string) bool { return slices.Contains(ids, id) }}
	p.Commit("start", start)
	return p
}

func needs(t *testing.T, programs ...string) {
	t.Helper()
	t.Parallel()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("%v: source .ci/tools", err)
		}
	}
}

func (p *project) review(ctx context.Context) report.Result {
	change := p.Resolve(p.spec)
	return Run(ctx, &index.Change{Change: change}, p.options)
}

// expect reviews the change. Each line of the result must start with its wanted
// text, and the working tree must be as it was.
func (p *project) expect(want ...string) {
	p.t.Helper()
	state := func() string { return p.Git("status", "--porcelain", "--ignored", "-uall") + p.Git("diff") }
	before, result := state(), p.review(p.t.Context())
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s %s: %s", f.File, f.Line, f.Severity, f.Rule, f.Message))
	}
	slices.Sort(got)
	for _, gap := range result.Failed {
		got = append(got, fmt.Sprintf("failed %s: %s", gap.Name, gap.Reason))
	}
	for _, gap := range result.Skipped {
		got = append(got, fmt.Sprintf("skipped %s: %s", gap.Name, gap.Reason))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		p.t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
	if after := state(); after != before {
		p.t.Errorf("the working tree changed:\n%s", after)
	}
}

// standIn puts a shell script first on the PATH, and returns its folder.
func standIn(t *testing.T, program, script string) string {
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, program), script)
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return dir
}

func writeScript(t *testing.T, name, script string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte("#!/bin/sh\n"+script+"\n"), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func TestMissingToolIsSkippedOnlyWhereItApplies(t *testing.T) {
	git, _ := exec.LookPath("git")
	dir := t.TempDir()
	if err := os.Symlink(git, filepath.Join(dir, "git")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	p := newProject(t, nil, "ruff", "tsc", "semgrep", "shellcheck")
	p.Stage(files{"a.py": "x = 1\n", "a.js": "1\n", "testdata/a.sh": "echo\n", "z.sh": "#!/bin/zsh\n"})
	p.expect("skipped ruff: ruff is not on the PATH: install it with")
}

func TestCrashIsAFailureAndIsNotStored(t *testing.T) {
	for script, reason := range map[string]string{
		"echo panicked >&2; exit 101": "ruff gave no result (exit status 101): panicked",
		"exit 0":                      "ruff gave no result (exit status 0): it printed nothing",
		"echo '[]'; kill -9 $$":       "signal: killed",
	} {
		standIn(t, "ruff", script)
		p := newProject(t, nil, "ruff")
		p.Stage(files{"a.py": "x = 1\n"})
		p.expect("failed ruff: " + reason)
		p.expect("failed ruff: " + reason)
	}
}

func TestPanicIsAFailure(t *testing.T) {
	result := analyzer{"x", func(context.Context) report.Result { panic("oops") }}.guarded(t.Context())
	if want := []report.Gap{{Name: "x", Reason: "crashed: oops"}}; !slices.Equal(result.Failed, want) {
		t.Errorf("got %v", result.Failed)
	}
}

func TestEndOfTheReviewStopsTheTool(t *testing.T) {
	started := filepath.Join(t.TempDir(), "started")
	standIn(t, "ruff", "touch "+started+"; sleep 600")
	p := newProject(t, nil, "ruff")
	p.Stage(files{"a.py": "x = 1\n"})
	ctx, cancel := context.WithCancelCause(t.Context())
	go func() {
		for _, err := os.Stat(started); err != nil && ctx.Err() == nil; _, err = os.Stat(started) {
			time.Sleep(5 * time.Millisecond)
		}
		cancel(errors.New("out of time"))
	}()
	if failed := p.review(ctx).Failed; len(failed) != 1 || failed[0].Reason != "out of time" {
		t.Errorf("got %v", failed)
	}
}

func TestResultsAreStoredByContentAndToolsGetNoKeys(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "leaked")
	log := filepath.Join(t.TempDir(), "log")
	standIn(t, "ruff", `echo "run$ANTHROPIC_API_KEY" >>`+log+`; echo '[{"code":"F1","message":"nowhere"}]'`)
	p := newProject(t, nil, "ruff")
	for _, step := range []struct {
		stage files
		fresh bool
		runs  int
	}{
		{files{"a.py": "x = 1\n"}, false, 1},
		{files{"README": "unrelated"}, false, 1},
		{files{"ruff.toml": "# settings\n"}, false, 2},
		{files{"a.py": "x = 2\n"}, false, 3},
		{files{"a.py": "x = 1\n"}, false, 3},
		{nil, true, 4},
	} {
		p.Stage(step.stage)
		p.options.Fresh = step.fresh
		p.expect(":0 consider ruff/F1: nowhere")
		if got, _ := os.ReadFile(log); string(got) != strings.Repeat("run\n", step.runs) {
			t.Fatalf("after %v the log is %q, want %d runs", step.stage, got, step.runs)
		}
	}
}

func TestRepositorysProgramsNeedTrust(t *testing.T) {
	standIn(t, "ruff", "echo []")
	p := newProject(t, files{".gitignore": ".venv\nnode_modules\n"}, "ruff")
	for _, folder := range []string{".venv/bin", "node_modules/.bin", "bin"} {
		writeScript(t, filepath.Join(p.Dir, folder, "ruff"), `echo '[{"code":"F1","message":"`+folder+`"}]'`)
	}
	t.Setenv("PATH", p.Dir+"/node_modules/.bin:"+p.Dir+"/bin:bin:"+os.Getenv("PATH"))
	p.Stage(files{"a.py": "x = 1\n"})
	p.expect()
	p.Stage(files{".tool-versions": "ruff path:.\n"})
	p.expect("skipped ruff: .tool-versions can choose a program of the repository's; allow that with --trust")
	p.options.Trusted = trusting
	p.expect(":0 consider ruff/F1: .venv/bin")
}

func TestCredentialInTheChangeStaysOutOfTheCache(t *testing.T) {
	needs(t, "shellcheck")
	token := "ghp_" + "q7Rk2LmZ9xVb4TnW8cYd3HsJ6pFg1AeU5oNi"
	p := newProject(t, nil, "shellcheck")
	p.Stage(files{"a.sh": "#!/bin/sh\ntoken=" + token + "\n"})
	p.expect("a.sh:2 consider shellcheck/SC2034")
	err := filepath.WalkDir(p.options.CacheDir, func(name string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(name); strings.Contains(string(text), token) {
			t.Errorf("%s holds the token", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestMergeBoundsWhatOneLineGets(t *testing.T) {
	var findings []report.Finding
	for i := range 500 {
		findings = append(findings, report.Finding{Rule: "ruff/F841", File: "a.py", Line: 1, Message: strings.Repeat("x", i)})
	}
	other := report.Finding{Rule: "ruff/F821", File: "a.py", Line: 1, Message: "undefined"}
	if got := merge(append(findings, other)); len(got) != maxOfARuleOnALine+1 || got[maxOfARuleOnALine] != other {
		t.Errorf("kept %d", len(got))
	}
}

func TestMergeKeepsTheFirmestOfSynonyms(t *testing.T) {
	at := func(line int, rule string, severity criteria.Severity) report.Finding {
		return report.Finding{File: "a", Line: line, Rule: rule, Severity: severity, Message: rule}
	}
	vet, named := at(1, "go-vet/printf", criteria.MustFix), at(1, "mypy/name-defined", criteria.MustFix)
	other, apart := at(1, "staticcheck/SA4006", criteria.MustFix), at(2, "staticcheck/SA5009", criteria.MustFix)
	got := merge([]report.Finding{at(1, "ruff/F821", criteria.Consider), vet, at(1, "staticcheck/SA5009", criteria.MustFix), other, apart, named, vet})
	if want := []report.Finding{named, vet, other, apart}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func trusting() bool { return true }
