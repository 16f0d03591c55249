package checks

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/index"
)

// A check that reads a file again for each finding allocates sixteen times as
// much for four times the lines.
func TestWorkGrowsWithTheChange(t *testing.T) {
	const head = "package main\n\n"
	for name, test := range map[string]struct {
		rule          string
		before, after gittest.Files // the text between the bars is repeated, with a number for @
	}{
		"prints":       {"debug-leftover", nil, gittest.Files{"a.go": head + "func f() {\n|\tfmt.Println(\"DEBUG\", @)\n|}\n"}},
		"notes":        {"todo-without-reference", gittest.Files{"a.go": head + "|var a@ int\n|"}, gittest.Files{"a.go": head + "|var b@ int // TODO mend\n|"}},
		"dead code":    {"commented-out-code", gittest.Files{"a.go": head + "|var a@ int\n|"}, gittest.Files{"a.go": head + "|// x.Run(@)\nvar b@ int\n|"}},
		"handlers":     {"error-swallowed", gittest.Files{"a.go": head + "func f() {\n|\tg(@)\n|}\n"}, gittest.Files{"a.go": head + "func f() {\n|\terr = h(@)\n\t_ = err\n|}\n"}},
		"self-checks":  {"assertion-always-true", nil, gittest.Files{"a_test.go": head + "func TestA(t *testing.T) {\n|\tassert.Equal(t, x@, x@)\n|}\n"}},
		"skips":        {"test-weakened", gittest.Files{"a_test.go": head + "|var a@ int\n|"}, gittest.Files{"a_test.go": head + "|func TestA@(t *testing.T) { t.Skip() }\n|"}},
		"namesakes":    {"new-symbol-unreferenced", gittest.Files{"b.go": head + "|// f@\n|"}, gittest.Files{"a.go": head + "|func f@() {}\n|"}},
		"clipped":      {"abbreviation", gittest.Files{"a.go": head + "|var a@ int\n|"}, gittest.Files{"a.go": head + "|var cfgOf@ int\n|"}},
		"hidden names": {"no-shadow", gittest.Files{"a.go": head + "|func f@() { len := @ }\n|"}, gittest.Files{"a.go": head + "|func g@() { cap := @ }\n|"}},
		"keys":         {"secret-added", nil, gittest.Files{"a.txt": "|@ AIza" + "SyD8f3kQ9xLmZ2vB7nR4tW6yH1cJ5pG0aEs\n|"}},
	} {
		t.Run(name, func(t *testing.T) {
			allocated := func(times int) uint64 {
				repo := gittest.New(t)
				repo.Commit("Start", repeated(test.before, times))
				repo.Stage(repeated(test.after, times))
				change := repo.Resolve(gitsrc.Spec{})
				described := (&index.Library{Repo: change.Repo}).Describe(change)
				described.After.Mentioning("main") // builds the index
				var start, end runtime.MemStats
				runtime.ReadMemStats(&start)
				Run(described, func(id string) bool { return id == test.rule }, nil)
				runtime.ReadMemStats(&end)
				return end.TotalAlloc - start.TotalAlloc
			}
			if few, many := allocated(250), allocated(1000); many > 9*few {
				t.Errorf("%d bytes for 250, and %d for 1,000", few, many)
			}
		})
	}
}

func TestLargeFilesAreStillRead(t *testing.T) {
	const token = "ghp_" + "aB3dE9fG2hJ5kL8mN1pQ4rS7tU0vW6xY3zK"
	filler := strings.Repeat(strings.Repeat("x", 1023)+"\n", 1024)
	before := gittest.Files{"a.txt": "old " + token + "c\n" + filler}
	after := gittest.Files{"a.txt": "moved " + token + "c\n" + filler + "<<<<<<< HEAD\nnew " + token + "d"}
	for rule, line := range map[string]int{"conflict-marker": 1026, "secret-added": 1027} {
		if found := findingsAfter(t, rule, before, after); len(found) != 1 || found[0].Line != line {
			t.Errorf("%s: got %v", rule, found)
		}
	}
}

func repeated(files gittest.Files, times int) gittest.Files {
	grown := gittest.Files{}
	for path, text := range files {
		parts := strings.Split(text, "|")
		var body strings.Builder
		for i := range times {
			body.WriteString(strings.ReplaceAll(parts[1], "@", strconv.Itoa(i)))
		}
		grown[path] = parts[0] + body.String() + parts[2]
	}
	return grown
}
