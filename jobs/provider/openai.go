package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/bits"
	"net/http"
	"net/url"
	"strings"
)

var (
	responseFormat = &parameter{"response_format", []string{"response_format", "schema", "grammar", "structured", "json"}}
	// Local servers know only max_tokens, and OpenAI's reasoning models only
	// max_completion_tokens. The first that is not refused is sent. A server with
	// a small window refuses both, counting tokens "in the completion".
	maxTokens           = &parameter{"max_tokens", []string{"max_tokens", "in the completion", "in the output"}}
	maxCompletionTokens = &parameter{"max_completion_tokens", []string{"max_completion_tokens", "in the completion", "in the output"}}
)

// openAI speaks chat completions, to any server that does.
type openAI struct {
	negotiator
	identity Identity
	address  string
	key      string
}

func newOpenAI(config Config) (Provider, error) {
	if config.Model == "" {
		return nil, errors.New("the openai provider needs a model: pass --model or set REVIEW_MODEL")
	}
	const hosted = "https://api.openai.com/v1"
	base := cmp.Or(config.env("OPENAI_BASE_URL"), hosted)
	public, err := endpoint("OPENAI_BASE_URL", base)
	if err != nil {
		return nil, err
	}
	address, err := url.JoinPath(base, "chat/completions")
	if err != nil {
		return nil, err
	}
	p := &openAI{identity: Identity{config.Name, public, config.Model}, address: address, key: config.env("OPENAI_API_KEY")}
	p.config = config
	if public == hosted {
		p.refused = []*parameter{maxTokens}
	}
	return p, nil
}

func (p *openAI) Identities() []Identity { return []Identity{p.identity} }
func (p *openAI) CallsTools() bool       { return true }

func (p *openAI) missing() error {
	if p.key == "" && p.config.env("OPENAI_BASE_URL") == "" {
		return fail(ErrUnavailable, "no server: set OPENAI_BASE_URL, or OPENAI_API_KEY for OpenAI's own")
	}
	return nil
}

func (p *openAI) Ask(ctx context.Context, request Request) (Reply, error) {
	if err := p.missing(); err != nil {
		return Reply{}, err
	}
	wanted := []*parameter{maxTokens, maxCompletionTokens}
	// Servers that enforce a schema by grammar can then no longer call tools.
	if len(request.Schema) > 0 && (len(request.Tools) == 0 || request.MustAnswer) {
		wanted = append(wanted, responseFormat)
	}
	reply, err := p.ask(ctx, wanted, func(using []*parameter) (Reply, error) {
		return p.post(ctx, chatBody(p.identity.Model, request, using))
	})
	reply.By = p.identity
	if err == nil && shortened(request, reply.Usage.In) {
		err = fail(ErrTooLong, "the server read only %d tokens of a prompt of %d bytes; raise its context size", reply.Usage.In, request.size())
	}
	return settle(request, reply, err)
}

func (p *openAI) post(ctx context.Context, body chatRequest) (Reply, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return Reply{}, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, p.address, &encoded)
	if err != nil {
		return Reply{}, err
	}
	post.Header.Set("Content-Type", "application/json")
	if p.key != "" {
		post.Header.Set("Authorization", "Bearer "+p.key)
	}
	response, err := client().Do(post)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	received, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return Reply{}, &url.Error{Op: "read", URL: p.identity.Endpoint, Err: err}
	}
	if response.StatusCode != http.StatusOK {
		return Reply{}, refusal(response, string(received), p.key)
	}
	return readChat(response.Header, received)
}

// shortened reports whether the server's count of prompt tokens shows that it
// trimmed the prompt: the count is far too low, or it is a window's size.
func shortened(request Request, counted int) bool {
	const (
		// No context window is this small: a lower count is a placeholder.
		placeholder = 256
		// Tokenisers fold runs of spaces, but average under six other bytes a token.
		densest = 6
		// Default windows are powers of two from here up, and a trimmed prompt
		// fills one to within a few special tokens.
		smallestDefault, slack = 2048, 4
	)
	window := 1 << (bits.Len(uint(counted+slack)) - 1)
	if window >= smallestDefault && counted <= window+slack && request.size() > 3*counted {
		return true
	}
	visible := len(strings.Join(strings.Fields(request.System+request.Prompt), ""))
	return counted >= placeholder && counted < visible/densest
}
