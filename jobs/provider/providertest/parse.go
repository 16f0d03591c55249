package providertest

import (
	"encoding/json"
	"slices"
)

// wireRequest is the union of the protocols' requests.
type wireRequest struct {
	Model    string
	Stream   bool
	System   parts
	Messages []message
	Tools    []struct {
		Name                 string
		Schema               json.RawMessage `json:"input_schema"`
		Function             struct{ Name string }
		FunctionDeclarations []struct{ Name string }
	}
	OutputConfig   struct{ Format format } `json:"output_config"`
	ResponseFormat struct {
		JSONSchema format `json:"json_schema"`
	} `json:"response_format"`

	// Responses.
	Instructions string
	Input        []message
	Text         struct{ Format format }

	// Gemini.
	SystemInstruction message
	Contents          []message
}

type message struct {
	Role           string
	Content, Parts parts
}

func (m message) text() string { return m.Content.text() + m.Parts.text() }

type format struct{ Schema json.RawMessage }

// parts is a message's content, sent as a string or as a list of blocks.
type parts []part

type part struct {
	Type, Text string
	Content    parts
}

func (p *parts) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*p = parts{{Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]part)(p))
}

func (p parts) text() string {
	text := ""
	for _, part := range p {
		text += part.Text
	}
	return text
}

func parse(body []byte) (Request, error) {
	var wire wireRequest
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	request := Request{
		Body: body, Model: wire.Model, System: wire.System.text() + wire.Instructions + wire.SystemInstruction.text(), stream: wire.Stream,
		Schema: slices.Concat(wire.OutputConfig.Format.Schema, wire.ResponseFormat.JSONSchema.Schema, wire.Text.Format.Schema),
	}
	for _, tool := range wire.Tools {
		if name := tool.Name + tool.Function.Name; name != "" {
			request.Tools = append(request.Tools, name)
		}
		for _, declared := range tool.FunctionDeclarations {
			request.Tools = append(request.Tools, declared.Name)
		}
		if tool.Name == answerTool {
			request.Schema = tool.Schema
		}
	}
	for _, message := range slices.Concat(wire.Messages, wire.Input, wire.Contents) {
		switch message.Role {
		case "system", "developer":
			request.System += message.text()
		case "tool":
			request.Results = append(request.Results, message.text())
		case "user":
			request.Prompt += message.text()
			for _, part := range message.Content {
				if part.Type == "tool_result" {
					request.Results = append(request.Results, part.Content.text())
				}
			}
		}
	}
	return request, nil
}
