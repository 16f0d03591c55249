//go:build unix

package speed

import (
	"flag"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/outline"
	"review/jobs/provider/providertest"
)

// sources returns the Go files that people write, in a fixed random order.
func (s *site) sources() []string {
	files := slices.DeleteFunc(strings.Split(s.Git("ls-files", "*.go"), "\n"), func(file string) bool {
		return outline.IsTest(file) || outline.IsFixture(file) || gitsrc.NotAuthoredByName(file) != "" || gitsrc.LooksGenerated(file, s.read(file))
	})
	slices.SortFunc(files, func(a, b string) int { return int(crc32.ChecksumIEEE([]byte(a))) - int(crc32.ChecksumIEEE([]byte(b))) })
	return files
}

// addFunctions stages one function that no run has seen at the end of each
// file, in place of whatever was staged.
func (s *site) addFunctions(files []string) {
	s.Git("reset", "-q", "--hard")
	edited := gittest.Files{}
	for i, file := range files {
		edited[file] = s.read(file) + newFunction(fmt.Sprint(time.Now().UnixNano()), i)
	}
	s.Stage(edited)
}

// newFunction gives each number a body of another shape.
func newFunction(suffix string, number int) string {
	var terms strings.Builder
	for bit := range 10 {
		terms.WriteString([]string{" + value", " - 2*limit"}[number>>bit&1])
	}
	return fmt.Sprintf(`
// clampedTotal%[1]s adds up values until the sum passes limit.
func clampedTotal%[1]s(values []int, limit int) int {
	total := 0
	for _, value := range values {
		if total > limit {
			return limit
		}
		total = total%[2]s
	}
	return total
}
`, fmt.Sprint(suffix, "n", number), terms.String())
}

func (s *site) checks() measure { return s.review("--only", "checks") }

func (s *site) checksOfNewFunctions(n int, files []string) measure {
	return median(n, func(int) measure { s.addFunctions(files); return s.checks() })
}

// BenchmarkRepositorySize times the checks on a staged new function.
func BenchmarkRepositorySize(b *testing.B) {
	needs(b, large)
	whole, tenth := clone(b, *large), clone(b, *large)
	sources := whole.sources()
	edited := sources[:1]
	removed := gittest.Files{}
	for i, file := range strings.Split(tenth.Git("-c", "core.quotePath=false", "ls-files"), "\n") {
		if i%10 != 0 && file != edited[0] {
			removed[file] = ""
		}
	}
	tenth.Commit("Keep every tenth file", removed)
	archive := median(rounds, func(int) measure { return whole.time(whole.command("git", "archive", "HEAD")) })
	table("checks on one new function in "+path.Base(edited[0]), "time", "memory", "times `git archive`")
	show := func(name string, m measure) measure {
		row("%s | %v | %.2f", name, m, m.over(archive))
		return m
	}
	show("`git archive HEAD`", archive)
	show("first run", median(3, func(int) measure {
		whole.review("cache", "clear")
		return whole.checksOfNewFunctions(1, edited)
	}))
	show("warm", whole.checksOfNewFunctions(rounds, edited))
	show("warm, nothing changed", median(rounds, func(int) measure { return whole.checks() }))
	tenth.checksOfNewFunctions(1, edited)
	show("warm, a tenth of the repository", tenth.checksOfNewFunctions(rounds, edited))
	for _, differing := range []int{30, 1000} {
		whole.Git("switch", "-qfc", fmt.Sprint("topic", differing), "main")
		whole.addFunctions(sources[:differing])
		whole.Commit("Differ from main", nil)
		show(fmt.Sprintf("first run on a branch where %d files differ", differing), whole.checksOfNewFunctions(1, edited))
	}
	linked := b.TempDir()
	whole.Git("worktree", "add", "-q", linked, "main")
	whole.Dir = linked
	show("first run in a new worktree", whole.checksOfNewFunctions(1, edited))
}

// BenchmarkChangeSize times changes that add a function to each of many files.
func BenchmarkChangeSize(b *testing.B) {
	needs(b, large)
	s := clone(b, *large)
	server := providertest.Start(providertest.Clean)
	defer server.Close()
	s.env = append(s.env, server.Env()...)
	sources := s.sources()
	s.checksOfNewFunctions(1, sources[:1])
	table("files changed", "checks", "memory", "with the jobs", "memory", "replayed", "memory")
	jobs := []string{"--skip", "analyzers", "--provider", "openai", "--model", "instant", "--budget", "100000000"}
	for _, n := range []int{1, 30, 100, 1000} {
		checks := s.checksOfNewFunctions(3, sources[:n])
		asked := median(3, func(int) measure { s.addFunctions(sources[:n]); return s.review(jobs...) })
		row("%d | %v | %v | %v", n, checks, asked, median(3, func(int) measure { return s.review(jobs...) }))
	}
}

var history = flag.String("history", "", "a repository of about 1,000 files and 500 commits or more")

// BenchmarkReplay times `review bench`.
func BenchmarkReplay(b *testing.B) {
	needs(b, history)
	const commits = 500
	s := clone(b, *history)
	table(fmt.Sprintf("`review bench -n %d`", commits), "time", "memory", "a commit")
	for _, name := range []string{"first run", "once the index exists"} {
		m := s.review("bench", "-n", fmt.Sprint(commits))
		row("%s | %v | %.1f ms", name, m, m.wall.Seconds()*1000/commits)
	}
}
