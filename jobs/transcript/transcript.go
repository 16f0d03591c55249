// Package transcript keeps what was asked and answered in each run, as JSON
// lines that only the user can read. Texts are redacted, and a transcript's
// size and their number are bounded. Failing to write one never fails a review.
package transcript

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"review/cache"
	"review/jobs/provider"
	"review/report"
	"review/textdiff"
	"review/textdiff/secret"
)

const (
	// maxTextBytes holds any usual prompt or answer whole.
	maxTextBytes = 64 << 10
	// maxFileBytes holds all that the default budget buys. Beyond it, entries
	// keep their figures and lose their texts.
	maxFileBytes = 4 << 20
	maxFiles     = 50

	timeLayout = "20060102T150405.000Z"
	extension  = ".jsonl"
)

// Entry is one request and its outcome.
type Entry struct {
	Time     time.Time `json:"time"`
	Millis   int64     `json:"ms"`
	Job      string    `json:"job"`
	Provider string    `json:"provider"`
	System   string    `json:"system"`
	Prompt   string    `json:"prompt"`
	// Results are what the previous round's tool calls returned.
	Results []string `json:"results,omitempty"`
	Answer  string   `json:"answer"`
	// Calls are the tools that the model called, each with its input.
	Calls []string     `json:"calls,omitempty"`
	Error string       `json:"error,omitempty"`
	Usage report.Usage `json:"usage"`
	// Clipped says that a text was too long to keep whole.
	Clipped bool `json:"clipped,omitempty"`
}

type recorder struct {
	provider.Provider

	path string
	mu   sync.Mutex
	size int
}

// Record returns a provider that writes a transcript in dir of all that p is
// asked. A run that asks nothing leaves none. Repository is any name that
// tells one repository from the others.
func Record(p provider.Provider, dir, repository string) provider.Provider {
	name := time.Now().UTC().Format(timeLayout) + "-" + tag(repository) + "-" + rand.Text()[:6]
	return &recorder{Provider: p, path: filepath.Join(dir, name+extension)}
}

func tag(repository string) string {
	digest := cache.KeyOf(repository)
	return hex.EncodeToString(digest[:4])
}

func (r *recorder) Ask(ctx context.Context, request provider.Request) (provider.Reply, error) {
	started := time.Now()
	reply, err := r.Provider.Ask(ctx, request)
	entry := Entry{Time: started, Millis: time.Since(started).Milliseconds(), Job: request.Job, Provider: reply.By.Label(), Usage: reply.Usage}

	r.mu.Lock()
	defer r.mu.Unlock()
	room := maxFileBytes - r.size
	keep := func(text string) string {
		// Cutting first could leave half of a credential unrecognised.
		text = secret.Redact(text)
		if limit := max(min(room, maxTextBytes), 0); len(text) > limit {
			text, entry.Clipped = textdiff.Prefix(text, limit), true
		}
		room -= len(text)
		return text
	}
	if err != nil {
		entry.Error = keep(err.Error())
	}
	entry.Answer = keep(reply.Text)
	for _, call := range reply.Calls {
		entry.Calls = append(entry.Calls, keep(call.Name+" "+string(call.Input)))
	}
	if rounds := len(request.Turns); rounds == 0 {
		entry.Prompt, entry.System = keep(request.Prompt), keep(request.System)
	} else { // the rest is in earlier entries
		for _, result := range request.Turns[rounds-1].Results {
			entry.Results = append(entry.Results, keep(result))
		}
	}
	_ = r.append(entry) // the review matters more than its record
	return reply, err
}

func (r *recorder) append(entry Entry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if r.size == 0 {
		if err := makeRoom(filepath.Dir(r.path)); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	written, err := file.Write(append(line, '\n'))
	r.size += written
	return errors.Join(err, file.Close())
}

// makeRoom removes the oldest transcripts, to leave room for one more.
func makeRoom(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	runs := all(dir)
	for _, run := range runs[min(maxFiles-1, len(runs)):] {
		_ = os.Remove(filepath.Join(dir, run.ID+extension)) // another run may have been first
	}
	return nil
}
