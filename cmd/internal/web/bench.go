package web

import (
	"net/http"
	"strconv"

	"review/cmd/internal/bench"
	"review/cmd/internal/comments"
)

func (s *Server) runBench(r *http.Request) (*bench.Result, error) {
	repository, err := s.repository(r)
	if err != nil {
		return nil, err
	}
	request := bench.Request{Dir: repository.Dir}
	if text := r.URL.Query().Get("commits"); text != "" {
		if request.Commits, err = strconv.Atoi(text); err != nil || request.Commits < 1 {
			return nil, comments.Invalid("commits must be a number from 1 up, not %q", text)
		}
	}
	return bench.Run(r.Context(), request)
}
