package provider

import (
	"strings"
	"testing"
)

// FuzzReplies holds that no reader takes an answer from what is not JSON, such
// as a proxy's error page or a program's usage text.
func FuzzReplies(f *testing.F) {
	f.Add(`{"content": [{"type": "text", "text": "a"}], "stop_reason": "end_turn", "usage": {"input_tokens": 1}}`)
	f.Add(`{"choices": [{"message": {"content": [{"text": "a"}], "tool_calls": [{"function": {"arguments": "{}"}}]}}]}`)
	f.Add(`{"result": "a", "structured_output": {}, "response": "a", "stats": {"models": {"m": {"tokens": {}}}}}`)
	f.Add(`{"type": "item.completed", "item": {"type": "agent_message", "text": "a"}}` + "\n" + `{"type": "turn.completed"}`)
	f.Add(`{"type": "message_end", "message": {"role": "assistant", "content": "a", "stopReason": "stop"}}`)
	f.Add("<html>Bad gateway")
	f.Fuzz(func(t *testing.T, text string) {
		check := func(reply Reply, err error) {
			if err == nil && reply.Text != "" && !strings.Contains(text, "{") {
				t.Errorf("read %q", reply.Text)
			}
		}
		check(new(api).read([]byte(text)))
		check(readChat(nil, []byte(text)))
		for _, read := range []func(output) (Reply, error){claude{}.read, codex{}.read, gemini{}.read, pi{}.read} {
			check(read(output{stdout: text}))
			check(read(output{stderr: text, status: 1}))
		}
	})
}
