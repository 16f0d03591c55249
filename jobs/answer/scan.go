package answer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/textdiff"
)

var (
	errNoJSON = fmt.Errorf("%w: it holds no JSON of the form asked for", ErrUnreadable)
	errBroken = fmt.Errorf("%w: its JSON is malformed or cut off", ErrUnreadable)
)

// landmark matches a tag around reasoning, or what may open an object or a
// list of objects.
var landmark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)</?(?:think|thinking|thought|reasoning)>|(?:\[\s*)?\{\s*(?:["'“”‘/]|\w+\s*:)`)
})

// speech is what a model said once it had finished reasoning.
type speech struct {
	prose  string // all of it, JSON included
	values []value
}

// value is a piece of JSON in a speech.
type value struct {
	// json is strict JSON, or nil when the piece is broken.
	json []byte
	// fields are an object's, by their names in lower case.
	fields map[string]json.RawMessage
	// written is the piece as far as it could be read.
	written string
}

// scan finds the JSON in text. Tags count only outside JSON, as a finding may
// well quote code that mentions one.
func scan(text string) speech {
	text = textdiff.Decode([]byte(text))
	var values []value
	start, effort := 0, 0
	for at := 0; ; {
		match := landmark().FindStringIndex(text[at:])
		if match == nil {
			return speech{text[start:], values}
		}
		from, to := at+match[0], at+match[1]
		switch tag := text[from:to]; {
		case strings.HasPrefix(tag, "</"):
			values, start, at = nil, to, to
		case tag[0] == '<':
			at = to
			if lineStart := strings.TrimRight(text[start:from], " \t"); lineStart != "" && !strings.HasSuffix(lineStart, "\n") {
				continue // prose that mentions a tag
			}
			length := strings.Index(text[to:], "</"+tag[1:])
			if length < 0 {
				return speech{text[start:from], values}
			}
			at += length + len(tag) + 1
			if len(values) == 0 {
				start = at
			}
		default:
			found := readValue(text[from:])
			values, at = append(values, found), from+max(len(found.written), 1)
			// A stray quote in reasoning must not swallow the tag that ends it.
			if end := strings.Index(found.written, "</think"); found.json == nil && end > 0 {
				at = from + end
			}
			if effort += len(found.written); effort > maxReadings*len(text) {
				return speech{values: []value{{written: text}}}
			}
		}
	}
}

// maxReadings keeps the time linear on text that is all false starts.
const maxReadings = 4

func readValue(text string) value {
	strict, length := tidy(text)
	found := value{json: strict, written: text[:length]}
	var fields map[string]json.RawMessage
	if json.Unmarshal(strict, &fields) == nil {
		found.fields = make(map[string]json.RawMessage, len(fields))
		for name, field := range fields {
			found.fields[strings.ToLower(name)] = field
		}
	}
	return found
}

// object returns the last object with the key. An empty list never outweighs
// a full or a broken one, since models echo the empty form as an example.
func (s speech) object(key string) (value, error) {
	var empty value
	for _, v := range slices.Backward(s.values) {
		field, ok := v.fields[key]
		switch {
		case v.json == nil && strings.Contains(strings.ToLower(v.written), key):
			return value{}, errBroken
		case ok && string(field) != "[]" && string(field) != "null":
			return v, nil
		case ok:
			empty = v
		}
	}
	if empty.json == nil {
		return value{}, errNoJSON
	}
	return empty, nil
}

// entries gathers into one JSON list the objects with the field, whether they
// stand alone or in lists. It returns nil if there are none, or one is broken.
func (s speech) entries(field string) []byte {
	if strings.Join(strings.Fields(strings.Trim(strings.TrimSpace(s.prose), "`json")), "") == "[]" {
		return []byte("[]")
	}
	var entries [][]byte
	for _, v := range s.values {
		switch {
		case v.json == nil && strings.Contains(v.written, field):
			return nil
		case v.fields[field] != nil:
			entries = append(entries, v.json)
		case v.fields == nil && bytes.Contains(v.json, []byte(`"`+field+`":`)):
			entries = append(entries, v.json[1:len(v.json)-1])
		}
	}
	if entries == nil {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(entries, []byte(",")), []byte("]"))
}
