package main

import (
	"strings"
	"testing"

	"review/gitsrc/gittest"
)

func TestMCPCommentsNeedNoServer(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"a.txt": "one\n"})
	repo.Git("switch", "-qc", "topic")
	repo.Commit("Add two", gittest.Files{"a.txt": "one\ntwo\n"})
	client := connectMCP(t, repo.Dir)
	expect := func(tool, arguments, want string) {
		t.Helper()
		if texts, _ := client.call(tool, arguments); !strings.Contains(texts[0], want) {
			t.Errorf("%s %s: got %q, want %q", tool, arguments, texts, want)
		}
	}
	expect("add_comment", `{"file": "a.txt", "line": 2, "type": "question", "body": "Why two?"}`, "Added comment 1.")
	expect("reply_comment", `{"id": 1, "body": "One was too few."}`, "Replied.")
	repo.Write(gittest.Files{"a.txt": "zero\none\ntwo\n"})
	expect("list_comments", `{}`, `[{"id":1,"state":"moved","file":"a.txt","side":"new","line":3,"end_line":3,"type":"question",`+
		`"snippet":"two","author":"agent","body":"Why two?","replies":[{"author":"agent","body":"One was too few."}]}]`)
	expect("resolve_comment", `{"id": 1}`, "Done.")
	expect("list_comments", `{}`, `"comments":[]`)
	expect("list_comments", `{"resolved": true}`, `"resolved":true`)
	expect("resolve_comment", `{"id": 9}`, "there is no comment 9")
	expect("add_comment", `{"file": "../a.txt", "body": "Out."}`, "has no file")
}
