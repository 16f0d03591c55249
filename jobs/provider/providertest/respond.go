package providertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type object = map[string]any

// answerTool is how Claude Code takes an answer that has a schema.
const answerTool = "StructuredOutput"

// protocol returns the function that answers at path, or nil.
func protocol(path string) func(http.ResponseWriter, Request, Response) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return messages
	case strings.HasSuffix(path, "/chat/completions"):
		return chatCompletion
	case strings.HasSuffix(path, "/responses"):
		return streamResponses
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return streamGemini
	}
	return nil
}

func send(w http.ResponseWriter, body object) {
	_ = json.NewEncoder(w).Encode(body) // the client may have left
}

// stop picks a protocol's word for why the response ended.
func (r Response) stop(done, calls, cutOff, refused string) string {
	switch {
	case r.CutOff:
		return cutOff
	case r.Refused:
		return refused
	case len(r.Calls) > 0:
		return calls
	}
	return done
}

func callID(request Request, index int) string {
	return fmt.Sprintf("call_%d_%d", request.Number, index)
}

func messages(w http.ResponseWriter, request Request, response Response) {
	if slices.Contains(request.Tools, answerTool) && json.Valid([]byte(response.Text)) && !response.CutOff && !response.Refused {
		response.Text, response.Calls = "", []Call{{answerTool, response.Text}}
	}
	blocks := []object{}
	if response.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": response.Text})
	}
	for i, call := range response.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": callID(request, i), "name": call.Name, "input": json.RawMessage(call.Input)})
	}
	deliver := send
	if request.stream {
		deliver = streamMessage
	}
	deliver(w, object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": request.Model, "content": blocks,
		"stop_reason": response.stop("end_turn", "tool_use", "max_tokens", "refusal"),
		"usage":       object{"input_tokens": response.In, "output_tokens": tokens(response.Text)},
	})
}

func chatCompletion(w http.ResponseWriter, request Request, response Response) {
	var calls []object
	for i, call := range response.Calls {
		calls = append(calls, object{"id": callID(request, i), "type": "function", "function": object{"name": call.Name, "arguments": call.Input}})
	}
	send(w, object{
		"id": "chat_1", "object": "chat.completion", "model": request.Model,
		"choices": []object{{
			"message":       object{"role": "assistant", "content": response.Text, "tool_calls": calls},
			"finish_reason": response.stop("stop", "tool_calls", "length", "content_filter"),
		}},
		"usage": object{"prompt_tokens": response.In, "completion_tokens": tokens(response.Text)},
	})
}
