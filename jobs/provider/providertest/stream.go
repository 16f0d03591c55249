package providertest

import (
	"fmt"
	"maps"
	"net/http"
)

// stream sends server-sent events.
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, named := event["type"]; named {
			fmt.Fprintln(w, "event:", name)
		}
		fmt.Fprint(w, "data: ")
		send(w, event)
		fmt.Fprintln(w)
	}
}

// streamMessage sends a whole message of the Messages API as events.
func streamMessage(w http.ResponseWriter, message object) {
	start := maps.Clone(message)
	start["content"], start["stop_reason"] = []object{}, nil
	events := []object{{"type": "message_start", "message": start}}
	blocks, _ := message["content"].([]object)
	for i, block := range blocks {
		opening, delta := maps.Clone(block), object{"type": "text_delta", "text": block["text"]}
		if input, isCall := block["input"]; isCall {
			opening["input"], delta = object{}, object{"type": "input_json_delta", "partial_json": fmt.Sprintf("%s", input)}
		} else {
			opening["text"] = ""
		}
		events = append(events,
			object{"type": "content_block_start", "index": i, "content_block": opening},
			object{"type": "content_block_delta", "index": i, "delta": delta},
			object{"type": "content_block_stop", "index": i})
	}
	stream(w, append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": message["stop_reason"]}, "usage": message["usage"]},
		object{"type": "message_stop"})...)
}

func streamResponses(w http.ResponseWriter, _ Request, response Response) {
	item := object{"type": "message", "id": "msg_1", "role": "assistant", "content": []object{{"type": "output_text", "text": response.Text}}}
	out := tokens(response.Text)
	stream(w,
		object{"type": "response.created", "response": object{"id": "resp_1"}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response." + response.stop("completed", "completed", "incomplete", "incomplete"), "response": object{
			"id":                 "resp_1",
			"usage":              object{"input_tokens": response.In, "output_tokens": out, "total_tokens": response.In + out},
			"incomplete_details": object{"reason": response.stop("", "", "max_output_tokens", "content_filter")},
		}})
}

func streamGemini(w http.ResponseWriter, _ Request, response Response) {
	out := tokens(response.Text)
	stream(w, object{
		"candidates": []object{{
			"content":      object{"role": "model", "parts": []object{{"text": response.Text}}},
			"finishReason": response.stop("STOP", "STOP", "MAX_TOKENS", "SAFETY"),
		}},
		"usageMetadata": object{"promptTokenCount": response.In, "candidatesTokenCount": out, "totalTokenCount": response.In + out},
	})
}
