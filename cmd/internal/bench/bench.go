// Package bench replays the static checks over a repository's history, to show
// how loud each rule would have been.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"review/cache"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/report"
	"review/textdiff/secret"
)

// DefaultCommits is enough for a rate to be right within a few points.
const DefaultCommits = 200

// Request says what to replay.
type Request struct {
	// Dir is any folder in the repository; "" is the current one.
	Dir string
	// Commits is how many to replay, back from HEAD; 0 means DefaultCommits.
	Commits int
	// Author, if set, is part of the author's name or address, in any case.
	Author string
	// Rule, if set, is the only check to run.
	Rule string
	// Progress, if set, is told what is being done, from many goroutines.
	Progress func(detail string)
}

// Run reviews each commit that is not a merge against its own parent and its own
// past. Settings are read from the working tree, so that an edit to them can be
// tried on history before it is committed.
func Run(ctx context.Context, request Request) (*Result, error) {
	repo, err := gitsrc.Open(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	request.Rule = strings.ToLower(strings.TrimSpace(request.Rule))
	catalogue, err := catalogueOf(repo, request.Rule)
	if err != nil {
		return nil, err
	}
	ids, err := repo.LastCommits(cmp.Or(request.Commits, DefaultCommits), request.Author)
	if err != nil {
		return nil, err
	}
	progress := func(done, total int, unit string) {
		if request.Progress != nil {
			request.Progress(fmt.Sprintf("%d of %d %s", done, total, unit))
		}
	}
	library := &index.Library{
		Repo: repo, Store: cache.Open(pipeline.CacheDir(repo)).Index,
		Progress: func(done, total int) {
			if done%64 == 0 {
				progress(done, total, "files indexed")
			}
		},
	}
	defer library.Save()
	library.ExpectHistory(ids)
	reviews, err := replay(ctx, catalogue, library, ids, func(done int) { progress(done, len(ids), "commits") })
	if err != nil {
		return nil, err
	}
	return tally(catalogue, reviews), nil
}

func catalogueOf(repo *gitsrc.Repo, rule string) (*pipeline.Catalogue, error) {
	head, err := repo.Head()
	if err != nil {
		return nil, err
	}
	tree := repo.Tree(head.Tree)
	if repo.Root != "" {
		pending, err := repo.Resolve(gitsrc.Spec{Worktree: true, Paths: []string{":/.review"}})
		if err != nil {
			return nil, err
		}
		tree = pending.New
	}
	catalogue, err := pipeline.NewCatalogue(settings.Flags{Only: strings.Fields(rule)}, tree)
	if err != nil {
		return nil, err
	}
	if rule != "" && !slices.Contains(catalogue.Lineage(rule)[1:], pipeline.Checks) {
		return nil, pipeline.Usage(fmt.Errorf("%q is not a static check; `review rules checks` lists them", rule))
	}
	catalogue.Accept = nil // it is for one run, and would hide what a hook blocks
	return catalogue, nil
}

// review is what the checks made of one commit.
type review struct {
	commit, subject string
	*report.Report
	unread error // why there is no report
}

// replay returns a review for each id. It starts from the oldest, which leaves
// the index ready for the next change.
func replay(ctx context.Context, catalogue *pipeline.Catalogue, library *index.Library, ids []string, progress func(done int)) ([]review, error) {
	oldestFirst := slices.Clone(ids)
	slices.Reverse(oldestFirst)
	reviews, next := make([]review, len(ids)), len(ids)
	var done atomic.Int64
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for change, err := range library.Repo.Changes(oldestFirst) {
		next--
		if errors.Is(err, gitsrc.ErrNoObject) && change != nil {
			reviews[next] = review{commit: ids[next], unread: err}
			continue
		}
		if err != nil || running.Err() != nil {
			return nil, cmp.Or(group.Wait(), err, context.Cause(ctx))
		}
		r := &reviews[next]
		r.commit, r.subject = change.Head, secret.Redact(change.Message.Subject)
		group.Go(func() (err error) {
			r.Report, err = catalogue.Check(library, change)
			progress(int(done.Add(1)))
			return err
		})
	}
	return reviews, group.Wait()
}
