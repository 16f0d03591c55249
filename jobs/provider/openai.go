package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"review/report"
)

var (
	responseFormat = &parameter{"response_format", []string{"response_format", "schema", "grammar", "structured", "json"}}
	// Local servers know only max_tokens, and OpenAI's reasoning models only
	// max_completion_tokens. The first that is not refused is sent.
	maxTokens           = &parameter{"max_tokens", []string{"max_tokens"}}
	maxCompletionTokens = &parameter{"max_completion_tokens", []string{"max_completion_tokens"}}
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

// shortened reports whether the server counted far fewer tokens than the
// prompt must hold, which is how a silently trimmed prompt shows.
func shortened(request Request, counted int) bool {
	// No context window is this small: a lower figure is a placeholder.
	const smallestWindow = 256
	// Tokenisers fold runs of spaces, but average under six other bytes a token.
	const densest = 6
	visible := len(strings.Join(strings.Fields(request.System+request.Prompt), ""))
	return counted >= smallestWindow && counted < visible/densest
}

type chatRequest struct {
	Model               string        `json:"model"`
	Messages            []chatMessage `json:"messages"`
	MaxTokens           int           `json:"max_tokens,omitempty"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitempty"`
	ResponseFormat      *chatFormat   `json:"response_format,omitempty"`
	Tools               []chatTool    `json:"tools,omitempty"`
	ToolChoice          string        `json:"tool_choice,omitempty"`
}

type chatMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []chatTool `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type chatFormat struct {
	Type       string `json:"type"`
	JSONSchema struct {
		Name   string          `json:"name"`
		Strict bool            `json:"strict"`
		Schema json.RawMessage `json:"schema"`
	} `json:"json_schema"`
}

// chatTool is a tool's definition, or a call of it.
type chatTool struct {
	ID       string       `json:"id,omitempty"`
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   string          `json:"arguments,omitempty"`
}

func chatBody(model string, request Request, using []*parameter) chatRequest {
	body := chatRequest{Model: model}
	system := request.instructions()
	if slices.Contains(using, responseFormat) {
		system = request.System
		body.ResponseFormat = &chatFormat{Type: "json_schema"}
		format := &body.ResponseFormat.JSONSchema
		format.Name, format.Strict, format.Schema = "answer", true, request.Schema
	}
	if slices.Contains(using, maxTokens) {
		body.MaxTokens = request.maxTokens()
	} else if slices.Contains(using, maxCompletionTokens) {
		body.MaxCompletionTokens = request.maxTokens()
	}
	body.Messages = []chatMessage{{Role: "system", Content: system}, {Role: "user", Content: request.Prompt}}
	for _, turn := range request.Turns {
		said := chatMessage{Role: "assistant", Content: turn.Reply.Text}
		var results []chatMessage
		for i, call := range turn.Reply.Calls {
			said.ToolCalls = append(said.ToolCalls, chatTool{call.ID, "function", chatFunction{Name: call.Name, Arguments: string(call.Input)}})
			results = append(results, chatMessage{Role: "tool", ToolCallID: call.ID, Content: turn.Results[i]})
		}
		body.Messages = append(append(body.Messages, said), results...)
	}
	for _, tool := range request.Tools {
		body.Tools = append(body.Tools, chatTool{Type: "function", Function: chatFunction{Name: tool.Name, Description: tool.Description, Parameters: tool.Schema}})
	}
	if request.MustAnswer && len(body.Tools) > 0 {
		body.ToolChoice = "none"
	}
	return body
}

type chatResponse struct {
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content   content
			Refusal   string
			ToolCalls []chatTool `json:"tool_calls"`
		}
	}
	Usage struct {
		In      int `json:"prompt_tokens"`
		Out     int `json:"completion_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
		Cost float64
	}
}

// content is a message's text, sent as a string or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		if part.Type == "text" {
			*c += content(part.Text)
		}
	}
	return nil
}

func readChat(header http.Header, body []byte) (Reply, error) {
	var response chatResponse
	if err := json.Unmarshal(body, &response); err != nil || len(response.Choices) == 0 {
		// Gateways report an upstream failure with status 200.
		message := brief(errorMessage(string(body)))
		return Reply{}, fail(cmp.Or(kindOf(0, message), ErrNoAnswer), "the server sent no chat completion: %s", message)
	}
	choice, usage := response.Choices[0], response.Usage
	proxyCost, _ := strconv.ParseFloat(header.Get("X-Litellm-Response-Cost"), 64) // absent elsewhere
	reply := Reply{
		Text:  string(choice.Message.Content),
		Usage: report.Usage{In: usage.In, Out: usage.Out, Cached: usage.Details.Cached, USD: cmp.Or(usage.Cost, proxyCost)},
	}
	for i, call := range choice.Message.ToolCalls {
		id := cmp.Or(call.ID, fmt.Sprint("call_", i))
		reply.Calls = append(reply.Calls, ToolCall{id, call.Function.Name, json.RawMessage(cmp.Or(call.Function.Arguments, "{}"))})
	}
	switch {
	case choice.FinishReason == "length":
		return reply, cutOff()
	case choice.FinishReason == "content_filter", choice.Message.Refusal != "":
		return reply, declined(choice.Message.Refusal)
	case choice.FinishReason == "error":
		return reply, fail(ErrNoAnswer, "the server failed in the middle of its answer")
	}
	return reply, nil
}
