package provider

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"runtime"
	"strconv"
	"strings"

	"review/cache"
	"review/gitsrc/child"
)

// The shell's statuses for a command that it cannot run or find.
const (
	notExecutable = 126
	notFound      = 127
)

// command gives the prompt to a shell command of the user's.
type command struct {
	line, field string
	identity    Identity
}

func newCommand(config Config) (Provider, error) {
	p := &command{line: config.env("REVIEW_COMMAND"), field: config.env("REVIEW_COMMAND_FIELD")}
	digest := cache.KeyOf(p.line, p.field) // the line may hold a key
	p.identity = Identity{config.Name, hex.EncodeToString(digest[:]), config.Model}
	return p, nil
}

func (p *command) Identities() []Identity { return []Identity{p.identity} }
func (p *command) CallsTools() bool       { return false }

func (p *command) missing() error {
	if p.line == "" {
		return fail(ErrUnavailable, "no command: set REVIEW_COMMAND to one that reads a prompt and prints the answer")
	}
	return nil
}

func (p *command) Ask(ctx context.Context, request Request) (Reply, error) {
	if err := p.missing(); err != nil {
		return Reply{}, err
	}
	shell, flag := "/bin/sh", "-c"
	if runtime.GOOS == "windows" {
		shell, flag = "cmd", "/C"
	}
	cmd := child.Command(ctx, shell, flag, p.line)
	cmd.Env = append(cmd.Env, "REVIEW_JOB="+request.Job, "REVIEW_MODEL="+p.identity.Model)
	out, err := execute(ctx, cmd, request.text())
	reply := Reply{Text: out.stdout, By: p.identity}
	switch {
	case err != nil:
	case out.status == notExecutable, out.status == notFound:
		err = fail(ErrUnavailable, "%v", out.failure("REVIEW_COMMAND"))
	case out.status != 0:
		err = out.failure("REVIEW_COMMAND")
	case p.field != "":
		reply.Text, err = fieldOf(out.stdout, p.field)
	}
	return settle(request, reply, err)
}

// fieldOf follows a path such as "choices.0.text" into a JSON document. A
// string there is the answer's text, and anything else is the answer itself.
func fieldOf(document, path string) (string, error) {
	value := json.RawMessage(document)
	for name := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		if index, err := strconv.ParseUint(name, 10, 16); err == nil && json.Unmarshal(value, &list) == nil && int(index) < len(list) {
			value = list[index]
		} else if json.Unmarshal(value, &object) == nil && object[name] != nil {
			value = object[name]
		} else {
			return "", fail(ErrNoAnswer, "the command printed no JSON with the field %q (REVIEW_COMMAND_FIELD)", path)
		}
	}
	text := string(value)
	_ = json.Unmarshal(value, &text) // changes text only if the value is a string
	return text, nil
}
