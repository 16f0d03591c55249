package provider

import (
	"path/filepath"
	"slices"
	"strconv"

	"review/report"
)

// codex is OpenAI's Codex CLI.
type codex struct{}

func (codex) describe() (npm, upstream string) { return "@openai/codex", "OPENAI_BASE_URL" }

func (codex) call(config Config, request Request, dir string) call {
	// One tool cannot be switched off, and the sandbox keeps it from writing.
	args := []string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules", "-s", "read-only"}
	settings := []string{
		`approval_policy="never"`, "model_instructions_file=" + strconv.Quote(filepath.Join(dir, "system.md")),
		"project_doc_max_bytes=0", `web_search="disabled"`, "skills.include_instructions=false", "agents.enabled=false",
	}
	// Unlike --disable, a setting is harmless in a version that lacks the feature.
	for _, feature := range []string{"shell_tool", "view_image", "multi_agent", "apps", "plugins", "hooks", "goals", "sleep_tool"} {
		settings = append(settings, "features."+feature+"=false")
	}
	if address := config.env("OPENAI_BASE_URL"); address != "" {
		settings = append(settings, "openai_base_url="+strconv.Quote(address))
	}
	for _, setting := range settings {
		args = append(args, "--config", setting)
	}
	if len(request.Schema) > 0 {
		args = append(args, "--output-schema", filepath.Join(dir, "schema.json"))
	}
	return call{
		args:  slices.Concat(args, flagIf("--model", config.Model), []string{"-"}),
		files: map[string]string{"system.md": request.System, "schema.json": string(request.Schema)},
	}
}

type codexEvent struct {
	Type  string
	Item  struct{ Type, Text string }
	Error struct{ Message string }
	Usage struct {
		In     int `json:"input_tokens"`
		Cached int `json:"cached_input_tokens"`
		Out    int `json:"output_tokens"`
	}
}

func (codex) read(out output) (Reply, error) {
	var reply Reply
	for event := range events[codexEvent](out.stdout) {
		switch {
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			reply.Text = event.Item.Text
		case event.Type == "turn.failed":
			return reply, reported("codex", 0, event.Error.Message)
		case event.Type == "turn.completed":
			reply.Usage = report.Usage{In: event.Usage.In, Out: event.Usage.Out, Cached: event.Usage.Cached}
			return reply, nil
		}
	}
	return reply, out.failure("codex")
}
