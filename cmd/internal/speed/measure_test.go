//go:build unix

package speed

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"review/gitsrc/gittest"
)

var (
	binary = flag.String("review", "", "the review binary to time")
	small  = flag.String("small", "", "a Go repository of a few hundred files")
	large  = flag.String("large", "", "a Go repository of about 11,000 files")
)

// rounds is how many runs a median is taken of.
const rounds = 7

// measure is one run of a program.
type measure struct {
	wall   time.Duration
	memory int // the peak of the program or its largest child, in bytes
}

func (m measure) String() string {
	return fmt.Sprintf("%s | %d MB", milliseconds(m.wall), m.memory/1e6)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }

func (m measure) over(other measure) float64 { return m.wall.Seconds() / other.wall.Seconds() }

// median returns the middle one of n runs.
func median(n int, run func(round int) measure) measure {
	measures := make([]measure, n)
	for round := range measures {
		measures[round] = run(round)
	}
	slices.SortFunc(measures, func(a, b measure) int { return cmp.Compare(a.wall, b.wall) })
	return measures[n/2]
}

// site is a private clone of a repository, with a home and caches of its own.
type site struct {
	*gittest.Repo
	b   *testing.B
	env []string
}

func needs(b *testing.B, flags ...*string) {
	if *binary == "" || slices.ContainsFunc(flags, func(value *string) bool { return *value == "" }) {
		b.Skip("its flags are not set")
	}
}

func clone(b *testing.B, source string) *site {
	s := &site{Repo: gittest.New(b), b: b}
	s.Git("pull", "-q", source, "HEAD")
	folders := strings.Split(string(check(exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output())), "\n")
	s.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.TempDir(), "GOCACHE=" + folders[0], "GOMODCACHE=" + folders[1]}
	return s
}

func (s *site) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.Dir, s.env
	return cmd
}

// time runs a command, which must succeed, and discards what it prints.
func (s *site) time(cmd *exec.Cmd) measure {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	started := time.Now()
	if err := cmd.Run(); err != nil {
		s.b.Fatalf("%s: %v\n%s", cmd, err, stderr.String())
	}
	m := measure{time.Since(started), int(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)}
	if runtime.GOOS != "darwin" {
		m.memory *= 1024
	}
	return m
}

func (s *site) review(args ...string) measure { return s.time(s.command(*binary, args...)) }

func (s *site) read(file string) string {
	return string(check(os.ReadFile(filepath.Join(s.Dir, file))))
}

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func table(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func row(format string, args ...any) { fmt.Printf("| "+format+" |\n", args...) }
