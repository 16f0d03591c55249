package golang

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"review/gitsrc/gittest"
)

var (
	edits  = flag.String("edits", "", "comma-separated Go files, in git repositories, that TestSpeed edits in a clone")
	binary = flag.String("review", "", "the review binary that TestSpeed times; by default it builds one")
	peer   = flag.String("peer", "golangci-lint", "the golangci-lint that TestSpeed times")
)

// TestSpeed prints the time of a whole static review beside golangci-lint's on
// the touched package. It passes whatever the figures are.
func TestSpeed(t *testing.T) {
	if *edits == "" {
		t.Skip("needs -edits")
	}
	if *binary == "" {
		*binary = filepath.Join(t.TempDir(), "review")
		must(runIn(".", "go", "build", "-o", *binary, "review/cmd/review"))
	}
	fmt.Printf("%-44s %-14s %9s %9s %6s %6s %10s\n", "file", "case", "review", "peer", "ratio", "target", "CPU ratio")
	for file := range strings.SplitSeq(*edits, ",") {
		where := strings.Split(string(must(runIn(filepath.Dir(file), "git", "rev-parse", "--show-toplevel", "--show-prefix"))), "\n")
		race := &race{T: t, repo: clone(t, where[0]), file: where[1] + filepath.Base(file), caches: t.TempDir()}
		race.run(path.Join(path.Base(where[0]), race.file))
	}
}

type race struct {
	*testing.T
	repo         *gittest.Repo
	file, caches string
}

func (r *race) run(name string) {
	text := string(must(os.ReadFile(filepath.Join(r.repo.Dir, r.file))))
	var bodies []*ast.BlockStmt
	for _, decl := range must(parser.ParseFile(token.NewFileSet(), "", text, 0)).Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body != nil {
			bodies = append(bodies, function.Body)
		}
	}
	// The edits are new to Go's build cache, and each round has another function.
	const rounds = 5
	edit := func(round int) {
		at := bodies[round*len(bodies)/rounds].Lbrace
		r.repo.Stage(gittest.Files{r.file: fmt.Sprintf("%s\n\tprintln(\"%d\")%s", text[:at], time.Now().UnixNano(), text[at:])})
	}
	add := func(int) {
		r.repo.Stage(gittest.Files{r.file: fmt.Sprintf("%s\nfunc added%d() {}\n", text, time.Now().UnixNano())})
	}
	// Cold means the two tools' own caches. Go's build cache, which only the peer needs, is warm.
	must(runIn(filepath.Join(r.repo.Dir, path.Dir(r.file)), "go", "list", "-export", "-test", "-deps", "."))
	for _, c := range []struct {
		name    string
		rounds  int
		target  float64
		prepare func(round int)
	}{{"cold", 1, 1, edit}, {"one function", rounds, 0.2, edit}, {"new function", 3, 0.2, add}, {"no change", rounds, 0.25, func(int) {}}} {
		var ours, theirs []timing
		for round := range c.rounds {
			c.prepare(round)
			ours = append(ours, r.time(*binary, "--provider", "none", "--fail-on", "must-fix"))
			theirs = append(theirs, r.time(*peer, "run", "--no-config", "--default=none", "--enable=govet,staticcheck,unused",
				"--issues-exit-code=0", "--allow-parallel-runners", "--new-from-rev=HEAD", "./"+path.Dir(r.file)))
		}
		a, b := median(ours), median(theirs)
		fmt.Printf("%-44s %-14s %6d ms %6d ms %6.3f %6.2f %10.3f\n", name, c.name, a.wall.Milliseconds(), b.wall.Milliseconds(),
			a.wall.Seconds()/b.wall.Seconds(), c.target, a.cpu.Seconds()/b.cpu.Seconds())
	}
}

type timing struct{ wall, cpu time.Duration }

func median(timings []timing) timing {
	slices.SortFunc(timings, func(a, b timing) int { return int(a.wall - b.wall) })
	return timings[len(timings)/2]
}

// time fails the test unless the program ends well, as an incomplete review does not.
func (r *race) time(program string, args ...string) timing {
	cmd := exec.Command(program, args...)
	cmd.Dir = r.repo.Dir
	cmd.Env = append(os.Environ(), "REVIEW_CACHE_DIR="+filepath.Join(r.caches, "review"), "GOLANGCI_LINT_CACHE="+filepath.Join(r.caches, "peer"))
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("%s: %v\n%s", program, err, out)
	}
	return timing{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}
