package web

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"review/cmd/internal/comments"
	"review/gitsrc"
)

// keptSnapshots allows for a few tabs, and for edits made while a comment is
// being written.
const keptSnapshots = 8

var errSnapshotGone = errors.New("the code has changed since that snapshot: ask for api/change again")

// snapshot is a change as it was at one moment. The page names it in each
// request, so that a line number means the line that the person saw.
type snapshot struct {
	comments.Target
	id         string
	repository Repository
	change     *gitsrc.Change
}

// snapshots keeps those last used.
type snapshots struct {
	lifetime context.Context // theirs, which is longer than a request's
	reading  sync.Mutex      // lets a second request for a change wait for the first
	mu       sync.Mutex
	kept     []*snapshot // the last used comes last
}

func (s *snapshots) find(id string) *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.kept, func(kept *snapshot) bool { return kept.id == id })
	if at < 0 {
		return nil
	}
	found := s.kept[at]
	s.kept = append(slices.Delete(s.kept, at, at+1), found)
	return found
}

func (s *snapshots) keep(taken *snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept = append(s.kept, taken); len(s.kept) > keptSnapshots {
		s.kept = slices.Delete(s.kept, 0, 1)
	}
}

func selection(r *http.Request) comments.Selection {
	query := r.URL.Query()
	return comments.Selection{Branch: query.Get("branch"), Base: query.Get("base"), Scope: comments.Scope(query.Get("scope"))}
}

// identify returns the snapshot that a selection means now, without its change.
func identify(repository Repository, repo *gitsrc.Repo, asked comments.Selection) (*snapshot, error) {
	target, err := comments.Choose(repo, asked)
	if err != nil {
		return nil, err
	}
	stamp, err := repo.Stamp(target.Spec)
	id := sha256.Sum256(fmt.Appendln(nil, repository.Dir, target, stamp))
	return &snapshot{Target: target, id: fmt.Sprintf("%.12x", id), repository: repository}, err
}

// snapshot returns the one that a request names, or else the present one. The
// git processes that reading it starts end with the request.
func (s *Server) snapshot(r *http.Request) (*snapshot, error) {
	repository, err := s.repository(r)
	if err != nil {
		return nil, err
	}
	wanted := r.URL.Query().Get("snapshot")
	shown := s.snapshots.find(wanted)
	if shown == nil {
		if shown, err = s.snapshots.present(repository, selection(r)); err != nil {
			return nil, err
		}
	}
	if wanted != "" && wanted != shown.id {
		return nil, errSnapshotGone
	}
	context.AfterFunc(r.Context(), shown.change.Repo.Close)
	return shown, nil
}

// present returns the snapshot that a selection means now.
func (s *snapshots) present(repository Repository, asked comments.Selection) (*snapshot, error) {
	repo, err := gitsrc.Open(s.lifetime, repository.Dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	taken, err := identify(repository, repo, asked)
	if err != nil {
		return nil, err
	}
	s.reading.Lock()
	defer s.reading.Unlock()
	if known := s.find(taken.id); known != nil {
		return known, nil
	}
	if taken.change, err = repo.Compare(taken.Spec); err != nil {
		return nil, err
	}
	s.keep(taken)
	return taken, nil
}

// file returns a changed file. Nothing else is ever served.
func (s *snapshot) file(name string) (*gitsrc.File, error) {
	if file := comments.ChangedFile(s.change, name); file != nil {
		return file, nil
	}
	return nil, comments.NotFound("the change has no file %q", name)
}
