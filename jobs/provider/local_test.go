package provider

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"review/cache"
	"review/jobs/provider/providertest"
)

func TestMistakesOfUsageNameTheirRemedy(t *testing.T) {
	for says, config := range map[string]Config{
		"use one of chain, api":      {Name: "gpt"},
		"pass --model":               {Name: "openai"},
		"cannot be one of its links": {Name: Chain, Chain: []Choice{{Provider: "Chain"}}},
		"starts with http://":        {Name: "openai", Model: "m", Getenv: func(string) string { return "localhost:8080" }},
	} {
		_, err := New(config)
		expectFailure(t, err, nil, says)
	}
}

func TestChainExplainsEachSkipOnceAndStays(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	server := serve(t, func(r providertest.Request) response {
		if r.Model == "locked" || r.Prompt == "bad" {
			return response{Status: 500, Text: "down", Header: map[string]string{"X-Should-Retry": "false"}}
		}
		return response{Text: clean}
	})
	var notices []string
	p := open(t, Config{
		Name: Chain, Notice: func(text string) { notices = append(notices, text) },
		Chain: []Choice{{"claude", ""}, {"api", "locked"}, {"openai", "local"}, {"api", "spare"}},
	}, server.Env()...)
	if got := p.Identities(); len(got) != 4 || !p.CallsTools() || len(server.Requests()) != 0 {
		t.Fatalf("identities %v after %d requests", got, len(server.Requests()))
	}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if reply, err := p.Ask(t.Context(), question); err != nil || reply.By.Label() != "openai/local" {
				t.Errorf("got %+v, %v", reply, err)
			}
		})
	}
	group.Wait()
	_, err := p.Ask(t.Context(), Request{Prompt: "bad"})
	expectFailure(t, err, nil, "HTTP 500")
	if len(notices) != 2 || !strings.Contains(notices[0], "claude is not on the PATH") || notices[1] != "chain: skipping api: HTTP 500: down" {
		t.Errorf("notices: %q", notices)
	}
}

func TestChainWithNothingSetUpSaysWhatEachLinkLacks(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := open(t, Config{Name: Chain}).Ask(t.Context(), question)
	for _, says := range []string{"api: no key", "claude is not on the PATH", "pi is not on the PATH"} {
		expectFailure(t, err, ErrUnavailable, says)
	}
}

func TestSurveyFindsWhatIsSetUp(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "codex"), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "OPENAI_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("ANTHROPIC_CONFIG_DIR", dir)
	t.Setenv("PATH", dir)
	t.Setenv("REVIEW_COMMAND", "cat")
	var ready []string
	for _, status := range Survey() {
		if status.Missing == "" {
			ready = append(ready, status.Name)
		}
	}
	if !slices.Equal(ready, []string{"codex", "command"}) {
		t.Errorf("ready: %v", ready)
	}
}

func TestCommand(t *testing.T) {
	for _, c := range []struct {
		line, field, text string
		kind              error
		says              string
	}{
		{line: "cat", text: question.text()},
		{line: `printf %s "$REVIEW_JOB"`, text: "tests"},
		{line: `echo '{"choices": [{"text": "said"}]}'`, field: "choices.0.text", text: "said"},
		{line: `echo '{"out": {"findings": []}}'`, field: "out", text: clean},
		{line: `echo '{"findings": []}'`, field: "out", kind: ErrNoAnswer, says: `the field "out"`},
		{line: "true", kind: ErrNoAnswer, says: "empty"},
		{line: "echo '[]'; echo broken >&2; exit 3", says: "status 3: broken"},
		{line: "no-such-program", kind: ErrUnavailable, says: "not found"},
		{line: "yes", says: "more than 16 MiB"},
		{line: "", kind: ErrUnavailable, says: "set REVIEW_COMMAND"},
	} {
		reply, err := open(t, Config{Name: "command"}, "REVIEW_COMMAND="+c.line, "REVIEW_COMMAND_FIELD="+c.field).Ask(t.Context(), question)
		if c.says != "" {
			expectFailure(t, err, c.kind, c.says)
		} else if err != nil || reply.Text != c.text {
			t.Errorf("%s: got %q, %v", c.line, reply.Text, err)
		}
	}
}

func TestAgentCollectsAnAnswerInALaterRun(t *testing.T) {
	store := cache.Open(t.TempDir()).Answers
	run := func(fresh bool) (text, openID string) {
		reply, err := open(t, Config{Name: Agent, Store: store, Fresh: fresh}).Ask(t.Context(), question)
		if waiting, ok := errors.AsType[*OpenAsk](err); ok {
			return "", waiting.Ask.ID
		}
		return reply.Text, ""
	}
	_, id := run(false)
	expectFailure(t, Answer(store, "abc", clean), nil, `no ask has the id "abc"`)
	expectFailure(t, Answer(store, id, "fine"), nil, "it is not JSON")
	if _, again := run(false); again != id || len(id) != 12 {
		t.Fatalf("ids %q and %q", id, again)
	}
	if err := Answer(store, strings.ToUpper(id), clean); err != nil {
		t.Fatal(err)
	}
	for _, fresh := range []bool{true, false} {
		if text, _ := run(fresh); text != `{"findings":[]}` {
			t.Errorf("collected %q", text)
		}
	}
	expectFailure(t, Answer(store, id, clean), nil, "answered already")
	if _, again := run(true); again != id {
		t.Errorf("a fresh run left %q open", again)
	}
}

func TestAgentWithoutACacheFailsRatherThanAskForever(t *testing.T) {
	_, err := open(t, Config{Name: Agent}).Ask(t.Context(), question)
	expectFailure(t, err, ErrUnavailable, "REVIEW_CACHE_DIR")
}
