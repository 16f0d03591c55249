//go:build unix

package speed

import (
	"flag"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"review/jobs/provider/providertest"
)

var (
	openCodeReview = flag.String("ocr", "", "OpenCodeReview's binary")
	newest         = flag.String("newest", "HEAD", "the newest of the small repository's ten commits that both reviewers read")
)

// BenchmarkOpenCodeReview gives both reviewers a model that finds nothing and
// calls no tool but the one that ends the task: the cheapest that each can be.
func BenchmarkOpenCodeReview(b *testing.B) {
	needs(b, small, openCodeReview)
	s := clone(b, *small)
	var delay atomic.Int64
	server := providertest.Start(func(request providertest.Request) providertest.Response {
		response := providertest.Clean(request)
		if slices.Contains(request.Tools, "task_done") {
			response = providertest.Response{Calls: []providertest.Call{{Name: "task_done", Input: `{"state": "DONE"}`}}}
		}
		response.Delay = time.Duration(delay.Load())
		return response
	})
	defer server.Close()
	s.env = append(append(s.env, server.Env()...),
		"OCR_LLM_URL="+server.URL+"/v1/chat/completions", "OCR_LLM_TOKEN=none", "OCR_LLM_MODEL=instant", "OCR_USE_ANTHROPIC=false")
	commits := strings.Fields(s.Git("log", "--format=%H", "--no-merges", "-10", *newest, "--", "*.go", ":!*_test.go"))
	ours := func(flags ...string) func(string) measure {
		return func(commit string) measure {
			// The gate fails a review that is incomplete, as when a module is missing.
			return s.review(append([]string{commit, "--provider", "openai", "--model", "instant", "--fail-on", "must-fix"}, flags...)...)
		}
	}
	theirs := func(commit string) measure {
		return s.time(s.command(*openCodeReview, "review", "--commit", commit, "--effort", "low", "--audience", "agent"))
	}
	total := func(answersIn time.Duration, review func(string) measure) (sum time.Duration) {
		delay.Store(int64(answersIn))
		for _, commit := range commits {
			sum += review(commit).wall
		}
		return sum
	}
	total(0, ours()) // builds the index and the analysers' caches
	table("ten commits", "requests", "bytes sent", "instant model", "1 s an answer")
	for _, c := range []struct {
		name   string
		review func(string) measure
	}{
		{"OpenCodeReview, `--effort low`", theirs},
		{"`review --only defects`", ours("--fresh", "--only", "defects")},
		{"`review`: checks, analysers and six jobs", ours("--fresh")},
		{"`review` again", ours()},
	} {
		requests, bytes := len(server.Requests()), server.Bytes()
		total(0, c.review)
		requests, bytes = len(server.Requests())-requests, server.Bytes()-bytes
		instant := median(7, func(int) measure { return measure{wall: total(0, c.review)} }).wall
		row("%s | %d | %d KB | %s | %s", c.name, requests, bytes/1000, milliseconds(instant), milliseconds(total(time.Second, c.review)))
	}
}
