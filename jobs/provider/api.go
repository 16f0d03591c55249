package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/anthropics/anthropic-sdk-go/v2"
	profiles "github.com/anthropics/anthropic-sdk-go/v2/config"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"review/report"
)

// anthropicModel is a model that has a short name and a known price.
type anthropicModel struct {
	alias, id string
	// in and out are dollars for a million tokens.
	in, out float64
}

const defaultAnthropicModel = "sonnet"

func anthropicModelNamed(name string) anthropicModel {
	for _, model := range []anthropicModel{
		{"haiku", "claude-haiku-5-5", 0.10, 0.50},
		{"sonnet", "claude-sonnet-5-6", 2, 10},
		{"opus", "claude-opus-5-6", 4, 20},
		{"fable", "claude-fable-5-2", 8, 40},
	} {
		if name == model.alias || name == model.id {
			return model
		}
	}
	return anthropicModel{id: name}
}

// anthropicUsage is the Messages API's count of tokens.
type anthropicUsage struct {
	Fresh   int `json:"input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
	Read    int `json:"cache_read_input_tokens"`
	Out     int `json:"output_tokens"`
}

func (u anthropicUsage) costing(usd float64) report.Usage {
	return report.Usage{In: u.Fresh + u.Written + u.Read, Out: u.Out, Cached: u.Read, USD: usd}
}

func (m anthropicModel) price(u anthropicUsage) float64 {
	const cacheWrite, cacheRead = 1.25, 0.1 // times the price of input
	return (m.in*(float64(u.Fresh)+cacheWrite*float64(u.Written)+cacheRead*float64(u.Read)) + m.out*float64(u.Out)) / 1e6
}

var (
	effort       = &parameter{"effort", []string{"effort"}}
	outputFormat = &parameter{"a schema", []string{"output_config", "format", "schema", "structured"}}
	cacheControl = &parameter{"prompt caching", []string{"cache_control"}}
)

// api speaks Anthropic's Messages API.
type api struct {
	negotiator

	identity Identity
	model    anthropicModel
	// service is made at the first request, as finding a credential reads files.
	service func() (*anthropic.MessageService, error)
}

func newAPI(config Config) (Provider, error) {
	public, err := endpoint("ANTHROPIC_BASE_URL", cmp.Or(config.env("ANTHROPIC_BASE_URL"), "https://api.anthropic.com"))
	if err != nil {
		return nil, err
	}
	p := &api{model: anthropicModelNamed(cmp.Or(config.Model, defaultAnthropicModel))}
	p.config, p.identity, p.service = config, Identity{config.Name, public, p.model.id}, sync.OnceValues(p.connect)
	return p, nil
}

func (p *api) Identities() []Identity { return []Identity{p.identity} }
func (p *api) CallsTools() bool       { return true }

func (p *api) missing() error {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE", "ANTHROPIC_FEDERATION_RULE_ID", "ANTHROPIC_CUSTOM_HEADERS"} {
		if p.config.env(name) != "" {
			return nil
		}
	}
	if _, err := profiles.LoadConfig(); err != nil {
		return fail(ErrUnavailable, "no key: set ANTHROPIC_API_KEY, or run `ant auth login`")
	}
	return nil
}

func (p *api) connect() (*anthropic.MessageService, error) {
	if err := p.missing(); err != nil {
		return nil, err
	}
	// The SDK would wait out a delay that passes the deadline, so retries are ours.
	options := append(anthropic.DefaultClientOptions(), option.WithMaxRetries(0), option.WithHTTPClient(client()))
	if address := p.config.env("ANTHROPIC_BASE_URL"); address != "" {
		options = append(options, option.WithBaseURL(address))
	}
	service := anthropic.NewMessageService(options...)
	return &service, nil
}

func (p *api) Ask(ctx context.Context, request Request) (Reply, error) {
	service, err := p.service()
	if err != nil {
		return Reply{}, err
	}
	wanted := []*parameter{effort, cacheControl}
	if len(request.Schema) > 0 {
		wanted = slices.Insert(wanted, 1, outputFormat)
	}
	reply, err := p.ask(ctx, wanted, func(using []*parameter) (Reply, error) {
		var body []byte
		options := []option.RequestOption{option.WithResponseBodyInto(&body)}
		key := p.config.env("ANTHROPIC_API_KEY")
		if key != "" {
			options = append(options, option.WithAPIKey(key))
		}
		_, err := service.New(ctx, p.params(request, using), options...)
		if refused, ok := errors.AsType[*anthropic.Error](err); ok {
			return Reply{}, refusal(refused.Response, refused.RawJSON(), cmp.Or(key, p.config.env("ANTHROPIC_AUTH_TOKEN")))
		} else if err != nil {
			return Reply{}, err
		}
		return p.read(body)
	})
	reply.By = p.identity
	return settle(request, reply, err)
}

func (p *api) params(request Request, using []*parameter) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{
		Model: p.model.id, MaxTokens: int64(request.maxTokens()),
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(request.Prompt))},
	}
	system := anthropic.TextBlockParam{Text: request.instructions()}
	if slices.Contains(using, outputFormat) {
		system.Text = request.System
		// Raw JSON keeps the order of properties, in which the model writes them.
		params.OutputConfig.Format = param.Override[anthropic.JSONOutputFormatParam](json.RawMessage(`{"type":"json_schema","schema":` + string(request.Schema) + `}`))
	}
	if slices.Contains(using, effort) {
		// Reasoning counts against the output cap, and a person is waiting.
		params.OutputConfig.Effort = anthropic.OutputConfigEffortMedium
	}
	if slices.Contains(using, cacheControl) {
		system.CacheControl = anthropic.NewCacheControlEphemeralParam()
		if len(request.Tools) > 0 { // the next round repeats all of this one
			params.CacheControl = system.CacheControl
		}
	}
	if system.Text != "" {
		params.System = []anthropic.TextBlockParam{system}
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Schema),
		}})
	}
	if request.MustAnswer && len(params.Tools) > 0 {
		params.ToolChoice.OfNone = &anthropic.ToolChoiceNoneParam{}
	}
	for _, turn := range request.Turns {
		var results []anthropic.ContentBlockParamUnion
		for i, call := range turn.Reply.Calls {
			results = append(results, anthropic.NewToolResultBlock(call.ID, cmp.Or(turn.Results[i], "(nothing)"), false))
		}
		params.Messages = append(params.Messages, said(turn.Reply), anthropic.NewUserMessage(results...))
	}
	return params
}

// said gives a reply back as it came, or rebuilds one that another link of a
// chain gave.
func said(reply Reply) anthropic.MessageParam {
	if reply.blocks != nil {
		return param.Override[anthropic.MessageParam](json.RawMessage(`{"role":"assistant","content":` + string(reply.blocks) + `}`))
	}
	var blocks []anthropic.ContentBlockParamUnion
	for _, call := range reply.Calls {
		blocks = append(blocks, anthropic.NewToolUseBlock(call.ID, call.Input, call.Name))
	}
	return anthropic.NewAssistantMessage(blocks...)
}

func (p *api) read(body []byte) (Reply, error) {
	var message struct {
		Content     json.RawMessage
		StopReason  anthropic.StopReason         `json:"stop_reason"`
		StopDetails struct{ Explanation string } `json:"stop_details"`
		Usage       anthropicUsage
	}
	var blocks []struct {
		Type, Text, ID, Name string
		Input                json.RawMessage
	}
	if json.Unmarshal(body, &message) != nil || json.Unmarshal(message.Content, &blocks) != nil {
		return Reply{}, fail(ErrNoAnswer, "the server sent no message: %s", brief(errorMessage(string(body))))
	}
	reply := Reply{Usage: message.Usage.costing(p.model.price(message.Usage)), blocks: message.Content}
	for _, block := range blocks {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			reply.Calls = append(reply.Calls, ToolCall{block.ID, block.Name, block.Input})
		}
	}
	switch message.StopReason {
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonPauseTurn:
		return reply, cutOff()
	case anthropic.StopReasonRefusal:
		return reply, declined(message.StopDetails.Explanation)
	case anthropic.StopReasonModelContextWindowExceeded:
		return reply, fail(ErrTooLong, "the prompt left no room for the answer")
	default:
		return reply, nil
	}
}
