package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"review/textdiff/secret"
)

// maxFaults is enough to show a pattern, without repeating it for every entry.
const maxFaults = 5

// Check holds an answer to its schema, for an author who can correct it: the
// error says what is wrong and where. It returns the answer as plain JSON, with
// credentials masked.
func Check(text string, described json.RawMessage) (string, error) {
	var want schema
	if err := json.Unmarshal(described, &want); err != nil || len(want.Required) == 0 {
		return "", errors.New("the ask has no schema to hold it to")
	}
	object, err := scan(text).object(want.Required[0])
	if err != nil {
		return "", whyUnreadable(text, want.Required[0])
	}
	var document any
	if err := json.Unmarshal(object.json, &document); err != nil {
		return "", err
	}
	var c checker
	document = c.check("", document, want)
	if extra := len(c.faults) - maxFaults; extra > 0 {
		c.faults = append(c.faults[:maxFaults], fmt.Sprintf("and %d more", extra))
	}
	if len(c.faults) > 0 {
		return "", errors.New(strings.Join(c.faults, "; "))
	}
	checked, err := json.Marshal(document)
	return string(checked), err
}

func whyUnreadable(text, key string) error {
	form := fmt.Sprintf("send a JSON object with the key %q", key)
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty; " + form)
	}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return fmt.Errorf("it is not JSON (%w, at byte %d); %s", fault, fault.Offset, form)
	}
	return errors.New("it has another form; " + form)
}

type checker struct{ faults []string }

func (c *checker) fault(path, format string, args ...any) {
	c.faults = append(c.faults, path+" "+fmt.Sprintf(format, args...))
}

// check notes the faults of a decoded value, and returns it masked.
func (c *checker) check(path string, value any, want schema) any {
	if got := typeOf(value); got != want.Type && (got != "integer" || want.Type != "number") {
		c.fault(path, "must be of type %s, not %s", want.Type, got)
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		c.checkObject(path, value, want)
	case []any:
		for i := 0; want.Items != nil && i < len(value); i++ {
			value[i] = c.check(fmt.Sprintf("%s[%d]", path, i), value[i], *want.Items)
		}
	case string:
		value = secret.Redact(value)
		if len(want.Enum) > 0 && !slices.Contains(want.Enum, ruleID(value)) && !slices.Contains(want.Enum, string(severity(value))) {
			c.fault(path, "is %.60q, which is not one of %s", value, strings.Join(want.Enum, ", "))
		}
		return value
	}
	return value
}

func (c *checker) checkObject(path string, object map[string]any, want schema) {
	at := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	// Vendors make a schema require everything, but these may go unsaid.
	optional := []string{"file", "line", "fix"}
	if file, _ := object["file"].(string); file == "" {
		optional = append(optional, "quote")
	}
	if object["holds"] == true {
		optional = append(optional, "reason")
	}
	for _, name := range want.Required {
		blank := object[name] == nil || object[name] == "" && (name == "message" || name == "reason")
		if blank {
			delete(object, name)
		}
		if blank && !slices.Contains(optional, name) {
			c.fault(at(name), "is missing")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if property, known := want.Properties[name]; known {
			object[name] = c.check(at(name), object[name], property)
		} else {
			delete(object, name)
		}
	}
}

func typeOf(value any) string {
	switch value := value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	}
	return "null"
}
