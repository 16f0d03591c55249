package provider

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"review/report"
)

// gemini is Google's Gemini CLI.
type gemini struct{}

func (gemini) describe() (npm, upstream string) {
	return "@google/gemini-cli", "GOOGLE_GEMINI_BASE_URL"
}

func (gemini) call(config Config, request Request, dir string) call {
	return call{
		args: slices.Concat([]string{
			"--skip-trust", "-o", "json", "-e", "none", "--allowed-mcp-server-names", "none",
			"--policy", filepath.Join(dir, "deny.toml"), "-p", " ",
		}, flagIf("-m", config.Model)),
		// Its relaunch, only to get a larger heap, costs a second start of Node.
		env: []string{"GEMINI_SYSTEM_MD=" + filepath.Join(dir, "system.md"), "GEMINI_CLI_NO_RELAUNCH=true"},
		files: map[string]string{
			"system.md": request.instructions(),
			"deny.toml": "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n",
		},
	}
}

type geminiResult struct {
	Response string
	Stats    struct {
		Models map[string]struct {
			Tokens struct{ Prompt, Candidates, Thoughts, Cached int }
		}
	}
	Error *struct {
		Message string
		Code    int
	}
}

func (gemini) read(out output) (Reply, error) {
	var result geminiResult
	// After a failure the result ends stderr instead.
	trailer := out.stderr[strings.LastIndex(out.stderr, "\n{\n")+1:]
	if json.Unmarshal([]byte(out.stdout), &result) != nil && (json.Unmarshal([]byte(trailer), &result) != nil || result.Error == nil) {
		return Reply{}, out.failure("gemini")
	}
	reply := Reply{Text: result.Response}
	for _, model := range result.Stats.Models {
		reply.Usage.Add(report.Usage{In: model.Tokens.Prompt, Out: model.Tokens.Candidates + model.Tokens.Thoughts, Cached: model.Tokens.Cached})
	}
	if result.Error != nil {
		return reply, reported("gemini", result.Error.Code, result.Error.Message)
	}
	return reply, nil
}
