package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"review/jobs/answer"
	"review/jobs/provider"
)

// task is the work on one packet, which is all that touches its items.
type task struct {
	*run

	// admit lets the next packet start.
	admit func()
	// unbilled is the tokens spent since the last answer was stored.
	unbilled int
}

// settle gets a packet its findings if it has none yet, and then their verdicts.
func (t *task) settle(ctx context.Context, p packet) {
	if p.answered() {
		t.verify(ctx, p)
		return
	}
	err := t.find(ctx, p)
	var open *provider.OpenAsk
	var smaller []packet
	switch {
	case err == nil:
		t.verify(ctx, p)
		return
	case errors.As(err, &open):
		t.keepTogether(p, open.Ask.ID)
		return
	case errors.Is(err, provider.ErrTooLong):
		smaller = p.smaller()
	case errors.As(err, new(overBudget)):
		smaller = p.halves()
	}
	for _, part := range smaller {
		t.settle(ctx, part)
	}
	if len(smaller) == 0 {
		t.abandon(ctx, p, err)
	}
}

func (t *task) find(ctx context.Context, p packet) (err error) {
	var said answer.Findings
	answered := record{Answered: true, Packet: p.id()}
	if t.explores(p.job) {
		said, answered.by, answered.Readings, err = t.explore(ctx, p)
	} else {
		said, answered.by, err = t.askToFind(ctx, p)
	}
	if err != nil {
		return err
	}
	if said.Recovered {
		t.Notice(p.job.name + ": the answer held no JSON, so its findings were recovered from lines of text")
	}
	for _, it := range p.items {
		it.record = answered
	}
	for _, finding := range said.List {
		if reason := p.place(finding, said.Recovered); reason != "" {
			p.items[0].record.Dropped = append(p.items[0].record.Dropped, p.dropped(finding, reason))
		}
	}
	for _, it := range p.items {
		it.record.Named = t.namedDigest(it, it.record.Findings)
	}
	t.bill(p.items)
	t.store(p.items)
	return nil
}

func (t *task) bill(items []*item) {
	for i, it := range items {
		share := t.unbilled / (len(items) - i)
		it.record.Tokens, t.unbilled = it.record.Tokens+share, t.unbilled-share
	}
}

// abandon records why a packet was not read.
func (t *task) abandon(ctx context.Context, p packet, err error) {
	if ctx.Err() == nil && !errors.As(err, new(overBudget)) {
		t.fail(p.job.name, err)
		return
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
		t.fail(p.job.name, err)
	}
	for _, it := range p.items {
		it.left = err
	}
}

// read asks until it has an answer that parse accepts, twice at most.
func read[T any](ask func() (provider.Reply, error), parse func(string) (T, error)) (T, provider.Identity, error) {
	for retried := false; ; retried = true {
		var value T
		reply, err := ask()
		if err == nil {
			value, err = parse(reply.Text)
		}
		useless := errors.Is(err, provider.ErrNoAnswer) || errors.Is(err, answer.ErrUnreadable)
		switch {
		case useless && retried:
			return value, reply.By, fmt.Errorf("asked twice: %w", err)
		case !useless:
			return value, reply.By, err
		}
	}
}

// orNothing takes an answer of findings for one that says nothing: a fixture
// answers every request alike.
func orNothing[T any](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := parse(text)
		if err != nil {
			if _, notFindings := answer.ReadFindings(text); notFindings == nil {
				return *new(T), nil
			}
		}
		return value, err
	}
}

func (t *task) asking(ctx context.Context, request provider.Request) func() (provider.Reply, error) {
	return func() (provider.Reply, error) { return t.ask(ctx, request) }
}

// ask sends one request within the budget, and accounts for it.
func (t *task) ask(ctx context.Context, request provider.Request) (provider.Reply, error) {
	held, err := t.budget.reserve(&request)
	if err != nil {
		return provider.Reply{}, err
	}
	t.admit()
	t.mu.Lock()
	err = errors.Join(t.unavailable, ctx.Err())
	t.mu.Unlock()
	if err != nil {
		t.budget.settle(held, 0)
		return provider.Reply{}, err
	}
	reply, err := t.Provider.Ask(ctx, request)
	cost := reply.Usage.In + reply.Usage.Out
	estimate := (bytesOf(request) + len(reply.Text)) / sparseBytesPerToken
	var open *provider.OpenAsk
	if errors.As(err, &open) || err == nil {
		t.unbilled += cmp.Or(cost, estimate) // an agent reports no usage
		cost = max(cost, estimate)
	}
	t.mu.Lock()
	t.result.Usage.Add(reply.Usage)
	if open != nil {
		t.result.Asks = append(t.result.Asks, open.Ask)
	}
	if errors.Is(err, provider.ErrUnavailable) && t.unavailable == nil {
		t.unavailable = err
	}
	t.mu.Unlock()
	t.budget.settle(held, cost)
	return reply, err
}
