package jobs

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"review/cache"
	"review/jobs/evidence"
	"review/jobs/provider"
)

// maxResultBytes bounds what one tool call returns.
const maxResultBytes = 8 << 10

// arguments holds the input of any tool.
type arguments struct {
	Path, Glob, Text string
	First, Last      int
}

type tool struct {
	name, description string
	// strings and integers name its arguments.
	strings, integers []string
	run               func(*evidence.Source, arguments) ([]evidence.Excerpt, error)
}

func tools() []tool {
	return []tool{
		{
			"read_file", "Read lines first to last of a file; last may be 0. At most 200 lines.", []string{"path"}, []string{"first", "last"},
			func(s *evidence.Source, in arguments) ([]evidence.Excerpt, error) {
				return s.Read(in.Path, in.First, in.Last)
			},
		},
		{
			"find_files", "List the files that match a glob, such as *.sql or api/**.", []string{"glob"}, nil,
			func(s *evidence.Source, in arguments) ([]evidence.Excerpt, error) { return s.Find(in.Glob) },
		},
		{
			"search", "Find the lines that hold exact text made of whole names, in the files that match glob; glob may be empty.", []string{"text", "glob"}, nil,
			func(s *evidence.Source, in arguments) ([]evidence.Excerpt, error) { return s.Search(in.Text, in.Glob) },
		},
		{
			"read_diff", "Read what the change does to another file.", []string{"path"}, nil,
			func(s *evidence.Source, in arguments) ([]evidence.Excerpt, error) { return s.Diff(in.Path) },
		},
	}
}

func offeredTools() []provider.Tool {
	var offered []provider.Tool
	for _, t := range tools() {
		offered = append(offered, provider.Tool{Name: t.name, Description: t.description, Schema: json.RawMessage(objectSchema(t.strings, t.integers))})
	}
	return offered
}

// objectSchema describes an object that has exactly these properties.
func objectSchema(texts, integers []string) string {
	var properties []string
	for _, name := range integers {
		properties = append(properties, fmt.Sprintf(`%q:{"type":"integer"}`, name))
	}
	for _, name := range texts {
		properties = append(properties, fmt.Sprintf(`%q:{"type":"string"}`, name))
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":["%s"],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(slices.Concat(integers, texts), `","`))
}

// listSchema describes an object with one list, under key.
func listSchema(key, entry string) json.RawMessage {
	return fmt.Appendf(nil, `{"type":"object","properties":{%[1]q:{"type":"array","items":%s}},"required":[%[1]q],"additionalProperties":false}`, key, entry)
}

// call is one use of a tool.
type call struct {
	Tool string
	With arguments
}

// reading is a call that an answer rests on, with a digest of its result.
type reading struct {
	Call   call
	Digest cache.Key
}

// toolResult is what a call returned.
type toolResult struct {
	text string
	// digest leaves line numbers out, like an item's.
	digest cache.Key
}

// perform runs a call, once in a review however many packets make it.
func (r *run) perform(c call) toolResult {
	once, _ := r.performed.LoadOrStore(c, sync.OnceValue(func() toolResult {
		var excerpts []evidence.Excerpt
		err := errors.New("no such tool")
		if at := slices.IndexFunc(tools(), func(t tool) bool { return t.name == c.Tool }); at >= 0 {
			excerpts, err = tools()[at].run(r.source, c.With)
		}
		if err == nil && len(excerpts) == 0 {
			err = errors.New("nothing was found")
		}
		if err != nil {
			return toolResult{text: wording(err.Error()) + "\n"}
		}
		var text, unnumbered strings.Builder
		for _, excerpt := range excerpts {
			if text.Len() >= maxResultBytes {
				text.WriteString("~\n")
				break
			}
			excerpt.Lines = evidence.Head(excerpt.Lines, maxResultBytes-text.Len())
			text.WriteString(excerpt.Render("context", true))
			unnumbered.WriteString(excerpt.Render("context", false))
		}
		return toolResult{text.String(), cache.KeyOf(unnumbered.String())}
	}))
	return once.(func() toolResult)()
}
