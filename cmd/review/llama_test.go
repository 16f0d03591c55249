package main

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"review/gitsrc/child"
	"review/jobs/answer"
	"review/jobs/transcript"
	"review/report"
)

// TestLlama has a real, small model review a change. Its answers are poor, so
// this checks only that the report is true to them.
func TestLlama(t *testing.T) {
	model := os.Getenv("REVIEW_TEST_GGUF")
	if model == "" {
		t.Skip("run `just llama MODEL.gguf`")
	}
	p := newMeanProject(t)
	p.env = append(p.env, "OPENAI_BASE_URL="+startLlama(t, model)+"/v1", "REVIEW_SERIAL=1")
	stdout, stderr, status := p.run("", "--json", "--only", "defects,namer", "--provider", "openai", "--model", "local", "--timeout", "15m")
	t.Log(stdout, stderr)
	var got report.Report
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 {
		t.Fatalf("status %d, %v", status, err)
	}
	lines := strings.Split(faultyMean, "\n")
	for _, f := range slices.Concat(got.Findings, got.Retracted) {
		if f.File != "mean.go" || f.Line < 1 || f.Line > len(lines) || strings.TrimSpace(lines[f.Line-1]) != strings.TrimSpace(f.Snippet) {
			t.Errorf("invented place: %+v", f)
		}
	}

	dir, repository := p.home+"/cache/transcripts", p.Open().CommonDir
	entries, err := transcript.Read(dir, repository, transcript.List(dir, repository)[0].ID)
	if err != nil {
		t.Fatal(err)
	}
	read, answers := map[string]bool{}, 0
	for _, entry := range entries {
		t.Logf("%s, %d ms: %.300s %s", entry.Job, entry.Millis, entry.Answer, entry.Error)
		_, unreadable := answer.ReadFindings(entry.Answer)
		if read[entry.Job] = read[entry.Job] || entry.Error == "" && unreadable == nil; read[entry.Job] {
			answers++
		}
	}
	for job, answered := range read {
		if !answered && got.Status == report.Complete {
			t.Errorf("the review is complete, though %s got no answer", job)
		}
	}
	if answers == 0 {
		t.Error("no job got an answer")
	}
}

func startLlama(t *testing.T, model string) (address string) {
	t.Helper()
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	host, port, _ := net.SplitHostPort(free.Addr().String()) // it came from net
	free.Close()
	// A small model can repeat itself until the context is full, so that is small too.
	server := child.Command(t.Context(), "llama-server", "--model", model, "--host", host, "--port", port,
		"--threads", "1", "--parallel", "1", "--ctx-size", "1280", "--repeat-penalty", "1.2", "--seed", "1")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // killed with the test's context
	address = "http://" + free.Addr().String()
	for range 600 {
		if response, err := http.Get(address + "/health"); err == nil {
			if response.Body.Close(); response.StatusCode == http.StatusOK {
				return address
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("llama-server did not start")
	return ""
}
