// Package terminal writes what goes to stderr: progress, notices and timings.
package terminal

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"review/report"
	"review/textdiff/secret"
)

// redraw is also how long a run lasts before progress is worth showing.
const redraw = 150 * time.Millisecond

// Is reports whether a person is at the other end of a file.
func Is(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Style returns the style for what is written to stdout.
func Style() report.Style {
	person := Is(os.Stdout)
	return report.Style{Terminal: person, Colour: person && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Say writes a line of ours to stderr. Whatever it quotes stays text.
func Say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "review:", report.InertLines(secret.Redact(fmt.Sprintf(format, args...))))
}

// Status is one line of progress on a terminal, and silent elsewhere. It is a
// pipeline.Observer.
type Status struct {
	timings bool

	mu     sync.Mutex
	stages map[string]string
	timer  *time.Timer // nil unless progress is shown
	drawn  bool
}

// NewStatus starts showing progress until Close, and each stage's time if asked.
func NewStatus(timings bool) *Status {
	s := &Status{timings: timings, stages: map[string]string{}}
	if Is(os.Stderr) && os.Getenv("TERM") != "dumb" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.timer = time.AfterFunc(redraw, s.draw)
	}
	return s
}

// Progress shows what a stage is doing. An empty detail hides the stage.
func (s *Status) Progress(stage, detail string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stages[stage] = stage + ": " + detail; detail == "" {
		delete(s.stages, stage)
	}
}

// Done hides a stage.
func (s *Status) Done(stage string, took time.Duration) {
	s.Progress(stage, "")
	if s.timings {
		s.Notice(fmt.Sprint(stage, " took ", took.Round(100*time.Microsecond)))
	}
}

// Notice writes a line above the progress.
func (s *Status) Notice(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	Say("%s", text)
}

// Close erases the progress.
func (s *Status) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
}

func (s *Status) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer == nil {
		return
	}
	line := []rune(report.Inert(strings.Join(slices.Sorted(maps.Values(s.stages)), " · ")))
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 1 {
		line = line[:min(len(line), width-1)] // a wrapped line cannot be erased
	}
	fmt.Fprint(os.Stderr, "\r", string(line), "\x1b[K")
	s.drawn = true
	s.timer.Reset(redraw)
}

func (s *Status) erase() {
	if s.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		s.drawn = false
	}
}
