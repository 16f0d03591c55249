package golang

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

type files = gittest.Files

// source writes a Go file whose declarations start on line 3, one a line.
func source(name string, decls ...string) string {
	return "package " + name + "\n\n" + strings.Join(decls, "\n") + "\n"
}

const selfAssign = "func F(a int) int { a = a; return a }"

func selfAssigned(place string) []string {
	return []string{place + " go-vet/assign", place + " staticcheck/SA4018"}
}

func TestCompileErrors(t *testing.T) {
	const importA, importB = `import "example.com/m/a"`, `import "example.com/m/b"`
	for name, c := range map[string]struct {
		base, change files
		want         []string
	}{
		"syntax":              {nil, files{"a.go": source("m", "func F() {", "var = 1", "}")}, []string{"a.go:4"}},
		"no package clause":   {nil, files{"a.go": "func F() {}\n"}, []string{"a.go:1"}},
		"two package names":   {files{"a.go": source("m")}, files{"b.go": source("n")}, []string{"b.go:1"}},
		"missing body":        {nil, files{"a.go": source("m", "func F()")}, []string{"a.go:3"}},
		"too new for go.mod":  {files{"go.mod": "module example.com/m\ngo 1.21\n"}, files{"a.go": source("m", "func F() { for range 3 {} }")}, []string{"a.go:3"}},
		"no such own package": {nil, files{"a.go": source("m", `import _ "example.com/m/gone"`)}, []string{"a.go:3"}},
		"no such library":     {nil, files{"a.go": source("m", `import _ "fmtt"`)}, []string{"a.go:3"}},
		"internal":            {files{"b/internal/c/c.go": source("c")}, files{"a.go": source("m", `import _ "example.com/m/b/internal/c"`)}, []string{"a.go:3"}},
		"embedded file": {
			files{".gitignore": "dist/\n", "dist/a.js": "a", "web/a/b.html": "b"},
			files{"a.go": source("m", `import "embed"`, "//go:embed all:dist web/*/*.html", "//go:embed web/absent.css", "var Files embed.FS")},
			[]string{"a.go:5"},
		},
		"declared in a test": {files{"a_test.go": source("m", "const n = 1")}, files{"a.go": source("m", "const N = n")}, []string{"a.go:3"}},
		"cycle through a test": {
			files{"a/a.go": source("a"), "b/b.go": source("b", `import _ "example.com/m/a"`)},
			files{"a/a_test.go": source("a", `import _ "example.com/m/b"`)},
			[]string{"a/a_test.go:3"},
		},
		"cycle": {
			files{"a/a.go": source("a"), "b/b.go": source("b", `import _ "example.com/m/a"`)},
			files{"a/a.go": source("a", `import _ "example.com/m/b"`)},
			[]string{"a/a.go:3"},
		},
		"signature": {
			files{
				"a/a.go": source("a", "func F() {}"), "a/more.go": source("a", "func G() { F() }"),
				"a/a_test.go": source("a", "func H() { F() }"), "a/x_test.go": source("a_test", importA, "func I() { a.F() }"),
				"b/b.go": source("b", importA, "func G() { a.F() }"), "c/c_test.go": source("c", `import alias "example.com/m/a"`, "func G() { alias.F() }"),
				"unrelated/u.go": source("u", "// a", "func F() { old() }"),
			},
			files{"a/a.go": source("a", "func F(int) {}")},
			[]string{"a/more.go:3", "a/a_test.go:3", "a/x_test.go:4", "b/b.go:4", "c/c_test.go:4"},
		},
		"method reached through another package": {
			files{
				"a/a.go": source("a", "type t struct{}", "func (t) M() {}", "func New() t { return t{} }"),
				"b/b.go": source("b", importA, "var V = a.New()"), "c/c.go": source("c", importB, "func G() { b.V.M() }"),
			},
			files{"a/a.go": source("a", "type t struct{}", "func (t) N() {}", "func New() t { return t{} }")},
			[]string{"c/c.go:4"},
		},
		"interface gains a method": {
			files{"a/a.go": source("a", "type I interface{}", "func Use(I) {}"), "b/b.go": source("b", importA, "func G() { a.Use(1) }")},
			files{"a/a.go": source("a", "type I interface{ M() }", "func Use(I) {}")},
			[]string{"b/b.go:4"},
		},
		"package moved": {
			files{"a/a.go": source("a", "func F() {}"), "b/b.go": source("b", `import _ "example.com/m/a"`)},
			files{"a/a.go": "", "c/a.go": source("a", "func F() {}")},
			[]string{"b/b.go:3"},
		},
		"file no longer built": {
			files{"a/a.go": source("a", "func F() {}"), "a/doc.go": source("a"), "b/b.go": source("b", importA, "func G() { a.F() }")},
			files{"a/a.go": "//go:build never\n\n" + source("a", "func F() {}")},
			[]string{"b/b.go:4"},
		},
		"generated file": {
			files{"a/a.pb.go": source("a", "func F() {}"), "b/b.go": source("b", importA, "func G() { a.F() }")},
			files{"a/a.pb.go": source("a", "func unused() {}")},
			[]string{"b/b.go:4"},
		},
		"importer in another module": {
			files{
				"a/a.go": source("a", "func F() {}"), "b/b.go": source("b", importA, "func G() { a.F() }"),
				"b/go.mod": "module other\ngo 1.26\nrequire example.com/m v1.0.0\nreplace example.com/m => ../\n",
			},
			files{"a/a.go": source("a", "func F(int) {}")},
			[]string{"b/b.go:4"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range c.want {
				c.want[i] += " go-build"
			}
			expect(t, staged(t, c.base, c.change), c.want...)
		})
	}
}

func TestLayouts(t *testing.T) {
	user := source("a", `import "example.org/dep"`, "var _ = dep.Old", selfAssign)
	dep := source("dep", "// Deprecated: go without.", "var Old int")
	const requires = "module example.com/m\ngo 1.26\nrequire example.org/dep v1.0.0\n"
	outside := t.TempDir()
	for name, text := range (files{"go.mod": "module example.org/dep\n", "dep.go": dep}) {
		if err := os.WriteFile(filepath.Join(outside, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, base := range map[string]files{
		"workspace": {"go.work": "go 1.26\nuse ./a\nuse ./dep\n", "a/go.mod": "module a\ngo 1.26\n", "dep/go.mod": "module example.org/dep\n", "dep/dep.go": dep},
		"nested":    {"a/go.mod": requires + "replace example.org/dep => ../dep\n", "dep/go.mod": "module example.org/dep\n", "dep/dep.go": dep},
		"vendor":    {"go.mod": requires, "vendor/modules.txt": "# example.org/dep v1.0.0\n## explicit\nexample.org/dep\n", "vendor/example.org/dep/dep.go": dep},
		"outside":   {"go.mod": requires + "replace example.org/dep => " + outside + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, staged(t, base, files{"a/a.go": user}), append(selfAssigned("a/a.go:5"), "a/a.go:4 staticcheck/SA1019")...)
		})
	}
}

// The module cache holds this dependency because review itself needs it.
func TestDownloadedDependency(t *testing.T) {
	version := strings.TrimSpace(string(must(exec.Command("go", "list", "-m", "golang.org/x/mod").Output())))
	base := files{"go.mod": "module m\ngo 1.26.0\nrequire " + version + "\n", "go.sum": string(must(os.ReadFile("../../go.sum")))}
	for _, name := range []string{"F", "G"} { // the second finds its place in the store
		change := files{"a.go": source("m", `import "golang.org/x/mod/semver"`, "func "+name+`() string { return semver.Max("v1", "v2") }`)}
		expect(t, staged(t, base, change), "a.go:4 staticcheck/SA1019")
	}
}

func TestGeneratedFilesThatGitIgnores(t *testing.T) {
	base := files{".gitignore": "gen/\n*_gen.go\n", "gen/gen.go": source("gen", "const N = 1"), "a_gen.go": source("m", "const n = 1")}
	user := source("m", `import "example.com/m/gen"`, "const N = gen.N + n", selfAssign)
	expect(t, staged(t, base, files{"a.go": user}), selfAssigned("a.go:5")...)
	expect(t, staged(t, base, files{"a.go": user + "const M = absent\n"}), "a.go:6 go-build")
}

func TestImportersThatLackADependency(t *testing.T) {
	importer := source("b", `import "example.com/m/a"`, `import _ "example.org/absent"`, "func G() { a.F() }")
	base := files{"a/a.go": source("a", "func F() {}"), "b/b.go": importer, "b/c/c.go": importer}
	change := files{"a/a.go": source("a", "func F(...int) {}")}
	if failed := staged(t, base, change).Failed; len(failed) != 1 {
		t.Errorf("got %v, want one failure for the module", failed)
	}
	base["b/go.mod"] = "module other\ngo 1.26\nrequire example.com/m v1.0.0\nreplace example.com/m => ../\n"
	result := staged(t, base, change)
	expect(t, result)
	expectGap(t, result.Skipped, "go-build", "importers in b were not checked")
}

func TestCgo(t *testing.T) {
	need(t, "gcc")
	t.Setenv("CGO_ENABLED", "1")
	wrapper := source("c", "// static int one() { return 1; }", `import "C"`, "func One() int { return int(C.one()) }", selfAssign)
	expect(t, staged(t, nil, files{"c/c.go": wrapper, "c/plain.go": source("c", "func unused() {}"), "h/h.go": source("h", `import "runtime/cgo"`, "var H cgo.Handle"),
		"a.go": source("m", `import "example.com/m/c"`, "var N string = c.One()")}),
		append(selfAssigned("c/c.go:6"), "c/plain.go:3 staticcheck/U1000", "a.go:4 go-build")...)
	result := staged(t, nil, files{"c.go": source("m", "// #include <not-installed.h>", `import "C"`)})
	if expectGap(t, result.Failed, "go-build", "not-installed.h"); len(result.Findings) > 0 {
		t.Errorf("a missing C library is blamed on the change: %v", result.Findings)
	}
}

func TestFilesThatAreNotBuiltAreListed(t *testing.T) {
	broken := source("m", "var N int = nil")
	change := files{"a.go": source("m"), "a_plan9.go": broken, "tagged.go": "//go:build extra\n\n" + broken, "testdata/a.go": broken, "_old/a.go": broken}
	result := staged(t, nil, change)
	expect(t, result)
	for name, reason := range map[string]string{"a_plan9.go": runtime.GOOS, "tagged.go": "tags", "testdata/a.go": "test data", "_old/a.go": "_old"} {
		expectGap(t, result.Skipped, name, reason)
	}
	t.Setenv("GOFLAGS", "-tags=extra")
	expect(t, staged(t, nil, change), "tagged.go:5 go-build")
	expectGap(t, staged(t, files{"go.mod": ""}, files{"a.go": broken}).Skipped, "a.go", "no go.mod")
}

func TestTheMachinesFaultsAreNoFindings(t *testing.T) {
	user := files{"a.go": source("m", `import "example.org/absent"`, "var _ = absent.V")}
	for reason, base := range map[string]files{
		"go mod download":    {"go.mod": goMod + "require example.org/absent v1.0.0\n"},
		"go mod vendor":      {"vendor/modules.txt": "\n"},
		"install a newer Go": {"go.mod": "module example.com/m\ngo 1.99.0\ntoolchain go1.99.1\nnovelty on\n"},
		"go.mod:":            {"go.mod": "module example.com/m\ngo 1.26\nrequire (\n"},
	} {
		result := staged(t, base, user)
		expectGap(t, result.Skipped, "staticcheck", "same reason as go-build")
		if expectGap(t, result.Failed, "go-build", reason); len(result.Findings) > 0 {
			t.Errorf("%s: got %v", reason, result.Findings)
		}
	}
	result := staged(t, files{"staticcheck.conf": "checks = ["}, files{"a.go": source("m", selfAssign)})
	expectGap(t, result.Failed, "staticcheck", "staticcheck.conf")
}

// onlyOnPath leaves git and the scripts as the only programs.
func onlyOnPath(t *testing.T, scripts files) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	bin := t.TempDir()
	scripts["git"] = "exec " + must(exec.LookPath("git")) + ` "$@"`
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
}

func TestWithoutGo(t *testing.T) {
	onlyOnPath(t, files{})
	result := staged(t, nil, files{"a.go": source("m", selfAssign)})
	expect(t, result)
	expectGap(t, result.Skipped, "go-build", "go is not on the PATH")
}

func TestNewerGoGetsTheStockTools(t *testing.T) {
	need(t, "staticcheck")
	// This go claims one more release than the real one, which does the work.
	installed := must(exec.LookPath("go"))
	newer := `case "$*" in *ReleaseTags*) echo "$(` + installed + ` "$@") go1.99";; *) exec ` + installed + ` "$@";; esac`
	withStaticcheck := files{"go": newer, "staticcheck": "exec " + must(exec.LookPath("staticcheck")) + ` "$@"`}
	repo := gittest.New(t)
	repo.Commit("base", files{"go.mod": goMod, "a/old.go": source("a", "func Old(a int) { a = a }"), "b/b.go": source("b", `import "example.com/m/a"`, "func G() { a.Old(1) }")})
	repo.Commit("fault", files{"a/a.go": source("a", selfAssign)})
	repo.Commit("breakage", files{"a/old.go": source("a", "func Old() {}")})

	onlyOnPath(t, withStaticcheck)
	t.Setenv("STATICCHECK_CACHE", t.TempDir())
	result := Analyze(t.Context(), describe(t, repo, gitsrc.Spec{Revision: "HEAD~"}), shared)
	expect(t, result, selfAssigned("a/a.go:3")...)
	expectGap(t, result.Skipped, "go-vet", "stock tools")
	expect(t, Analyze(t.Context(), describe(t, repo, gitsrc.Spec{Revision: "HEAD"}), shared), "b/b.go:4 go-build")

	onlyOnPath(t, files{"go": newer})
	result = Analyze(t.Context(), describe(t, repo, gitsrc.Spec{Revision: "HEAD~"}), shared)
	expect(t, result, "a/a.go:3 go-vet/assign")
	expectGap(t, result.Skipped, "staticcheck", "go install")
}
