package provider

import (
	"fmt"
	"os"
	"strings"

	"review/cache"
)

// The providers that callers treat specially.
const (
	None  = "none"
	Agent = "agent"
	Chain = "chain"
)

// Config chooses a provider.
type Config struct {
	// Name is one of Names, in any letter case.
	Name string
	// Model is empty for the provider's default.
	Model string
	// Chain replaces the list that the chain provider tries.
	Chain []Choice
	// Notice receives one-line remarks for stderr, from any goroutine. It may
	// be nil.
	Notice func(string)
	// Store keeps the agent provider's asks and answers between runs.
	Store *cache.Store
	// Fresh has the agent provider ask again what an earlier run collected.
	Fresh bool
	// Getenv reads the vendors' variables; nil means os.Getenv.
	Getenv func(string) string
}

// Choice is a provider and, optionally, its model.
type Choice struct {
	Provider string `toml:"provider"`
	Model    string `toml:"model"`
}

func (c Config) env(name string) string {
	if c.Getenv == nil {
		return strings.TrimSpace(os.Getenv(name))
	}
	return strings.TrimSpace(c.Getenv(name))
}

func (c Config) notice(format string, args ...any) {
	if c.Notice != nil {
		c.Notice(fmt.Sprintf(format, args...))
	}
}

type kind struct {
	name string
	open func(Config) (Provider, error)
}

func kinds() []kind {
	return []kind{
		{Chain, newChain},
		{"api", newAPI},
		{"openai", newOpenAI},
		{"claude", assistantOf(claude{})},
		{"codex", assistantOf(codex{})},
		{"gemini", assistantOf(gemini{})},
		{"pi", assistantOf(pi{})},
		{"command", newCommand},
		{Agent, newAgent},
		{None, func(Config) (Provider, error) { return nil, nil }},
	}
}

// Names lists the providers.
func Names() []string {
	var names []string
	for _, kind := range kinds() {
		names = append(names, kind.name)
	}
	return names
}

// New makes the named provider without contacting it. Its errors are mistakes
// of usage; a provider that is merely not set up fails when it is asked. None
// gives a nil Provider: there is nothing to ask.
func New(config Config) (Provider, error) {
	config.Name = strings.ToLower(strings.TrimSpace(config.Name))
	config.Model = strings.TrimSpace(config.Model)
	for _, kind := range kinds() {
		if kind.name == config.Name {
			return kind.open(config)
		}
	}
	return nil, fmt.Errorf("unknown provider %q: use one of %s", config.Name, strings.Join(Names(), ", "))
}

// Status says whether a provider looks usable here.
type Status struct {
	Name string `json:"name"`
	// Missing says what it lacks and how to get that; empty means nothing.
	Missing string `json:"missing"`
}

// needy is a provider that has to be set up before it can answer.
type needy interface {
	// missing returns an ErrUnavailable that says what to do, or nil.
	missing() error
}

// Survey looks at the environment and the PATH for each provider that has to be
// set up. It contacts nothing and starts nothing, so it cannot tell whether a
// key is valid or an assistant is logged in.
func Survey() []Status {
	var statuses []Status
	for _, kind := range kinds() {
		opened, err := kind.open(Config{Name: kind.name, Model: "any"})
		if provider, ok := opened.(needy); ok {
			err = provider.missing()
		} else if err == nil || kind.name == Chain {
			continue
		}
		status := Status{Name: kind.name}
		if err != nil {
			status.Missing = err.Error()
		}
		statuses = append(statuses, status)
	}
	return statuses
}
