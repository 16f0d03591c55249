package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"review/cmd/internal/settings"
	"review/gitsrc/gittest"
)

// TestMain keeps the user's own settings, cache and provider out of the tests.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "review-web")
	if err != nil {
		panic(err)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "REVIEW_") {
			os.Unsetenv(name)
		}
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "REVIEW_CACHE_DIR"} {
		os.Setenv(name, home)
	}
	m.Run()
	closeBrowser()
	os.RemoveAll(home)
}

const greeter = `def greet(name):
    if not name:
        raise ValueError("no name")
    return "Hello, " + name
`

func numbered(word string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%s_%d = %d\n", word, i+1, i+1)
	}
	return text.String()
}

// newTopic makes a repository whose branch "topic" adds greeter to app.py, at
// lines 41 to 44.
func newTopic(t testing.TB) *gittest.Repo {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"app.py": numbered("limit", 40), "untouched.txt": "private\n"})
	repo.Git("switch", "-qc", "topic")
	repo.Commit("Greet people by name", gittest.Files{"app.py": numbered("limit", 40) + greeter})
	return repo
}

var staticOnly = settings.Flags{Provider: "none", Skip: []string{"analyzers"}}

// client calls a running server as an agent would.
type client struct {
	*Server
	t testing.TB
}

func serve(t testing.TB, repo *gittest.Repo, flags settings.Flags) client {
	repository, err := RepositoryAt(t.Context(), repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return serveAll(t, []Repository{repository}, flags)
}

func serveAll(t testing.TB, repositories []Repository, flags settings.Flags) client {
	server, err := Listen(0, repositories, flags)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	return client{server, t}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request, and follows no redirect. headers alternate names and values.
func (c client) send(method, url, body string, headers ...string) reply {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	return reply{response.StatusCode, response.Header, string(data)}
}

// call makes a request of the API that must succeed.
func call[T any](c client, method, path, body string) (value T) {
	c.t.Helper()
	got := c.send(method, c.URL()+"api/"+path, body)
	if err := json.Unmarshal([]byte(got.body), &value); err != nil || got.status != http.StatusOK {
		c.t.Fatalf("%s %s: %d %s (%v)", method, path, got.status, got.body, err)
	}
	return value
}

func wantAll(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
