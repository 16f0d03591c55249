package provider

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"review/cache"
	"review/jobs/answer"
	"review/report"
)

// askIDBytes gives an ask's id the length of a finding's.
const askIDBytes = 6

// storedAsk is what is kept of an ask between runs.
type storedAsk struct {
	Schema json.RawMessage
	Answer string
	// Collected means that a run has read the answer.
	Collected bool
}

func askKey(id string) cache.Key { return cache.KeyOf("ask", id) }

// agent leaves each request open for the caller, and returns the caller's
// answer when a later run sends the same request.
type agent struct {
	config Config
	advise sync.Once
}

func newAgent(config Config) (Provider, error) { return &agent{config: config}, nil }

func (p *agent) Identities() []Identity { return []Identity{{Provider: Agent, Model: p.config.Model}} }
func (p *agent) CallsTools() bool       { return false }

func (p *agent) Ask(_ context.Context, request Request) (Reply, error) {
	reply := Reply{By: p.Identities()[0]}
	digest := cache.KeyOf(reply.By.Key(), request.Job, request.System, request.Prompt, string(request.Schema))
	id := hex.EncodeToString(digest[:askIDBytes])
	store, key := p.config.Store, askKey(id)
	stored := cache.Load[storedAsk](store, key)[0]
	if request.OpenAs != "" && request.OpenAs != id {
		if earlier := cache.Load[storedAsk](store, askKey(request.OpenAs))[0]; earlier != nil && earlier.Answer != "" {
			key, stored = askKey(request.OpenAs), earlier
		}
	}
	switch {
	case stored == nil, stored.Collected && p.config.Fresh:
		store.Put(cache.Encode(key, storedAsk{Schema: request.Schema}))
		if store.Get(key)[0] == nil {
			return reply, fail(ErrUnavailable, "asks cannot be kept, as the cache folder is not writable; set REVIEW_CACHE_DIR")
		}
	case stored.Answer != "":
		if !stored.Collected {
			stored.Collected = true
			store.Put(cache.Encode(key, *stored))
		}
		reply.Text = stored.Answer
		return reply, nil
	}
	if p.config.Fresh {
		p.advise.Do(func() { p.config.notice("once the asks are answered, run again without --fresh") })
	}
	return reply, &OpenAsk{report.Ask{ID: id, Job: request.Job, Prompt: request.System + "\n\n" + request.Prompt, Schema: request.Schema}}
}

// MaxAnswerBytes is the size of the largest answer that Answer takes.
const MaxAnswerBytes = 1 << 20

// Answer checks the caller's answer to an open ask, and keeps it for the next
// run. Until that run, another answer replaces it.
func Answer(store *cache.Store, id, text string) error {
	key := askKey(strings.ToLower(strings.TrimSpace(id)))
	stored := cache.Load[storedAsk](store, key)[0]
	switch {
	case stored == nil:
		return fmt.Errorf("no ask has the id %q; `review --provider agent --json` lists the open ones", id)
	case stored.Collected:
		return fmt.Errorf("ask %s is answered already, and a review has used the answer; --fresh asks again", id)
	case len(text) > MaxAnswerBytes:
		return fmt.Errorf("the answer to ask %s is refused: it is over the limit of %d MiB", id, MaxAnswerBytes>>20)
	}
	checked, err := answer.Check(text, stored.Schema)
	if err != nil {
		return fmt.Errorf("the answer to ask %s is refused: %w", id, err)
	}
	stored.Answer = checked
	store.Put(cache.Encode(key, *stored))
	if kept := cache.Load[storedAsk](store, key)[0]; kept == nil || kept.Answer == "" {
		return errors.New("the answer cannot be kept, as the cache folder is not writable")
	}
	return nil
}
