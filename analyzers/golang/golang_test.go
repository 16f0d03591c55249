package golang

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"review/analyzers/workspace"
	"review/cache"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/index"
	"review/report"
)

// shared spares each test the analysis of the standard library.
var shared workspace.Options

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "review-go-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	shared = workspace.Options{CacheDir: dir, Store: cache.Open(dir).Analysis}
	m.Run()
}

const goMod = "module example.com/m\n\ngo 1.26\n"

func describe(t *testing.T, repo *gittest.Repo, spec gitsrc.Spec) *index.Change {
	t.Helper()
	change := repo.Resolve(spec)
	t.Cleanup(change.Repo.Close)
	return (&index.Library{Repo: change.Repo}).Describe(change)
}

// staged commits the first files, and analyses the second as a staged change.
func staged(t *testing.T, base, change gittest.Files) report.Result {
	t.Helper()
	repo := gittest.New(t)
	repo.Write(gittest.Files{"go.mod": goMod})
	repo.Commit("base", base)
	repo.Stage(change)
	return Analyze(t.Context(), describe(t, repo, gitsrc.Spec{}), shared)
}

func places(findings []report.Finding) (listed []string) {
	for _, f := range findings {
		listed = append(listed, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Rule))
	}
	slices.Sort(listed)
	return slices.Compact(listed)
}

// expect checks that nothing failed, and that the findings are the wanted ones.
func expect(t *testing.T, result report.Result, want ...string) {
	t.Helper()
	slices.Sort(want)
	if got := places(result.Findings); !slices.Equal(got, want) || len(result.Failed) > 0 {
		t.Errorf("got  %q\nwant %q\nfindings: %+v\nfailed: %v", got, want, result.Findings, result.Failed)
	}
}

func expectGap(t *testing.T, gaps []report.Gap, name, reason string) {
	t.Helper()
	if !slices.ContainsFunc(gaps, func(g report.Gap) bool { return g.Name == name && strings.Contains(g.Reason, reason) }) {
		t.Errorf("got %v, want %s with %q", gaps, name, reason)
	}
}

func need(t *testing.T, tool string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
}

// planted returns the files of testdata/faults.txtar and the findings they ask for.
func planted(t *testing.T) (files gittest.Files, want []string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/faults.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files = gittest.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
		for i, line := range strings.Split(string(file.Data), "\n") {
			_, rules, _ := strings.Cut(line, "// want ")
			for rule := range strings.FieldsSeq(rules) {
				want = append(want, fmt.Sprintf("%s:%d %s", file.Name, i+1, rule))
			}
		}
	}
	return files, want
}

func TestPlantedFaults(t *testing.T) {
	files, want := planted(t)
	expect(t, staged(t, nil, files), want...)
}

func TestPlantedFaultsAreThoseOfTheStockTools(t *testing.T) {
	need(t, "staticcheck")
	files, _ := planted(t)
	repo := gittest.New(t)
	repo.Stage(files)
	if agreed := compareWithStock(t, repo, gitsrc.Spec{}, shared); len(agreed) < 20 {
		t.Errorf("only %v were compared", agreed)
	}
}

func TestOnlyTheReviewedContentIsRead(t *testing.T) {
	const clean, faulty = "package m\n\nfunc F(a int) bool {\n\treturn a == 1\n}\n", "package m\n\nfunc F(a int) bool {\n\treturn a != a\n}\n"
	repo := gittest.New(t)
	repo.Commit("base", gittest.Files{"go.mod": goMod, "a.go": clean})
	repo.Commit("fault", gittest.Files{"a.go": faulty})
	repo.Commit("fix", gittest.Files{"a.go": clean})
	repo.Stage(gittest.Files{"a.go": "\ufeff" + strings.ReplaceAll(faulty, "\n", "\r\n")})
	repo.Write(gittest.Files{"a.go": "broken", "go.mod": "broken", "stray.go": "package other"})
	bare := gittest.New(t, "--bare")
	repo.Git("push", "-q", bare.Dir, "main")
	before := repo.Git("status", "--porcelain", "--ignored")
	for _, options := range []workspace.Options{shared, shared, {}} {
		expect(t, Analyze(t.Context(), describe(t, repo, gitsrc.Spec{}), options), "a.go:4 staticcheck/SA4000")
		expect(t, Analyze(t.Context(), describe(t, bare, gitsrc.Spec{Revision: "HEAD~"}), options), "a.go:4 staticcheck/SA4000")
		expect(t, Analyze(t.Context(), describe(t, repo, gitsrc.Spec{Revision: "HEAD"}), options))
	}
	if after := repo.Git("status", "--porcelain", "--ignored"); after != before {
		t.Errorf("the working tree went from %q to %q", before, after)
	}
}

func TestFactsFollowAnEditInADependency(t *testing.T) {
	user := gittest.Files{"a.go": "package m\n\nimport \"example.com/m/b\"\n\nfunc F() {\n\tb.G(1)\n}\n"}
	middle := "package b\n\nimport \"example.com/m/c\"\n\nfunc G(n int) int { return c.H(n) }\n"
	expect(t, staged(t, gittest.Files{"b/b.go": middle, "c/c.go": "package c\n\nfunc H(n int) int { println(); return n }\n"}, user))
	expect(t, staged(t, gittest.Files{"b/b.go": middle, "c/c.go": "package c\n\nfunc H(n int) int { return n + 1 }\n"}, user), "a.go:6 staticcheck/SA4017")
}

func TestSkippedAnalysersDoNotRun(t *testing.T) {
	repo := gittest.New(t)
	repo.Stage(gittest.Files{"go.mod": goMod, "a.go": "package m\n\nfunc f(a int) {\n\ta = a\n}\n", "b/b.go": "package b\n\nvar B int = \"\"\n"})
	only := func(wanted string) report.Result {
		options := shared
		options.Enabled = func(id string) bool { return id == wanted }
		return Analyze(t.Context(), describe(t, repo, gitsrc.Spec{}), options)
	}
	expect(t, only("go-build"), "b/b.go:3 go-build")
	result := only("go-vet")
	expectGap(t, result.Failed, "go-vet", "example.com/m/b does not compile: b/b.go:3")
	expect(t, report.Result{Findings: result.Findings}, "a.go:4 go-vet/assign")
}

func TestExplain(t *testing.T) {
	for id, want := range map[string]string{
		"go-vet/printf":      "must-fix Check consistency of Printf format strings and arguments.",
		"Go-Vet/Shadow":      "consider Check for possible unintended shadowing of variables.",
		"go-vet/modernize":   "note A newer feature of the language or the library says this more simply.",
		"staticcheck/sa1019": "consider Using a deprecated function, variable, constant or field.",
		"staticcheck/ST1005": "note Incorrectly formatted error string.",
	} {
		if rule, _ := Explain(id); string(rule.Severity)+" "+rule.Summary != want || !strings.EqualFold(rule.ID, id) {
			t.Errorf("%s: got %+v, want %q", id, rule, want)
		}
	}
	if _, found := Explain("go-vet/fieldalignment"); found {
		t.Error("a pass that we do not run is explained")
	}
}

func TestAStrayByteInACommentHidesNothing(t *testing.T) {
	result := staged(t, nil, gittest.Files{"a.go": "// Package a is a caf\xe9.\npackage a\n\nfunc F(a int) { a = a }\n"})
	if got := places(result.Findings); !slices.Contains(got, "a.go:4 go-vet/assign") || slices.Contains(got, "a.go:1 go-build") {
		t.Errorf("got %q", got)
	}
}

func TestAModFileAlone(t *testing.T) {
	expect(t, staged(t, nil, gittest.Files{"go.mod": goMod + "\nrequire example.com/other\n"}), "go.mod:5 go-build")
	expect(t, staged(t, nil, gittest.Files{"go.mod": goMod + "\nnewer directive\n"}))
}
