package answer

import (
	"encoding/json"
	"fmt"
)

// The schemas keep to what every vendor can enforce: all properties required,
// no others allowed, no bounds. Models write properties in this order.
const (
	findingsSchema = `{"type":"object","properties":{"findings":{"type":"array","items":{"type":"object","properties":{` +
		`"rule":%s,"severity":{"type":"string","enum":["must-fix","consider","note"]},"file":{"type":"string"},"line":{"type":"integer"},` +
		`"quote":{"type":"string"},"message":{"type":"string"},"fix":{"type":"string"}},` +
		`"required":["rule","severity","file","line","quote","message","fix"],"additionalProperties":false}}},` +
		`"required":["findings"],"additionalProperties":false}`
	// The reason precedes the verdict, so that the verdict can rest on it.
	verdictsSchema = `{"type":"object","properties":{"verdicts":{"type":"array","items":{"type":"object","properties":{` +
		`"finding":{"type":"integer"},"reason":{"type":"string"},"holds":{"type":"boolean"}},` +
		`"required":["finding","reason","holds"],"additionalProperties":false}}},` +
		`"required":["verdicts"],"additionalProperties":false}`
)

// FindingsSchema is the JSON Schema of a job's answer. Given rule ids, it
// admits only those.
func FindingsSchema(rules ...string) json.RawMessage {
	rule, _ := json.Marshal(schema{Type: "string", Enum: rules}) // strings always encode
	return fmt.Appendf(nil, findingsSchema, rule)
}

// VerdictsSchema is the JSON Schema of the verify pass's answer.
func VerdictsSchema() json.RawMessage { return json.RawMessage(verdictsSchema) }

// schema is the part of JSON Schema that answers are described with.
type schema struct {
	Type       string            `json:"type"`
	Enum       []string          `json:"enum,omitempty"`
	Items      *schema           `json:"items,omitempty"`
	Properties map[string]schema `json:"properties,omitempty"`
	Required   []string          `json:"required,omitempty"`
}
