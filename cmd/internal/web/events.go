package web

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"review/cmd/internal/comments"
	"review/gitsrc"
)

// Polling sees every writer alike, on every system: this process, another
// one, git and an editor.
const (
	storeInterval = 200 * time.Millisecond
	gitInterval   = time.Second
	// gitRest keeps polling to a tenth of a core in a very large working tree.
	gitRest = 10
)

// streamEvents sends "comments" with the store's revision and "change" with the
// present snapshot's id: each at once, and again whenever it differs.
func (s *Server) streamEvents(w http.ResponseWriter, r *http.Request) error {
	repository, err := s.repository(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/event-stream")
	sent := map[string]string{}
	send := func(event, data string, err error) {
		if err != nil {
			data = "unreadable" // the client learns why when it asks
		}
		if sent[event] != data {
			sent[event] = data
			// A failed write ends the request's context, and so the loop.
			_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, data)
			_ = http.NewResponseController(w).Flush()
		}
	}
	nextStore, nextGit := time.After(0), time.After(0)
	for {
		select {
		case <-r.Context().Done():
			return nil
		case <-nextStore:
			revision, err := repository.Store.Revision()
			send("comments", strconv.Itoa(revision), err)
			nextStore = time.After(storeInterval)
		case <-nextGit:
			started := time.Now()
			id, err := presentID(r.Context(), repository, selection(r))
			send("change", id, err)
			nextGit = time.After(max(gitInterval, gitRest*time.Since(started)))
		}
	}
}

func presentID(ctx context.Context, repository Repository, asked comments.Selection) (string, error) {
	repo, err := gitsrc.Open(ctx, repository.Dir)
	if err != nil {
		return "", err
	}
	defer repo.Close()
	present, err := identify(repository, repo, asked)
	if err != nil {
		return "", err
	}
	return present.id, nil
}
