package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"review/cmd/internal/pipeline"
	"review/gitsrc"
	"review/jobs/provider"
	"review/report"
	"review/textdiff/secret"
)

// maxAskBytes keeps a result under the 25,000 tokens at which clients cut it.
const maxAskBytes = 48 << 10

type reviewInput struct {
	Worktree bool     `json:"worktree,omitempty" jsonschema:"also unstaged and untracked work"`
	Base     string   `json:"base,omitempty" jsonschema:"the whole branch, from its merge base with this ref"`
	Revision string   `json:"revision,omitempty" jsonschema:"a commit, or a range A..B"`
	Paths    []string `json:"paths,omitempty" jsonschema:"only these paths"`
	Message  string   `json:"message,omitempty" jsonschema:"the commit message to judge too"`
}

func (s *server) addReview(served *sdk.Server) {
	addTool(served, &sdk.Tool{
		Name: "review",
		Description: "Review a git change, by default the staged one. Returns a JSON report. " +
			"If it has asks, answer each from its prompt alone, as a strict reviewer of someone else's code, then call review again with the same arguments.",
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true},
	}, s.review)
}

func (s *server) review(ctx context.Context, call *sdk.CallToolRequest, input reviewInput) ([]string, error) {
	watcher := &observer{progress: progressOf(ctx, call)}
	request := pipeline.Request{
		Dir: s.Dir, Flags: s.Flags, Observer: watcher, DefaultProvider: provider.Agent,
		Change: gitsrc.Spec{Revision: input.Revision, Base: input.Base, Worktree: input.Worktree, Paths: input.Paths},
	}
	if err := request.Change.Validate(); err != nil {
		return nil, err
	}
	change := fmt.Sprintf("%#v", request.Change)
	if input.Message != "" {
		file, err := os.CreateTemp("", "review-message-")
		if err != nil {
			return nil, err
		}
		defer os.Remove(file.Name())
		if _, err = file.WriteString(input.Message); errors.Join(err, file.Close()) != nil {
			return nil, fmt.Errorf("cannot write the message to %s", file.Name())
		}
		request.Change.MessageFile = file.Name()
	}

	// One review at a time, so that each has the one before as its baseline.
	s.mu.Lock()
	defer s.mu.Unlock()
	request.Baseline = s.last[change]
	outcome, err := pipeline.Review(ctx, request)
	if err != nil {
		return nil, err
	}
	finished := outcome.Report
	if len(finished.Asks) == 0 {
		s.last[change] = finished
	}
	if finished.Status == report.Empty && !input.Worktree && input.Base+input.Revision == "" {
		watcher.Notice("Nothing is staged; set worktree for uncommitted work.")
	}
	if shown := fitting(finished.Asks); shown < len(finished.Asks) {
		watcher.Notice(report.Count(len(finished.Asks)-shown, "more ask") + " will follow once these are answered.")
		finished.Asks = finished.Asks[:shown]
	}
	text, err := compact(finished)
	return append([]string{text}, watcher.notices...), err
}

// fitting says how many asks go into one result: at least one, if there is any.
func fitting(asks []report.Ask) int {
	size := 0
	for i, ask := range asks {
		if size += len(ask.Prompt) + len(ask.Schema); size > maxAskBytes {
			return max(i, 1)
		}
	}
	return len(asks)
}

// observer keeps notices for the result, and passes progress on at once.
type observer struct {
	mu       sync.Mutex
	notices  []string
	progress func(message string)
}

func (o *observer) Done(string, time.Duration) {}

func (o *observer) Progress(stage, detail string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.progress(stage + ": " + detail)
}

func (o *observer) Notice(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.notices = append(o.notices, secret.Redact(text))
}

// progressOf returns a function that tells the client of progress, which keeps
// it from giving up on a long review.
func progressOf(ctx context.Context, call *sdk.CallToolRequest) func(string) {
	token, steps := call.Params.GetProgressToken(), 0.0
	return func(message string) {
		if steps++; token != nil {
			// A client that has gone will not miss it.
			_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: message})
		}
	}
}
