// Package githubtest serves one pull request on loopback. It pages and refuses
// as GitHub's REST API is documented to.
package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"unicode/utf8"
)

// The pull request, and the tokens that the server knows.
const (
	Repository    = "acme/app"
	Number        = 7
	ActionsToken  = "actions" // comments as github-actions[bot]
	PersonalToken = "personal"
	ForkToken     = "fork" // reads only
)

const maxBody = 65536

// File is a changed file. Lines are those that take a comment.
type File struct {
	Filename string `json:"filename"`
	Patch    string `json:"patch,omitempty"`
	Lines    []int  `json:"-"`
}

// User is a comment's author.
type User struct {
	Login string `json:"login"`
}

// Comment is a comment on a line or, without a path, on the conversation.
type Comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User User   `json:"user"`
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	Side string `json:"side,omitempty"`
}

// Server is the API. Its fields may be used between requests.
type Server struct {
	URL                  string
	Head                 string
	Files                []File
	Inline, Conversation []Comment
	Reviews, Writes      int
	Statuses             []string // "commit state"
	// Before, if set, sees each request first, and reports whether it answered.
	Before func(http.ResponseWriter, *http.Request) bool

	mu sync.Mutex
}

// New starts a server that lasts until the test ends.
func New(t testing.TB, head string, files ...File) *Server {
	s := &Server{Head: head, Files: files}
	repo := "/repos/" + Repository
	pull, issue := fmt.Sprint(repo, "/pulls/", Number), fmt.Sprint(repo, "/issues/", Number)
	mux := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /user": user,
		"GET " + pull: func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"number": %d, "head": {"sha": %q}}`, Number, s.Head)
		},
		"GET " + pull + "/files":                  page(&s.Files),
		"GET " + pull + "/comments":               page(&s.Inline),
		"GET " + issue + "/comments":              page(&s.Conversation),
		"POST " + pull + "/reviews":               s.review,
		"POST " + issue + "/comments":             s.comment,
		"PATCH " + repo + "/pulls/comments/{id}":  edit(&s.Inline),
		"PATCH " + repo + "/issues/comments/{id}": edit(&s.Conversation),
		"POST " + repo + "/statuses/{commit}":     s.status,
	} {
		mux.Handle(pattern, handle)
	}
	server := httptest.NewServer(s.authorised(mux))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Refuse answers with an error in GitHub's form.
func Refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"message": %q, "status": "%d"}`, message, status)
}

func author(r *http.Request) User {
	return User{map[string]string{
		"Bearer " + ActionsToken: "github-actions[bot]", "Bearer " + ForkToken: "github-actions[bot]", "Bearer " + PersonalToken: "maintainer",
	}[r.Header.Get("Authorization")]}
}

func (s *Server) authorised(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case s.Before != nil && s.Before(w, r):
		case author(r).Login == "":
			Refuse(w, http.StatusUnauthorized, "Bad credentials")
		case r.Method == http.MethodGet:
			next.ServeHTTP(w, r)
		case r.Header.Get("Authorization") == "Bearer "+ForkToken:
			Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		default:
			s.Writes++
			next.ServeHTTP(w, r)
		}
	}
}

func user(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+PersonalToken {
		Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		return
	}
	_ = json.NewEncoder(w).Encode(author(r))
}

func page[T any](items *[]T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		number, _ := strconv.Atoi(r.FormValue("page"))
		size, number = min(cmp.Or(size, 30), 100), max(number, 1)
		start, end := min((number-1)*size, len(*items)), min(number*size, len(*items))
		if address := fmt.Sprintf("http://%s%s?per_page=%d&page=", r.Host, r.URL.Path, size); end < len(*items) {
			w.Header().Set("Link", fmt.Sprintf(`<%s1>; rel="first", <%s%d>; rel="next"`, address, address, number+1))
		}
		_ = json.NewEncoder(w).Encode(append([]T{}, (*items)[start:end]...))
	}
}

func fits(body string) bool { return body != "" && utf8.RuneCountInString(body) <= maxBody }

// accepted reads a request's body, and refuses it unless it is valid.
func accepted[T any](w http.ResponseWriter, r *http.Request, valid func(T) bool) (value T, ok bool) {
	if ok = json.NewDecoder(r.Body).Decode(&value) == nil && valid(value); !ok {
		Refuse(w, http.StatusUnprocessableEntity, "Unprocessable Entity")
	}
	return value, ok
}

func (s *Server) review(w http.ResponseWriter, r *http.Request) {
	type review struct {
		Commit      string `json:"commit_id"`
		Event, Body string
		Comments    []Comment
	}
	outside := func(c Comment) bool {
		inHunk := func(f File) bool { return f.Filename == c.Path && slices.Contains(f.Lines, c.Line) }
		return !fits(c.Body) || c.Side != "RIGHT" || !slices.ContainsFunc(s.Files, inHunk)
	}
	posted, ok := accepted(w, r, func(v review) bool {
		return v.Commit == s.Head && v.Event == "COMMENT" && fits(v.Body) && !slices.ContainsFunc(v.Comments, outside)
	})
	if !ok {
		return
	}
	s.Reviews++
	for _, c := range posted.Comments {
		c.ID, c.User = len(s.Inline)+1, author(r)
		s.Inline = append(s.Inline, c)
	}
}

func (s *Server) comment(w http.ResponseWriter, r *http.Request) {
	if c, ok := accepted(w, r, func(c Comment) bool { return fits(c.Body) }); ok {
		s.Conversation = append(s.Conversation, Comment{ID: len(s.Conversation) + 1, Body: c.Body, User: author(r)})
		w.WriteHeader(http.StatusCreated)
	}
}

func edit(comments *[]Comment) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		at := slices.IndexFunc(*comments, func(c Comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
		if at < 0 {
			Refuse(w, http.StatusNotFound, "Not Found")
		} else if c, ok := accepted(w, r, func(c Comment) bool { return fits(c.Body) }); ok {
			(*comments)[at].Body = c.Body
		}
	}
}

func (s *Server) status(w http.ResponseWriter, r *http.Request) {
	type status struct{ State, Description string }
	posted, ok := accepted(w, r, func(v status) bool {
		return len(v.Description) <= 140 && slices.Contains([]string{"error", "failure", "pending", "success"}, v.State)
	})
	if ok {
		s.Statuses = append(s.Statuses, r.PathValue("commit")+" "+posted.State)
		w.WriteHeader(http.StatusCreated)
	}
}
