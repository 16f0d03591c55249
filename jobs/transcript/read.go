package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// Run names one transcript.
type Run struct {
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
}

// List returns a repository's transcripts, the newest first.
func List(dir, repository string) []Run {
	return slices.DeleteFunc(all(dir), func(run Run) bool { return !strings.Contains(run.ID, "-"+tag(repository)+"-") })
}

func all(dir string) []Run {
	files, _ := os.ReadDir(dir) // none yet
	runs := []Run{}
	for _, file := range slices.Backward(files) {
		id, ours := strings.CutSuffix(file.Name(), extension)
		stamp, _, _ := strings.Cut(id, "-")
		if started, err := time.Parse(timeLayout, stamp); ours && err == nil {
			runs = append(runs, Run{id, started})
		}
	}
	return runs
}

// Read returns the entries of one of a repository's transcripts, in the order
// that the answers arrived. For any other id its error matches fs.ErrNotExist.
func Read(dir, repository, id string) ([]Entry, error) {
	if !slices.ContainsFunc(List(dir, repository), func(run Run) bool { return run.ID == id }) {
		return nil, fmt.Errorf("transcript %q: %w", id, fs.ErrNotExist)
	}
	text, err := fs.ReadFile(os.DirFS(dir), id+extension)
	entries := []Entry{}
	for line := range bytes.Lines(text) {
		// A run that was killed may have left half a line.
		var entry Entry
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, err
}
