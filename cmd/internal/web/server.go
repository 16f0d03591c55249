// Package web is the page that `review serve` shows, and its HTTP API.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"review/cmd/internal/settings"
)

// DefaultPort is tried first when none is named. A steady port lets the browser
// keep the page's preferences.
const DefaultPort = 7420

// Server serves some repositories to one user, on the loopback interface.
type Server struct {
	repositories []Repository
	flags        settings.Flags
	listener     net.Listener
	token        string
	ticket       string
	ticketUsed   atomic.Bool
	snapshots    snapshots
}

// Listen opens a loopback port; 0 is any that is free. The flags are for the
// reviews that the page runs.
func Listen(port int, repositories []Repository, flags settings.Flags) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &Server{repositories: repositories, flags: flags, listener: listener, token: rand.Text(), ticket: rand.Text()}, nil
}

// URL is the page's address. It holds the token, and the API lies beneath it.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// TicketURL leads to URL, once. It is for a browser's command line, which other
// users of the machine can read.
func (s *Server) TicketURL() string { return fmt.Sprintf("http://%s/%s", s.listener.Addr(), s.ticket) }

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           s.guard(s.routes()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	s.snapshots.lifetime = ctx
	stopped := make(chan error, 1)
	defer context.AfterFunc(ctx, func() {
		// Requests share ctx, so they are ending; this lets them stop their tools.
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = server.Shutdown(grace) // a browser's spare connection may outlast it
		stopped <- server.Close()
	})()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return <-stopped
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range map[string]handler{
		"GET /{$}":              s.servePage,
		"GET /static/{path...}": serveStatic,

		"GET /api/repos":     answer(s.listRepositories),
		"GET /api/branches":  answer(s.listBranches),
		"PUT /api/selection": answer(s.remember),
		"GET /api/change":    answer(s.describeChange),
		"GET /api/file":      answer(s.describeFile),
		"GET /api/image":     s.serveImage,
		"GET /api/events":    s.streamEvents,

		"GET /api/comments":                         answer(s.listComments),
		"POST /api/comments":                        answer(s.addComment),
		"PATCH /api/comments/{id}":                  answer(s.editComment),
		"DELETE /api/comments/{id}":                 answer(s.deleteComment),
		"POST /api/comments/{id}/replies":           answer(s.addReply),
		"PATCH /api/comments/{id}/replies/{reply}":  answer(s.editReply),
		"DELETE /api/comments/{id}/replies/{reply}": answer(s.deleteReply),
		"PUT /api/summary":                          answer(s.setSummary),
		"PUT /api/reviewed":                         answer(s.setReviewed),
		"POST /api/preview":                         answer(preview),

		"GET /api/findings":   answer(s.findings),
		"POST /api/findings":  answer(s.findings),
		"GET /api/export":     s.serveExport,
		"GET /api/transcript": answer(s.readTranscript),
		"GET /api/bench":      answer(s.runBench),
	} {
		mux.Handle(pattern, handler)
	}
	return mux
}
