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
		{"openai", newOpenAI},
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
