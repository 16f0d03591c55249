package web

import (
	"context"
	"errors"
	"io"
	"net/http"

	"review/cmd/internal/comments"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/gitsrc"
	"review/report"
)

// review runs the pipeline. Unless ask is set, the model jobs only replay their
// stored answers, which spends no tokens.
func review(ctx context.Context, dir string, spec gitsrc.Spec, flags settings.Flags, ask bool) (*report.Report, error) {
	flags.Fresh = flags.Fresh && ask
	outcome, err := pipeline.Review(ctx, pipeline.Request{Dir: dir, Change: spec, Flags: flags, ReplayOnly: !ask})
	if err != nil {
		return nil, err
	}
	return outcome.Report, nil
}

// findings asks the models for a POST, and never for a GET.
func (s *Server) findings(r *http.Request) (*report.Report, error) {
	shown, err := s.snapshot(r)
	if err != nil {
		return nil, err
	}
	return review(r.Context(), shown.repository.Dir, shown.Spec, s.flags, r.Method == http.MethodPost)
}

// Export returns the Markdown of a review as it is now. It asks no model.
func Export(ctx context.Context, repository Repository, asked comments.Selection, flags settings.Flags) (string, error) {
	repo, err := gitsrc.Open(ctx, repository.Dir)
	if err != nil {
		return "", err
	}
	defer repo.Close()
	target, err := comments.Choose(repo, asked)
	if err != nil {
		return "", err
	}
	change, err := repo.Compare(target.Spec)
	if err != nil {
		return "", err
	}
	notes, err := repository.Store.Read(target.Branch, change)
	if err != nil {
		return "", err
	}
	found, err := review(ctx, repository.Dir, target.Spec, flags, false)
	if _, misused := errors.AsType[pipeline.UsageError](err); misused || ctx.Err() != nil {
		return "", err
	}
	if err != nil { // broken settings must not hold a person's comments back
		found = &report.Report{Status: report.Incomplete, Result: report.Result{Failed: []report.Gap{{Name: "review", Reason: err.Error()}}}}
	}
	return comments.Export(target, notes, found), nil
}

func (s *Server) serveExport(w http.ResponseWriter, r *http.Request) error {
	repository, err := s.repository(r)
	if err != nil {
		return err
	}
	text, err := Export(r.Context(), repository, selection(r), s.flags)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	_, err = io.WriteString(w, text)
	return err
}
