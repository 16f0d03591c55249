package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
)

// DefaultChain is what the chain provider tries unless the user has a list.
var DefaultChain = []Choice{{Provider: "api"}, {Provider: "claude"}, {Provider: "pi"}}

// chain tries its links in order, and stays with the first that answers.
// Requests do not wait for that choice: each goes to the current link.
type chain struct {
	config Config
	links  []Provider

	mu sync.Mutex
	// skips says why each link before the current one was left.
	skips []string
	// proven means that the current link has answered.
	proven bool
}

func newChain(config Config) (Provider, error) {
	choices := config.Chain
	if len(choices) == 0 {
		choices = DefaultChain
	}
	c := &chain{config: config}
	for _, choice := range choices {
		config.Name, config.Model = strings.ToLower(strings.TrimSpace(choice.Provider)), cmp.Or(choice.Model, c.config.Model)
		if config.Name == Chain || config.Name == None {
			return nil, fmt.Errorf("chain: %s cannot be one of its links", config.Name)
		}
		link, err := New(config)
		if err != nil {
			return nil, fmt.Errorf("chain: %w", err)
		}
		c.links = append(c.links, link)
	}
	return c, nil
}

func (c *chain) Identities() []Identity {
	var identities []Identity
	for _, link := range c.links {
		identities = append(identities, link.Identities()...)
	}
	return identities
}

// CallsTools speaks for the first link that is set up.
func (c *chain) CallsTools() bool {
	for _, link := range c.links {
		if provider, ok := link.(needy); !ok || provider.missing() == nil {
			return link.CallsTools()
		}
	}
	return false
}

func (c *chain) Ask(ctx context.Context, request Request) (Reply, error) {
	for {
		at, err := c.current()
		if err != nil {
			return Reply{}, err
		}
		reply, err := c.links[at].Ask(ctx, request)
		if ctx.Err() != nil || !c.leaves(at, err) {
			return reply, err
		}
	}
}

func (c *chain) current() (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.skips) == len(c.links) {
		return 0, fail(ErrUnavailable, "no provider answered (%s)", strings.Join(c.skips, "; "))
	}
	return len(c.skips), nil
}

// leaves takes note of a link's outcome, and reports whether the request
// should go to the next link.
func (c *chain) leaves(at int, err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, open := errors.AsType[*OpenAsk](err)
	switch {
	case at < len(c.skips): // another request has left it already
		return err != nil
	case err == nil, open:
		c.proven = true
		return false
	case errors.Is(err, ErrTooLong), errors.Is(err, ErrNoAnswer), c.proven && !errors.Is(err, ErrUnavailable):
		return false
	}
	skip := c.links[at].Identities()[0].Provider + ": " + err.Error()
	c.skips, c.proven = append(c.skips, skip), false
	c.config.notice("chain: skipping %s", skip)
	return true
}
