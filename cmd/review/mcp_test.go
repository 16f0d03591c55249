package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"review/gitsrc/gittest"
	"review/report"
)

// mcpClient is the official client, talking to the real binary.
type mcpClient struct {
	*sdk.ClientSession

	t *testing.T
}

func connectMCP(t *testing.T, dir string, flags ...string) mcpClient {
	t.Helper()
	server := exec.Command("review", append([]string{"mcp", "--dir", dir}, flags...)...)
	server.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	})
	return mcpClient{session, t}
}

// call returns a tool's texts, and whether it failed.
func (c mcpClient) call(tool, arguments string) (texts []string, failed bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return []string{err.Error()}, true
	}
	for _, content := range result.Content {
		if text, ok := content.(*sdk.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return texts, result.IsError
}

func (c mcpClient) review(arguments string) (got report.Report) {
	c.t.Helper()
	if texts, failed := c.call("review", arguments); failed || json.Unmarshal([]byte(texts[0]), &got) != nil {
		c.t.Fatalf("review: %q", texts)
	}
	return got
}

func (c mcpClient) answer(ask report.Ask, answer string) {
	c.t.Helper()
	if texts, failed := c.call("answer", fmt.Sprintf(`{"id": %q, "answer": %s}`, ask.ID, answer)); failed {
		c.t.Fatalf("answer: %q", texts)
	}
}

func TestMCPClientCompletesTheLoop(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(gittest.Files{"mean.go": faultyMean})
	client := connectMCP(t, repo.Dir, "--only", "defects")
	const worktree = `{"worktree": true}`

	first := client.review(worktree)
	if first.Status != report.Incomplete || first.Provider != "agent" || len(first.Asks) != 1 {
		t.Fatalf("got %+v", first)
	}
	texts, failed := client.call("answer", fmt.Sprintf(`{"id": %q, "answer": {"findings": [{}]}}`, first.Asks[0].ID))
	if !failed || !strings.Contains(texts[0], "findings[0].rule is missing") {
		t.Errorf("got %q", texts)
	}
	client.answer(first.Asks[0], meanFinding)
	client.answer(client.review(worktree).Asks[0], fmt.Sprintf("%q", upheld))
	found := client.review(worktree)
	expectMeanFinding(t, found)
	if texts, _ := client.call("rules", fmt.Sprintf(`{"name": %q}`, found.Findings[0].Rule)); !strings.HasPrefix(texts[0], found.Findings[0].Rule+" [must-fix] ") {
		t.Errorf("got %q", texts)
	}

	repo.Write(gittest.Files{"mean.go": strings.Replace(faultyMean, "len(values)", "max(len(values), 1)", 1)})
	client.answer(client.review(worktree).Asks[0], `{"findings": []}`)
	if fixed := client.review(worktree); fixed.Status != report.Complete || len(fixed.Findings) != 0 || fmt.Sprint(fixed.Baseline.Resolved) != "["+found.Findings[0].ID+"]" {
		t.Errorf("got %+v", fixed)
	}
}

func TestMCPLeavesAPersonsDecisionsToAPerson(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(gittest.Files{"a.sql": "<<<<<<< HEAD\nSELECT 1;\n=======\nSELECT 2;\n>>>>>>> topic\n"})
	client := connectMCP(t, repo.Dir, "--provider", "none")
	for _, arguments := range []string{`{"accept": ["conflict-marker"]}`, `{"skip": ["checks"]}`, `{"trust": true}`, `{"provider": "command"}`, `{"revision": "--trust"}`} {
		if texts, failed := client.call("review", arguments); !failed {
			t.Errorf("%s: got %q", arguments, texts)
		}
	}
	got := client.review(`{"worktree": true, "message": "oops"}`)
	if len(got.Findings) < 2 || got.Findings[0].File != "" || got.Findings[len(got.Findings)-1].Rule != "conflict-marker" {
		t.Errorf("got %+v", got)
	}
}

func TestMCPHandsOutAsksInPortions(t *testing.T) {
	repo := gittest.New(t)
	for file := range 30 {
		repo.Write(gittest.Files{fmt.Sprintf("q%d.sql", file): strings.Repeat(fmt.Sprintf("SELECT name, price FROM stock WHERE shelf = %d;\n", file), 60)})
	}
	client := connectMCP(t, repo.Dir, "--only", "defects")
	answered := map[string]bool{}
	rounds := 0
	for got := client.review(`{"worktree": true}`); got.Status != report.Complete; got = client.review(`{"worktree": true}`) {
		if rounds++; len(got.Asks) == 0 || len(got.Asks) > 3 {
			t.Fatalf("%d asks, failures %v", len(got.Asks), got.Failed)
		}
		for _, ask := range got.Asks {
			if answered[ask.ID] {
				t.Fatalf("%s was asked again", ask.ID)
			}
			answered[ask.ID] = true
			client.answer(ask, `{"findings": []}`)
		}
	}
	if rounds < 2 {
		t.Errorf("all %d asks came at once", len(answered))
	}
}
