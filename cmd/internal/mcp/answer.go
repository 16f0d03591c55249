package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"review/cmd/internal/pipeline"
)

type answerInput struct {
	ID     string          `json:"id"`
	Answer json.RawMessage `json:"answer"`
}

// Some clients can send a free-form object only as a string.
const answerSchema = `{"type":"object","required":["id","answer"],"additionalProperties":false,"properties":{
	"id":{"type":"string","description":"the ask's id"},
	"answer":{"anyOf":[{"type":"object"},{"type":"string"}],"description":"JSON in the ask's schema"}}}`

func (s *server) addAnswer(served *sdk.Server) {
	addTool(served, &sdk.Tool{
		Name:        "answer",
		Description: "Answer one ask of a review. A malformed answer is refused with what is wrong.",
		InputSchema: json.RawMessage(answerSchema),
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}, s.answer)
}

func (s *server) answer(ctx context.Context, _ *sdk.CallToolRequest, input answerInput) ([]string, error) {
	text := string(input.Answer)
	_ = json.Unmarshal(input.Answer, &text) // changes text only if the answer is a string
	return []string{"Kept."}, pipeline.Answer(ctx, s.Dir, input.ID, text)
}
