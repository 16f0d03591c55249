package web

import (
	"cmp"
	"errors"
	"io/fs"
	"net/http"

	"review/cache"
	"review/cmd/internal/comments"
	"review/cmd/internal/pipeline"
	"review/jobs/transcript"
)

type transcriptView struct {
	Runs    []transcript.Run   `json:"runs"`
	Run     string             `json:"run"`
	Entries []transcript.Entry `json:"entries"`
}

// readTranscript lists a repository's runs, with the entries of the one asked
// for or else the latest.
func (s *Server) readTranscript(r *http.Request) (view transcriptView, err error) {
	repo, err := s.open(r)
	if err != nil {
		return view, err
	}
	defer repo.Close()
	dir := cache.Open(pipeline.CacheDir(repo)).Transcripts
	if view.Runs = transcript.List(dir, repo.CommonDir); len(view.Runs) == 0 {
		return view, nil
	}
	view.Run = cmp.Or(r.URL.Query().Get("run"), view.Runs[0].ID)
	if view.Entries, err = transcript.Read(dir, repo.CommonDir, view.Run); errors.Is(err, fs.ErrNotExist) {
		return view, comments.NotFound("there is no run %q", view.Run)
	}
	return view, err
}
