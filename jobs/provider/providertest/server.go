// Package providertest is a scriptable model server on loopback, for tests. It
// speaks Anthropic's Messages and OpenAI's chat completions and, for the coding
// assistants, OpenAI's Responses and Gemini's generateContent.
package providertest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Request is what a client asked, whichever protocol it spoke.
type Request struct {
	// Number counts the server's requests from 1.
	Number int
	Path   string
	Header http.Header
	Body   []byte

	Model  string
	System string
	// Prompt joins the user's messages.
	Prompt string
	// Schema is the JSON Schema that the client wants enforced, if any.
	Schema json.RawMessage
	// Tools names the tools on offer, and Results holds what calls returned.
	Tools   []string
	Results []string

	stream bool
}

// Verifies reports whether the request wants verdicts, not findings.
func (r Request) Verifies() bool {
	// A client may write the schema out anew, or pass it inside its own text.
	return strings.Contains(string(r.Schema), `"verdicts"`) || strings.Contains(r.System+r.Prompt, `"required":["verdicts"]`)
}

// Response is what the model does with a request.
type Response struct {
	// Text is the answer or, with a Status, the error's message.
	Text  string
	Calls []Call
	// CutOff and Refused are the reasons to stop short.
	CutOff, Refused bool
	// Status, if set, is the HTTP status of a failure.
	Status int
	Header map[string]string
	Delay  time.Duration
	// In is the count of prompt tokens to report; 0 means a true-to-life one.
	In int
	// Raw, if set, is sent as the whole body.
	Raw string
}

// Call is a call of a tool, with its input as JSON.
type Call struct{ Name, Input string }

// Script decides each response. It is called concurrently.
type Script func(Request) Response

// Clean is the script of a model that finds nothing and refutes nothing.
func Clean(request Request) Response {
	if request.Verifies() {
		return Response{Text: `{"verdicts": []}`}
	}
	return Response{Text: `{"findings": []}`}
}

// Sequence is a script that gives the responses in turn, and repeats the last.
func Sequence(responses ...Response) Script {
	return func(request Request) Response { return responses[min(request.Number, len(responses))-1] }
}

// Server is a running model server.
type Server struct {
	// URL is the server's address, without a path.
	URL string

	server   *httptest.Server
	script   Script
	mu       sync.Mutex
	requests []Request
}

// Start starts a server, which the caller must close.
func Start(script Script) *Server {
	s := &Server{script: script}
	s.server = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.server.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Env is the environment, as NAME=value, that points the api and openai
// providers at the server.
func (s *Server) Env() []string {
	return []string{"ANTHROPIC_BASE_URL=" + s.URL, "ANTHROPIC_API_KEY=loopback", "OPENAI_BASE_URL=" + s.URL + "/v1"}
}

// Getenv looks a variable up in Env, for provider.Config.
func (s *Server) Getenv(name string) string {
	for _, variable := range s.Env() {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Requests returns the requests so far, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Bytes is the size of all request bodies so far.
func (s *Server) Bytes() int {
	total := 0
	for _, request := range s.Requests() {
		total += len(request.Body)
	}
	return total
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Upgrade") != "" { // tells Codex to do without WebSockets
		w.WriteHeader(http.StatusUpgradeRequired)
		return
	}
	respond := protocol(r.URL.Path)
	body, err := io.ReadAll(r.Body)
	if respond == nil || r.Method != http.MethodPost || err != nil {
		http.NotFound(w, r)
		return
	}
	request, err := parse(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	request.Number, request.Path, request.Header = len(s.requests)+1, r.URL.Path, r.Header
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	response := s.script(request)
	select {
	case <-time.After(response.Delay):
	case <-r.Context().Done():
		return
	}
	if response.In == 0 {
		response.In = tokens(string(body))
	}
	w.Header().Set("Content-Type", "application/json")
	for name, value := range response.Header {
		w.Header().Set(name, value)
	}
	if response.Status != 0 {
		w.WriteHeader(response.Status)
	}
	switch {
	case response.Raw != "":
		_, _ = io.WriteString(w, response.Raw) // the client may have left
	case response.Status != 0:
		send(w, object{"type": "error", "error": object{"message": response.Text, "code": response.Status}})
	default:
		respond(w, request, response)
	}
}

func tokens(text string) int { return len(text)/4 + 1 }
