package provider

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
)

// claude is Claude Code.
type claude struct{}

func (claude) describe() (npm, upstream string) {
	return "@anthropic-ai/claude-code", "ANTHROPIC_BASE_URL"
}

func (claude) call(config Config, request Request, dir string) call {
	return call{
		args: slices.Concat([]string{
			"-p", "--safe-mode", "--setting-sources", "", "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
			"--no-session-persistence", "--system-prompt-file", filepath.Join(dir, "system.md"),
			"--model", cmp.Or(config.Model, defaultAnthropicModel), "--output-format", "json",
		}, flagIf("--json-schema", string(request.Schema))),
		env: []string{
			// Otherwise an @path in the reviewed code uploads that file, wherever it is.
			"CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
			// Otherwise another model's answer would be stored as this one's.
			"CLAUDE_CODE_NO_MODEL_FALLBACK=1",
			// Otherwise a refused key is tried for minutes.
			"CLAUDE_CODE_MAX_RETRIES=1",
			"CLAUDE_CODE_MAX_OUTPUT_TOKENS=" + strconv.Itoa(request.maxTokens()),
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		},
		files: map[string]string{"system.md": request.System},
	}
}

func (claude) read(out output) (Reply, error) {
	var result struct {
		Result     string
		Structured json.RawMessage `json:"structured_output"`
		// Subtype says "success" even after a failure of the server.
		Subtype string
		IsError bool    `json:"is_error"`
		Status  int     `json:"api_error_status"`
		Stop    string  `json:"stop_reason"`
		USD     float64 `json:"total_cost_usd"`
		Usage   anthropicUsage
	}
	if json.Unmarshal([]byte(out.stdout), &result) != nil {
		return Reply{}, out.failure("claude")
	}
	reply := Reply{Text: result.Result, Usage: result.Usage.costing(result.USD)}
	switch {
	case result.Stop == "max_tokens":
		return reply, cutOff()
	case result.Stop == "refusal":
		return reply, declined("")
	case result.IsError:
		return reply, reported("claude", result.Status, cmp.Or(result.Result, result.Subtype))
	case len(result.Structured) > 0 && string(result.Structured) != "null":
		reply.Text = string(result.Structured)
	}
	return reply, nil
}
