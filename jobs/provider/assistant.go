package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"review/gitsrc/child"
	"review/textdiff"
)

// dialect is what differs between coding assistants' command lines.
type dialect interface {
	// describe names the npm package, and the variable that selects the server.
	describe() (npm, upstream string)
	// call says how to ask with tools off. Its files will be written to dir.
	call(config Config, request Request, dir string) call
	read(out output) (Reply, error)
}

// call is one run of an assistant, which gets the prompt on stdin.
type call struct {
	args, env []string
	// files maps names to contents.
	files map[string]string
}

// assistant asks a coding assistant on the PATH, under the user's own login.
type assistant struct {
	dialect

	config   Config
	identity Identity
}

func assistantOf(d dialect) func(Config) (Provider, error) {
	return func(config Config) (Provider, error) {
		_, variable := d.describe()
		upstream := config.env(variable)
		if public, err := endpoint(variable, upstream); err == nil {
			upstream = public
		}
		return &assistant{d, config, Identity{config.Name, upstream, config.Model}}, nil
	}
}

func (p *assistant) Identities() []Identity { return []Identity{p.identity} }
func (p *assistant) CallsTools() bool       { return false }

func (p *assistant) missing() error {
	if _, err := exec.LookPath(p.config.Name); err != nil {
		npm, _ := p.describe()
		return fail(ErrUnavailable, "%s is not on the PATH; `npm install -g %s` installs it", p.config.Name, npm)
	}
	return nil
}

func (p *assistant) Ask(ctx context.Context, request Request) (Reply, error) {
	if err := p.missing(); err != nil {
		return Reply{}, err
	}
	out, err := p.run(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	reply, err := p.read(out)
	if err == nil && out.status != 0 {
		err = out.failure(p.config.Name)
	}
	reply.By = p.identity
	return settle(request, reply, err)
}

// run starts the assistant in an empty folder, where it finds no instructions,
// settings or files of the repository's.
func (p *assistant) run(ctx context.Context, request Request) (output, error) {
	dir, err := os.MkdirTemp("", "review-ask-")
	if err != nil {
		return output{}, err
	}
	defer os.RemoveAll(dir)
	call := p.call(p.config, request, dir)
	cmd := child.Command(ctx, p.config.Name, call.args...)
	cmd.Dir = filepath.Join(dir, "empty")
	cmd.Env = append(append(cmd.Env, "PWD="+cmd.Dir), call.env...)
	err = os.Mkdir(cmd.Dir, 0o700)
	for name, content := range call.files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	if err != nil {
		return output{}, err
	}
	return execute(ctx, cmd, request.Prompt)
}

// reported is a failure in an assistant's own words, with its server's HTTP
// status if the assistant gives that apart from them.
func reported(name string, status int, message string) error {
	if status == 0 {
		_, _ = fmt.Sscanf(strings.TrimPrefix(message, "unexpected status "), "%d", &status) // stays 0 if there is none
	}
	if words, body, found := strings.Cut(message, "{"); found {
		message = words + errorMessage("{"+body)
	}
	if textdiff.HoldsAny(message, "output token maximum", "reason: max_output_tokens") {
		return cutOff()
	}
	return fail(kindOf(status, message), "%s: %s", name, brief(message))
}

// flagIf gives a flag that has a value, or nothing.
func flagIf(name, value string) []string {
	if value == "" {
		return nil
	}
	return []string{name, value}
}

// events decodes the lines of JSON in text, and passes over any others.
func events[T any](text string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for line := range strings.Lines(text) {
			var event T
			if json.Unmarshal([]byte(line), &event) == nil && !yield(event) {
				return
			}
		}
	}
}
