package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"review/cmd/internal/pipeline"
)

type rulesInput struct {
	Name string `json:"name,omitempty" jsonschema:"a rule or job to explain in full"`
	Path string `json:"path,omitempty" jsonschema:"only what applies to this file"`
}

func (s *server) addRules(served *sdk.Server) {
	addTool(served, &sdk.Tool{
		Name:        "rules",
		Description: "Explain the rule that a finding cites, or list the rules in force.",
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
	}, s.rules)
}

func (s *server) rules(ctx context.Context, _ *sdk.CallToolRequest, input rulesInput) ([]string, error) {
	catalogue, err := pipeline.OpenCatalogue(ctx, s.Dir, s.Flags)
	if err != nil {
		return nil, err
	}
	rules, err := catalogue.Explain(input.Name)
	if err == nil && input.Path != "" {
		rules, _, err = catalogue.For(input.Path, rules)
	}
	var text strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&text, "%s [%s] %s\n", rule.ID, rule.Level(), rule.Summary)
		if input.Name != "" && rule.Detail != "" {
			fmt.Fprintf(&text, "%s\n\n", strings.TrimSpace(rule.Detail))
		}
	}
	return []string{cmp.Or(strings.TrimSpace(text.String()), "No rule applies.")}, err
}
