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
	Messages []struct {
		Role    string
		Content parts
	}
	Tools []struct {
		Name     string
		Function struct{ Name string }
	}
	OutputConfig   struct{ Format format } `json:"output_config"`
	ResponseFormat struct {
		JSONSchema format `json:"json_schema"`
	} `json:"response_format"`
}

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
		Body: body, Model: wire.Model, System: wire.System.text(), stream: wire.Stream,
		Schema: slices.Concat(wire.OutputConfig.Format.Schema, wire.ResponseFormat.JSONSchema.Schema),
	}
	for _, tool := range wire.Tools {
		request.Tools = append(request.Tools, tool.Name+tool.Function.Name)
	}
	for _, message := range wire.Messages {
		switch message.Role {
		case "system", "developer":
			request.System += message.Content.text()
		case "tool":
			request.Results = append(request.Results, message.Content.text())
		case "user":
			request.Prompt += message.Content.text()
			for _, part := range message.Content {
				if part.Type == "tool_result" {
					request.Results = append(request.Results, part.Content.text())
				}
			}
		}
	}
	return request, nil
}
