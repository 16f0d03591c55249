// Package pipeline runs a review. Every front end calls Review.
package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"review/cache"
	"review/cmd/internal/settings"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/jobs/provider"
	"review/report"
)

// Request says what to review, and how.
type Request struct {
	// Dir is any folder in the repository; "" is the current one.
	Dir    string
	Change gitsrc.Spec
	Flags  settings.Flags
	// DefaultProvider is asked if the settings name none.
	DefaultProvider string
	// Baseline is an earlier report to compare with, or nil.
	Baseline *report.Report
	// ReplayOnly takes the model jobs' answers from the cache, and asks nothing.
	ReplayOnly bool
	// Show asks nothing either, and returns the jobs' packets.
	Show bool
	// Observer may be nil.
	Observer Observer
}

// Observer follows a review as it runs. Calls come from many goroutines.
type Observer interface {
	// Progress says what a stage is doing, such as "3 of 7 asks".
	Progress(stage, detail string)
	// Done says that a stage has ended.
	Done(stage string, took time.Duration)
	// Notice passes on a line that the user should read.
	Notice(text string)
}

type unobserved struct{}

func (unobserved) Progress(string, string)    {}
func (unobserved) Done(string, time.Duration) {}
func (unobserved) Notice(string)              {}

// Outcome is a report, and what front ends need besides.
type Outcome struct {
	Report    *report.Report
	Catalogue *Catalogue
	// Packets are the prompts that the jobs would send, if Request.Show is set.
	Packets []report.Ask
	// Tokens is what the answers cost when they were asked, replayed ones too.
	Tokens int
	// Amends says that the commit being made replaces HEAD.
	Amends bool
	// NoProvider says that the jobs did not run because no provider is named.
	NoProvider bool
}

// run is one review under way.
type run struct {
	Request
	*Catalogue
	cache  cache.Cache
	change *index.Change
	// asked is set by the jobs' stage, which may outlive the review.
	asked atomic.Pointer[asked]
}

// asked is what the jobs tell besides their result.
type asked struct {
	// provider is the report's name for whoever answers.
	provider string
	packets  []report.Ask
	tokens   int
}

// Review reads the change, runs checks, analysers and model jobs side by side,
// and reports. An error means that there is no review at all: whatever fails
// later is named in the report.
func Review(ctx context.Context, request Request) (outcome *Outcome, err error) {
	if request.Observer == nil {
		request.Observer = unobserved{}
	}
	endTrace := request.startTrace(ctx)
	defer func() { endTrace(outcome) }()
	started := time.Now()
	repo, err := gitsrc.Open(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	change, err := repo.Resolve(request.Change)
	if err != nil {
		return nil, err
	}
	r := &run{Request: request, cache: cache.Open(CacheDir(repo))}
	if r.Catalogue, err = catalogueFor(change, request); err != nil {
		return nil, err
	}
	r.Provider = cmp.Or(r.Provider, request.DefaultProvider)
	r.asked.Store(&asked{provider: cmp.Or(r.Provider, provider.None)})
	defer r.cache.Tally()
	library := NewLibrary(repo, r.cache, request.Observer)
	defer library.Save()
	if err := change.Exclude(r.Exclude); err != nil {
		return nil, err
	}
	r.change = library.Describe(change)
	request.Observer.Done("change", time.Since(started))

	limited, cancel := context.WithDeadlineCause(ctx, started.Add(r.Timeout), fmt.Errorf("the timeout of %s ran out", r.Timeout))
	defer cancel()
	result, err := r.stages(limited)
	if err != nil {
		return nil, err
	}
	models := r.asked.Load()
	finished := r.finish(r.change, models.provider, result, request.Baseline)
	if err := cmp.Or(context.Cause(ctx), library.Err()); err != nil {
		return nil, err
	}
	if request.Baseline != nil {
		finished.Compare(request.Baseline, r.checked(finished))
	}
	return &Outcome{
		Report: finished, Catalogue: r.Catalogue, Packets: models.packets, Tokens: models.tokens, Amends: change.Amends,
		NoProvider: slices.Contains(finished.Failed, noProvider),
	}, nil
}

// CacheDir returns the cache folder for reviews of a repository.
func CacheDir(repo *gitsrc.Repo) string {
	dir, err := settings.CacheDir()
	if err != nil { // a hook in a bare environment has no home
		return filepath.Join(repo.CommonDir, "review", "cache")
	}
	return dir
}

// NewLibrary returns the repository's index, showing progress as it is built.
func NewLibrary(repo *gitsrc.Repo, stores cache.Cache, observer Observer) *index.Library {
	return &index.Library{Repo: repo, Store: stores.Index, Progress: func(done, total int) {
		if done == total {
			observer.Progress("index", "")
		} else if done%64 == 0 {
			observer.Progress("index", fmt.Sprintf("%d of %d files", done, total))
		}
	}}
}

// catalogueFor reads the repository's settings from the base side, so that a
// change cannot loosen its own review.
func catalogueFor(change *gitsrc.Change, request Request) (*Catalogue, error) {
	catalogue, err := NewCatalogue(request.Flags, change.Old)
	if !slices.ContainsFunc(change.Files, func(file *gitsrc.File) bool { return strings.HasPrefix(file.Path, ".review/") }) {
		return catalogue, err
	}
	_, errAfter := NewCatalogue(request.Flags, change.New)
	switch {
	case err == nil && errAfter != nil:
		request.Observer.Notice("once this change is committed, reviews will fail: " + errAfter.Error())
	case err != nil && errAfter == nil: // broken settings must not block their own repair
		request.Observer.Notice("reviewing without the repository's settings, which this change repairs: " + err.Error())
		return NewCatalogue(request.Flags, nil)
	}
	return catalogue, err
}
