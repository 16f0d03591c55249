package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"review/report"
)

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
