package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"review/cmd/internal/comments"
	"review/gitsrc"
)

// maxDepth reaches repositories kept as host/owner/name.
const maxDepth = 3

// Repository is one that is served. Requests choose it by name, never by path.
type Repository struct {
	Name  string
	Dir   string
	Store comments.Store
}

// RepositoryAt returns the repository that holds dir.
func RepositoryAt(ctx context.Context, dir string) (Repository, error) {
	repo, err := gitsrc.Open(ctx, dir)
	if err != nil {
		return Repository{}, err
	}
	defer repo.Close()
	dir = cmp.Or(repo.Root, repo.GitDir)
	return Repository{filepath.Base(dir), dir, comments.StoreIn(repo.CommonDir)}, nil
}

// RepositoriesUnder finds the working trees in a folder. Those that git cannot
// open are passed to skip.
func RepositoriesUnder(ctx context.Context, root string, skip func(error)) (found []Repository, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil && name == "." {
			return fmt.Errorf("%s: %w", root, errors.Unwrap(err))
		}
		if err != nil || !entry.IsDir() {
			return nil
		}
		dir := filepath.Join(root, name)
		if _, missing := os.Lstat(filepath.Join(dir, ".git")); missing != nil {
			if strings.Count(name, "/")+1 >= maxDepth {
				return fs.SkipDir
			}
			return nil
		}
		repository, err := RepositoryAt(ctx, dir)
		if name != "." {
			repository.Name = name
		}
		if err != nil {
			skip(fmt.Errorf("%s: %w", dir, err))
		} else {
			found = append(found, repository)
		}
		return fs.SkipDir
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("there is no repository within %d levels of %s", maxDepth, root)
	}
	return found, err
}

// repository returns the one that a request names.
func (s *Server) repository(r *http.Request) (Repository, error) {
	name := r.URL.Query().Get("repo")
	if name == "" && len(s.repositories) == 1 {
		return s.repositories[0], nil
	}
	if at := slices.IndexFunc(s.repositories, func(known Repository) bool { return known.Name == name }); at >= 0 {
		return s.repositories[at], nil
	}
	return Repository{}, comments.NotFound("there is no repository %q: give one from api/repos as repo", name)
}

// open opens the repository that a request names. The caller closes it.
func (s *Server) open(r *http.Request) (*gitsrc.Repo, error) {
	repository, err := s.repository(r)
	if err != nil {
		return nil, err
	}
	return gitsrc.Open(r.Context(), repository.Dir)
}

func (s *Server) listRepositories(*http.Request) ([]string, error) {
	names := make([]string, len(s.repositories))
	for i, repository := range s.repositories {
		names[i] = repository.Name
	}
	return names, nil
}

type branchList struct {
	Current  string   `json:"current"`
	Resume   string   `json:"resume"` // the branch for the page to open
	Branches []string `json:"branches"`
	User     string   `json:"user"`
}

func (s *Server) listBranches(r *http.Request) (branchList, error) {
	repo, err := s.open(r)
	if err != nil {
		return branchList{}, err
	}
	defer repo.Close()
	branches, err := repo.Branches()
	if err != nil {
		return branchList{}, err
	}
	list := branchList{Current: branches.Current, Branches: []string{branches.Current}}
	for _, branch := range branches.All {
		if branch.Name != branches.Current {
			list.Branches = append(list.Branches, branch.Name)
		}
	}
	if list.Resume, err = comments.StoreIn(repo.CommonDir).Resume(branches.Current); err != nil {
		return list, err
	}
	if !slices.Contains(list.Branches, list.Resume) {
		list.Resume = branches.Current
	}
	list.User, err = repo.Config("user.name")
	return list, err
}

// remember saves the request's selection for the next time the page opens.
func (s *Server) remember(r *http.Request) (done, error) {
	shown, err := s.snapshot(r)
	if err != nil {
		return done{}, err
	}
	branches, err := shown.change.Repo.Branches()
	if err != nil {
		return done{}, err
	}
	chosen := selection(r)
	chosen.Branch = shown.Branch
	return done{}, shown.repository.Store.Remember(branches.Current, chosen)
}
