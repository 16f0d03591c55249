package web

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"review/cmd/internal/comments"
	"review/gitsrc/gittest"
)

func TestGuard(t *testing.T) {
	c := serve(t, newTopic(t), staticOnly)
	origin := "http://" + c.listener.Addr().String()
	for _, test := range []struct {
		url     string
		headers []string
		want    int
	}{
		{c.URL(), nil, http.StatusOK},
		{c.URL() + "api/change", []string{"Origin", origin}, http.StatusOK},
		{c.URL() + "api/change", []string{"Host", "localhost:8000"}, http.StatusOK},
		{strings.TrimSuffix(c.URL(), "/"), nil, http.StatusSeeOther},
		{c.TicketURL(), nil, http.StatusSeeOther},
		{c.TicketURL(), nil, http.StatusUnauthorized},
		{origin + "/", nil, http.StatusUnauthorized},
		{origin + "/api/change", nil, http.StatusUnauthorized},
		{origin + "/static/js/main.js", nil, http.StatusUnauthorized},
		{origin + "/" + c.token[1:] + "/api/change", nil, http.StatusUnauthorized},
		{c.URL() + "api/change", []string{"Host", "localhost.example"}, http.StatusForbidden},
		{c.URL() + "api/change", []string{"Origin", "http://127.0.0.1:1"}, http.StatusForbidden},
		{c.URL() + "api/change", []string{"Origin", "null"}, http.StatusForbidden},
	} {
		got := c.send("GET", test.url, "", test.headers...)
		if got.status != test.want || test.want >= 400 && strings.Contains(got.body+got.header.Get("Location"), c.token) {
			t.Errorf("%s %q: got %d %s, want %d", test.url, test.headers, got.status, got.body, test.want)
		}
		wantAll(t, got.header.Get("Content-Security-Policy"), "default-src 'none'")
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	repo := newTopic(t)
	outside := filepath.Join(t.TempDir(), "outside.png")
	if err := os.WriteFile(outside, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(repo.Dir, "link.png")); err != nil {
		t.Skip(err)
	}
	c := serve(t, repo, staticOnly)
	for _, test := range []struct {
		request, body string
		status        int
		says          string
	}{
		{"GET api/file?path=../outside.png", "", 404, "no file"},
		{"GET api/file?path=.git/config", "", 404, "no file"},
		{"GET api/file?path=untouched.txt", "", 404, "no file"},
		{"GET api/image?scope=uncommitted&path=link.png", "", 404, "no image"},
		{"GET api/image?path=app.py", "", 404, "no image"},
		{"GET static/..%2fserver.go", "", 404, "there is no"},
		{"GET api/change?repo=..", "", 404, "no repository"},
		{"GET api/change?base=--output=x", "", 400, "not a revision"},
		{"GET api/change?branch=HEAD:app.py", "", 400, "no branch"},
		{"GET api/comments?snapshot=old", "", 409, "has changed"},
		{"POST api/comments", `{"file": "app.py", "lines": 3, "body": "x"}`, 400, "unknown field"},
		{"POST api/comments", `{"file": "app.py"`, 400, "JSON"},
		{"POST api/comments?scope=uncommitted", `{"file": "link.png", "line": 1, "body": "x"}`, 400, "not text"},
		{"POST api/comments", `{"body": "` + strings.Repeat("x", maxRequestBytes) + `"}`, 413, "limit"},
		{"PATCH api/comments/7", `{"resolved": true}`, 404, "no comment 7"},
		{"PATCH api/comments/first", `{}`, 400, "numbers"},
	} {
		method, path, _ := strings.Cut(test.request, " ")
		if got := c.send(method, c.URL()+path, test.body); got.status != test.status || !strings.Contains(got.body, test.says) {
			t.Errorf("%s: got %d %s, want %d and %q", test.request, got.status, got.body, test.status, test.says)
		}
	}
}

func TestAnAgentWorksThroughTheAPI(t *testing.T) {
	c := serve(t, newTopic(t), staticOnly)
	call[comments.Comment](c, "POST", "comments", `{"file": "app.py", "line": 42, "end_line": 43, "type": "Bug", "body": "One\r\ntwo"}`)
	call[comments.Comment](c, "POST", "comments", `{"file": "app.py", "body": "Settled."}`)
	call[comments.Comment](c, "POST", "comments/1/replies", `{"body": "Tpyo"}`)
	call[comments.Comment](c, "POST", "comments/1/replies", `{"body": "Mistaken.", "author": "other"}`)
	call[comments.Comment](c, "PATCH", "comments/1/replies/3", `{"body": "Typo"}`)
	call[comments.Comment](c, "DELETE", "comments/1/replies/4", "")
	call[comments.Comment](c, "PATCH", "comments/2", `{"resolved": true}`)
	call[done](c, "PUT", "summary", `{"body": "Nearly there."}`)

	notes := call[comments.Notes](c, "GET", "comments?open=true", "")
	if len(notes.Threads) != 1 || notes.Summary != "Nearly there." {
		t.Fatalf("notes: %+v", notes)
	}
	thread := notes.Threads[0]
	if thread.Body != "One\ntwo" || thread.Type != comments.Bug || thread.Line != 42 || len(thread.Replies) != 1 ||
		thread.Replies[0].Body != "Typo" || thread.Replies[0].Author != "agent" || thread.Replies[0].Edited.IsZero() {
		t.Errorf("thread: %+v", thread)
	}
	if other := call[comments.Notes](c, "GET", "comments?branch=main&base=main", ""); len(other.Threads) > 0 {
		t.Errorf("another branch has the comments too: %+v", other)
	}
}

func TestASnapshotKeepsTheLinesThatWereSeen(t *testing.T) {
	repo := newTopic(t)
	c := serve(t, repo, staticOnly)
	seen := call[changeView](c, "GET", "change", "").Snapshot
	repo.Commit("Add a line", gittest.Files{"app.py": "import os\n" + numbered("limit", 40) + greeter})
	call[comments.Comment](c, "POST", "comments?snapshot="+seen, `{"file": "app.py", "line": 41, "body": "x"}`)
	if thread := call[comments.Notes](c, "GET", "comments", "").Threads[0]; thread.Line != 42 || thread.Anchor.Snippet != "def greet(name):" {
		t.Errorf("thread: %+v", thread)
	}
}

func TestEventsTellOfWritesAndEdits(t *testing.T) {
	repo := newTopic(t)
	repo.Write(gittest.Files{"untracked.txt": "one\n"})
	c := serve(t, repo, staticOnly)
	response, err := (&http.Client{Timeout: patience}).Get(c.URL() + "api/events?scope=uncommitted")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	next := func() string {
		var event []string
		for lines.Scan() && lines.Text() != "" {
			event = append(event, lines.Text())
		}
		return strings.Join(event, " ")
	}
	wantAll(t, next()+next(), "event: comments data: 0", "event: change")
	if err := c.repositories[0].Store.SetSummary("topic", "From elsewhere."); err != nil {
		t.Fatal(err)
	}
	wantAll(t, next(), "event: comments")
	repo.Write(gittest.Files{"untracked.txt": "two\n"})
	wantAll(t, next(), "event: change data: "+call[changeView](c, "GET", "change?scope=uncommitted", "").Snapshot)
}

func TestAFolderOfRepositories(t *testing.T) {
	root, source := t.TempDir(), newTopic(t)
	for _, name := range []string{"one", "group/two", "one/nested", "a/b/c/too-deep"} {
		source.Git("clone", "-q", ".", filepath.Join(root, name))
	}
	source.Git("-C", filepath.Join(root, "group/two"), "remote", "set-head", "origin", "main")
	if err := os.MkdirAll(filepath.Join(root, "broken", ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	skipped := 0
	repositories, err := RepositoriesUnder(t.Context(), root, func(error) { skipped++ })
	if err != nil || skipped != 1 {
		t.Fatalf("%v, with %d skipped", err, skipped)
	}
	c := serveAll(t, repositories, staticOnly)
	if names := call[[]string](c, "GET", "repos", ""); !slices.Equal(names, []string{"group/two", "one"}) {
		t.Errorf("repositories: %q", names)
	}
	if change := call[changeView](c, "GET", "change?repo=group/two", ""); change.Base != "origin/main" || len(change.Files) != 1 {
		t.Errorf("change: %+v", change)
	}
}

func TestChangedWordsAreCountedAsJavaScriptDoes(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"a.txt": "say(\"🙂\", café, one)\n"})
	repo.Write(gittest.Files{"a.txt": "something else entirely\nsay(\"🙂\", café, two)\n"})
	file := call[fileView](serve(t, repo, staticOnly), "GET", "file?path=a.txt", "")
	if !reflect.DeepEqual(file.Old.Words, map[int][]span{1: {{16, 19}}}) || !reflect.DeepEqual(file.New.Words, map[int][]span{2: {{16, 19}}}) {
		t.Errorf("old %v, new %v", file.Old.Words, file.New.Words)
	}
}

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"*a* &amp; \\*":                  `{tag:em,children:[{text:a}]},{text: \u0026`,
		"a\nb":                           `{text:a},{tag:br},{text:b}`,
		"Vec<T> x":                       `{text:\u003cT\u003e}`,
		"```go\nx\n```":                  `{tag:pre,text:x,language:go}`,
		"3. x":                           `{tag:ol,start:3`,
		"- [x] done":                     `{text:☑ }`,
		"[a](https://example.com)":       `{tag:a,href:https://example.com`,
		"![a](https://example.com/a)":    `{tag:a,text:Image: ,href`,
		"[a](JavaScript&colon;alert(1))": `{tag:span,children:[{text:a}]}`,
		"[a](api/export)":                `{tag:span,children:[{text:a}]}`,
		strings.Repeat(">", 5000):        `{text:…}`,
	} {
		data, err := json.Marshal(markdown(text))
		if err != nil {
			t.Fatal(err)
		}
		wantAll(t, strings.ReplaceAll(string(data), `"`, ""), want)
	}
}
