//go:build unix

package speed

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strings"
	"testing"
	"time"

	"review/gitsrc/gittest"
)

var (
	golangciLint = flag.String("golangci-lint", "", "golangci-lint's binary")
	edits        = flag.String("edits", "", "comma-separated Go files of the small repository, to edit in turn")
)

// BenchmarkGolangciLint times a whole static review beside golangci-lint on the
// touched package, tests included on both sides.
func BenchmarkGolangciLint(b *testing.B) {
	needs(b, small, golangciLint, edits)
	table("edited file", "case", "`review`", "golangci-lint", "ratio")
	for file := range strings.SplitSeq(*edits, ",") {
		s := clone(b, *small)
		folder, text := "./"+path.Dir(file), s.read(file)
		bodies := functionBodies(text)
		// No cache has seen these edits, and each round has another function.
		edit := func(round int) {
			at := bodies[round*len(bodies)/rounds]
			s.Stage(gittest.Files{file: fmt.Sprintf("%s\n\tprintln(\"%d\")\n%s", text[:at], time.Now().UnixNano(), text[at:])})
		}
		// Go's build cache, which only the peer needs, is warm even when the tools' own are cold.
		s.time(s.command("go", "list", "-export", "-test", "-deps", folder))
		for _, c := range []struct {
			name    string
			rounds  int
			prepare func(round int)
		}{
			{"cold caches", 3, func(round int) { s.env = append(s.env, "HOME="+b.TempDir()); edit(round) }},
			{"one function edited", rounds, edit},
			{"a new function", rounds, func(int) { s.addFunctions([]string{file}) }},
			{"nothing changed", rounds, func(int) {}},
		} {
			var theirs []measure
			ours := median(c.rounds, func(round int) measure {
				c.prepare(round)
				theirs = append(theirs, s.time(s.command(*golangciLint, "run", "--no-config", "--default=none", "--enable=govet,staticcheck,unused",
					"--issues-exit-code=0", "--allow-parallel-runners", "--new-from-rev=HEAD", folder)))
				return s.review("--provider", "none", "--fail-on", "must-fix") // fails unless it is complete
			})
			peer := median(c.rounds, func(round int) measure { return theirs[round] })
			row("%s | %s | %s | %s | %.2f", file, c.name, milliseconds(ours.wall), milliseconds(peer.wall), ours.over(peer))
		}
	}
}

// functionBodies returns the offset after each function's opening brace.
func functionBodies(text string) (offsets []int) {
	for _, decl := range check(parser.ParseFile(token.NewFileSet(), "", text, 0)).Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body != nil {
			offsets = append(offsets, int(function.Body.Lbrace))
		}
	}
	return offsets
}
