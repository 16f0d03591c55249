package provider

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"review/jobs/answer"
	"review/jobs/provider/providertest"
)

type response = providertest.Response

const clean = `{"findings": []}`

var question = Request{Job: "tests", System: "Be strict.", Prompt: "if a < b && c {", Schema: answer.FindingsSchema("cannot-fail")}

func serve(t *testing.T, script providertest.Script) *providertest.Server {
	t.Helper()
	server := providertest.Start(script)
	t.Cleanup(server.Close)
	return server
}

// open makes a provider that sees only the given variables, each NAME=value.
func open(t *testing.T, config Config, env ...string) Provider {
	t.Helper()
	t.Setenv("ANTHROPIC_CONFIG_DIR", t.TempDir())
	config.Getenv = func(name string) (value string) {
		for _, variable := range env {
			if rest, ok := strings.CutPrefix(variable, name+"="); ok {
				value = rest
			}
		}
		return value
	}
	provider, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return provider
}

// overHTTP runs a test against each provider that speaks HTTP itself.
func overHTTP(t *testing.T, script providertest.Script, test func(*testing.T, Provider, *providertest.Server)) {
	t.Helper()
	for _, name := range []string{"api", "openai"} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, script)
			test(t, open(t, Config{Name: name, Model: "m"}, server.Env()...), server)
		})
	}
}

func TestRequestArrivesAsItWasAsked(t *testing.T) {
	overHTTP(t, providertest.Sequence(response{Text: clean, In: 700}), func(t *testing.T, p Provider, server *providertest.Server) {
		reply, err := p.Ask(t.Context(), question)
		if err != nil || reply.Text != clean || reply.Usage.In != 700 || reply.By != p.Identities()[0] {
			t.Fatalf("got %+v, %v", reply, err)
		}
		got := server.Requests()[0]
		if got.Model != "m" || got.System != question.System || got.Prompt != question.Prompt || string(got.Schema) != string(question.Schema) {
			t.Errorf("the server got %s", got.Body)
		}
	})
}

func TestFailuresAreToldApart(t *testing.T) {
	now := map[string]string{"Retry-After": "0"}
	for name, c := range map[string]struct {
		response response
		kind     error
		says     string
		requests int
	}{
		"refused key":    {response{Status: 401, Text: "bad key loopback"}, ErrUnavailable, "HTTP 401: bad key", 1},
		"no credit":      {response{Status: 402, Text: "pay"}, ErrUnavailable, "pay", 1},
		"no quota":       {response{Status: 429, Text: "insufficient_quota"}, ErrUnavailable, "quota", 1},
		"no such model":  {response{Status: 404, Text: "model: m"}, ErrUnavailable, "model: m", 1},
		"redirect":       {response{Status: 307, Header: map[string]string{"Location": "/v1/other/messages"}}, ErrUnavailable, "redirect", 1},
		"too long":       {response{Status: 400, Text: "the request exceeds the available context size"}, ErrTooLong, "context size", 1},
		"empty":          {response{Text: " "}, ErrNoAnswer, "empty", 1},
		"cut off":        {response{Text: clean, CutOff: true}, ErrNoAnswer, "cut off", 1},
		"refusal":        {response{Text: clean, Refused: true}, ErrNoAnswer, "refused", 1},
		"a login page":   {response{Raw: "<html>Welcome</html>"}, ErrNoAnswer, "Welcome", 1},
		"always invalid": {response{Status: 400, Text: "no"}, nil, "HTTP 400: no", 2},
		"always limited": {response{Status: 429, Text: "slow down for this api key", Header: now}, nil, "HTTP 429", 1 + maxWaits},
		"a long wait":    {response{Status: 503, Header: map[string]string{"Retry-After": "3600"}}, nil, "would pass the deadline", 1},
	} {
		t.Run(name, func(t *testing.T) {
			overHTTP(t, providertest.Sequence(c.response), func(t *testing.T, p Provider, server *providertest.Server) {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				_, err := p.Ask(ctx, question)
				expectFailure(t, err, c.kind, c.says)
				if got := len(server.Requests()); got != c.requests {
					t.Errorf("%d requests, want %d", got, c.requests)
				}
			})
		})
	}
}

func expectFailure(t *testing.T, err, kind error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Fatalf("got %v, want an error with %q", err, says)
	}
	for _, known := range []error{ErrUnavailable, ErrTooLong, ErrNoAnswer} {
		if errors.Is(err, known) != errors.Is(kind, known) {
			t.Errorf("got %v, want the kind %v", err, kind)
		}
	}
}

func TestOutagesAreRiddenOut(t *testing.T) {
	script := providertest.Sequence(response{Status: 529}, response{Status: 429, Header: map[string]string{"Retry-After-Ms": "1"}}, response{Text: clean})
	overHTTP(t, script, func(t *testing.T, p Provider, _ *providertest.Server) {
		if reply, err := p.Ask(t.Context(), question); err != nil || reply.Text != clean {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestStoppedServerIsUnavailable(t *testing.T) {
	overHTTP(t, providertest.Clean, func(t *testing.T, p Provider, server *providertest.Server) {
		server.Close()
		_, err := p.Ask(t.Context(), question)
		expectFailure(t, err, ErrUnavailable, "cannot reach")
	})
}

func TestRefusedSchemaMovesIntoThePromptForGood(t *testing.T) {
	script := func(r providertest.Request) response {
		if r.Schema != nil {
			return response{Status: 400, Text: "json_schema is not supported"}
		}
		return response{Text: clean}
	}
	overHTTP(t, script, func(t *testing.T, p Provider, server *providertest.Server) {
		for range 2 {
			if _, err := p.Ask(t.Context(), question); err != nil {
				t.Fatal(err)
			}
		}
		if got := server.Requests(); len(got) != 3 || !strings.Contains(got[2].System, string(question.Schema)) {
			t.Errorf("%d requests, the last being %s", len(got), got[len(got)-1].Body)
		}
	})
}

func TestOutputCapTakesTheNameThatTheServerKnows(t *testing.T) {
	server := serve(t, providertest.Sequence(response{Status: 400, Text: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}, response{Text: clean}))
	if _, err := open(t, Config{Name: "openai", Model: "m"}, server.Env()...).Ask(t.Context(), question); err != nil {
		t.Fatal(err)
	}
	if got := server.Requests()[1]; !strings.Contains(string(got.Body), `"max_completion_tokens":8192`) || got.Schema == nil {
		t.Errorf("asked again with %s", got.Body)
	}
}

func TestSilentlyShortenedPromptIsSeen(t *testing.T) {
	long := Request{Prompt: strings.Repeat("\t\t\t\ttotal += price(item)\n", 800)}
	for counted, trimmed := range map[int]bool{10: false, 1500: true, 2050: true, 4095: true, 4096: true, 4500: false, 8192: false} {
		server := serve(t, providertest.Sequence(response{Text: clean, In: counted}))
		_, err := open(t, Config{Name: "openai", Model: "m"}, server.Env()...).Ask(t.Context(), long)
		if errors.Is(err, ErrTooLong) != trimmed {
			t.Errorf("%d tokens: got %v", counted, err)
		}
	}
}

func TestOutputCapLargerThanTheWindowIsDropped(t *testing.T) {
	server := serve(t, func(r providertest.Request) response {
		if strings.Contains(string(r.Body), `_tokens"`) {
			return response{Status: 400, Text: "The maximum context length is 4096 tokens, but you requested 9000 (808 in the messages, 8192 in the completion)."}
		}
		return response{Text: clean}
	})
	if _, err := open(t, Config{Name: "openai", Model: "m"}, server.Env()...).Ask(t.Context(), question); err != nil {
		t.Error(err)
	}
}

func TestToolResultsReturnToTheModel(t *testing.T) {
	script := providertest.Sequence(response{Calls: []providertest.Call{{Name: "read", Input: `{"path":"a.go"}`}}}, response{Text: clean})
	overHTTP(t, script, func(t *testing.T, p Provider, server *providertest.Server) {
		request := question
		request.Tools = []Tool{{Name: "read", Description: "Reads.", Schema: json.RawMessage(`{"type":"object"}`)}}
		reply, err := p.Ask(t.Context(), request)
		if err != nil || len(reply.Calls) != 1 || string(reply.Calls[0].Input) != `{"path":"a.go"}` {
			t.Fatalf("got %+v, %v", reply, err)
		}
		request.Turns, request.MustAnswer = []Turn{{reply, []string{"package a"}}}, true
		if _, err := p.Ask(t.Context(), request); err != nil {
			t.Fatal(err)
		}
		got := server.Requests()[1]
		body := string(got.Body)
		if !slices.Equal(got.Tools, []string{"read"}) || !slices.Equal(got.Results, []string{"package a"}) ||
			strings.Count(body, reply.Calls[0].ID) != 2 || !strings.Contains(body, `"none"`) || !strings.Contains(body, `{"type":"object"}`) {
			t.Errorf("the server got %s", body)
		}
	})
}

func TestAPICachesTheSystemTextAndCountsTheCost(t *testing.T) {
	server := serve(t, providertest.Sequence(response{Raw: `{"stop_reason": "end_turn",
		"content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "[]"}],
		"usage": {"input_tokens": 1000, "cache_creation_input_tokens": 2000, "cache_read_input_tokens": 5000, "output_tokens": 100}}`}))
	reply, err := open(t, Config{Name: "API "}, server.Env()...).Ask(t.Context(), question)
	if u := reply.Usage; err != nil || reply.Text != "[]" || u.In != 8000 || u.Cached != 5000 || math.Abs(u.USD-0.009) > 1e-9 {
		t.Errorf("got %+v, %v", reply, err)
	}
	if got := server.Requests()[0]; reply.By.Label() != "api/claude-sonnet-5-6" || !strings.Contains(string(got.Body), `"cache_control"`) {
		t.Errorf("%s sent %s", reply.By.Label(), got.Body)
	}
}

func TestOwnKeyIsInNoErrorOrIdentity(t *testing.T) {
	const key = "an-ordinary-phrase"
	server := serve(t, func(r providertest.Request) response {
		return response{Status: http.StatusUnauthorized, Text: "wrong: " + r.Header.Get("Authorization")}
	})
	address := strings.Replace(server.URL, "//", "//me:"+key+"@", 1)
	for _, name := range []string{"api", "openai"} {
		p := open(t, Config{Name: name, Model: "m"}, "OPENAI_BASE_URL="+address, "ANTHROPIC_BASE_URL="+address, "OPENAI_API_KEY="+key, "ANTHROPIC_API_KEY="+key)
		_, err := p.Ask(t.Context(), question)
		expectFailure(t, err, ErrUnavailable, "wrong: Bearer [redacted]")
		if got := p.Identities()[0].Endpoint; got != server.URL {
			t.Errorf("the endpoint is %s", got)
		}
	}
}
