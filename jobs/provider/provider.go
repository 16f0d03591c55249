// Package provider asks a model. Nothing outside it knows a vendor.
//
// A provider owns the transport: it waits out rate limits and outages within
// the caller's deadline, and asks again without a parameter that the server
// refuses. The caller owns what is sent (packets, redaction, budget,
// concurrency), the cache, and the retry after a useless answer.
package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"review/report"
)

// Provider answers requests. It is safe for concurrent use.
type Provider interface {
	// Identities lists who might answer, the most preferred first. It probes
	// nothing, so a caller can look for stored answers under each for free.
	Identities() []Identity
	// CallsTools reports whether a reply may hold tool calls. A provider that
	// has none ignores a request's tools and answers from its prompt.
	CallsTools() bool
	// Ask sends one request. Even with an error, the reply's Usage says what
	// was spent. Errors that call for a reaction match ErrUnavailable,
	// ErrTooLong, ErrNoAnswer or *OpenAsk; any other fails this request only.
	Ask(ctx context.Context, request Request) (Reply, error)
}

// Identity is who answers. It holds no credential.
type Identity struct {
	Provider string
	// Endpoint is the server's address, or a digest of the command.
	Endpoint string
	// Model is empty when the assistant or the command chooses it.
	Model string
}

// Label is the name that a report shows, such as "api/MODEL".
func (id Identity) Label() string { return strings.TrimSuffix(id.Provider+"/"+id.Model, "/") }

// Key is the identity's part of a cache key.
func (id Identity) Key() string { return id.Provider + "\x00" + id.Endpoint + "\x00" + id.Model }

// Request is one question.
type Request struct {
	// Job names the job that asks, for transcripts, traces and open asks.
	Job string
	// System is the text that stays the same between a job's requests, which
	// providers with a prompt cache are told to keep.
	System string
	Prompt string
	// Schema is the JSON Schema of the answer. It is enforced where the
	// provider can, and otherwise shown to the model. Every object in it must
	// require all of its properties and forbid others.
	Schema json.RawMessage
	// MaxTokens caps the output, reasoning included; 0 means DefaultMaxTokens.
	MaxTokens int
	Tools     []Tool
	// Turns are the rounds of tool use that have followed Prompt so far.
	Turns []Turn
	// MustAnswer forbids further tool calls, for the last round.
	MustAnswer bool
	// OpenAs is the id of an ask that held all that this request does. Its answer will do.
	OpenAs string
}

// DefaultMaxTokens leaves a model room to reason before a long answer.
const DefaultMaxTokens = 8192

func (r Request) maxTokens() int {
	if r.MaxTokens > 0 {
		return r.MaxTokens
	}
	return DefaultMaxTokens
}

// instructions is the system text for a model that no schema is enforced on.
func (r Request) instructions() string {
	if len(r.Schema) == 0 {
		return r.System
	}
	return strings.TrimSpace(r.System + "\n\nAnswer with JSON alone, in this schema:\n" + string(r.Schema))
}

// text is the whole request, for a model that takes a single text.
func (r Request) text() string { return r.instructions() + "\n\n" + r.Prompt }

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the tool's input.
	Schema json.RawMessage
}

// ToolCall is the model's wish to run a tool.
type ToolCall struct {
	ID   string
	Name string
	// Input is as the model wrote it, and need not be valid JSON.
	Input json.RawMessage
}

// Turn is a reply that called tools, and what they returned.
type Turn struct {
	// Reply must be passed back as it came.
	Reply Reply
	// Results holds one text for each of Reply.Calls, in order.
	Results []string
}

// Reply is what a model said: an answer in Text, or else Calls.
type Reply struct {
	Text  string
	Calls []ToolCall
	// Usage is estimated from sizes when the provider reports none. Its USD
	// is 0 when the price is unknown.
	Usage report.Usage
	By    Identity
	// blocks is the reply in the vendor's own form, for a vendor that wants
	// its signed reasoning back in later turns.
	blocks json.RawMessage
}

// The failures that a caller reacts to. Test for them with errors.Is.
var (
	// ErrUnavailable means that no request can succeed in this run: no key, a
	// refused key, no credit, no such model, no server, not installed.
	ErrUnavailable = errors.New("the model is unavailable")
	// ErrTooLong means that the prompt did not fit, or was silently shortened.
	// A smaller one may succeed.
	ErrTooLong = errors.New("the prompt is too long for the model")
	// ErrNoAnswer means that the reply was empty, refused or cut off. It is
	// worth one more try.
	ErrNoAnswer = errors.New("the model gave no answer")
)

// OpenAsk is the error of a request that waits for the calling agent. Its id
// is a digest of the request, so the next run collects the answer only by
// sending the very same request: the caller must keep that packet's items
// together, even after other packets have been answered.
type OpenAsk struct{ Ask report.Ask }

func (e *OpenAsk) Error() string { return "ask " + e.Ask.ID + " waits for an answer" }

// fail makes an error of one of the kinds above, in words of its own.
func fail(kind error, format string, args ...any) error {
	return &failure{kind, fmt.Sprintf(format, args...)}
}

// failure is an error of a known kind.
type failure struct {
	kind    error
	message string
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.kind }
