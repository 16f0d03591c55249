package golang

import (
	"flag"
	"go/parser"
	"go/token"
	"math"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"review/analyzers/golang/load"
	"review/analyzers/golang/passes"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/report"
	"review/textdiff"
)

var samples = flag.Int("samples", 300, "how many declarations of each repository TestNarrowingLosesNothing tries")

// TestNarrowingLosesNothing takes each declaration in turn for the only added
// one. Its findings must be those that it gets when every body is analysed.
func TestNarrowingLosesNothing(t *testing.T) {
	repo := gittest.New(t)
	files, _ := planted(t)
	repo.Commit("faults", files)
	tryDeclarations(t, repo.Open())
	for source := range strings.FieldsFuncSeq(*repositories, func(r rune) bool { return r == ',' }) {
		t.Run(filepath.Base(source), func(t *testing.T) {
			tryDeclarations(t, must(gitsrc.Open(t.Context(), source)))
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tryDeclarations(t *testing.T, repo *gitsrc.Repo) {
	defer repo.Close()
	tree := repo.Tree(must(repo.Head()).Tree)
	r := &review{loader: load.New(t.Context(), repo, tree, shared)}
	defer r.loader.Close()
	facts := passes.NewFacts(r.loader)
	analyse := func(p *load.Package, added passes.Added) (findings []report.Finding, err error) {
		request := passes.Request{Added: added, Vet: true, Settings: must(passes.Settings(tree, path.Dir(p.Own[0].Name)))}
		request.Settings.Checks = []string{"all"}
		err = p.Check(load.Objects, func(checked *load.Checked) (err error) {
			if len(checked.Errors) == 0 {
				findings, err = facts.Run(checked, request)
			}
			return err
		})
		return findings, err
	}
	type sample struct {
		p    *load.Package
		file string
		hunk textdiff.Hunk
		want []report.Finding
	}
	var faulty, clean []sample
	for _, p := range packagesOf(r, tree) {
		everything := passes.Added{}
		for _, file := range p.Files {
			everything[file.Name] = []textdiff.Hunk{{NewStart: 1, NewCount: math.MaxInt32}}
		}
		all, err := analyse(p, everything)
		if err != nil {
			t.Logf("%s is not tried: %v", p.Path, err)
			continue
		}
		for _, file := range p.Own {
			fset := token.NewFileSet()
			syntax, _ := parser.ParseFile(fset, "", must(file.Read()), 0)
			for _, decl := range syntax.Decls {
				first, last := fset.PositionFor(decl.Pos(), false).Line, fset.PositionFor(decl.End(), false).Line
				s := sample{p, file.Name, textdiff.Hunk{NewStart: first, NewCount: last - first + 1}, nil}
				s.want = slices.DeleteFunc(slices.Clone(all), func(f report.Finding) bool { return f.File != file.Name || f.Line < first || f.Line > last })
				if len(s.want) > 0 {
					faulty = append(faulty, s)
				} else {
					clean = append(clean, s)
				}
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	tried, found := 0, 0
	for _, kind := range [][]sample{faulty, clean} {
		for _, i := range random.Perm(len(kind))[:min(len(kind), *samples/2)] {
			s := kind[i]
			if got, err := analyse(s.p, passes.Added{s.file: {s.hunk}}); err != nil || !slices.Equal(got, s.want) {
				t.Errorf("%s:%d: %v\ngot  %v\nwant %v", s.file, s.hunk.NewStart, err, got, s.want)
			}
			tried, found = tried+1, found+len(s.want)
		}
	}
	if t.Logf("%d declarations with %d findings", tried, found); found == 0 {
		t.Error("nothing was compared")
	}
}

func packagesOf(r *review, tree *gitsrc.Tree) (packages []*load.Package) {
	seen := map[string]bool{}
	for _, entry := range must(tree.Files()) {
		if dir := path.Dir(entry.Path); strings.HasSuffix(entry.Path, ".go") && !seen[dir] {
			seen[dir] = true
			if folder, _, _ := r.folderAt(dir); folder != nil && folder.Link() == nil {
				packages = append(packages, folder.Variants()...)
			}
		}
	}
	return packages
}
