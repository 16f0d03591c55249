package pipeline

import (
	"context"
	"errors"
	"sync"
	"time"

	"review/analyzers"
	"review/checks"
	"review/gitsrc"
	"review/report"
)

// stage is a part of a review that runs beside the others.
type stage struct {
	name string
	run  func(context.Context) (report.Result, error)
}

// overtime is how long a stage may take to stop once its context has ended.
// Checks and the gathering of evidence only compute, and do not watch it.
const overtime = 5 * time.Second

// within runs the stage, and leaves it behind if it does not stop in time.
func (s stage) within(ctx context.Context, overtime time.Duration) (report.Result, error) {
	var result report.Result
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = s.run(ctx)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	select {
	case <-done:
		return result, err
	case <-time.After(overtime):
		return report.Result{Failed: []report.Gap{{Name: s.name, Reason: context.Cause(ctx).Error()}}}, nil
	}
}

// stages runs checks, analysers and jobs at once, so that none waits for another.
func (r *run) stages(ctx context.Context) (report.Result, error) {
	stages := []stage{{Checks, r.check}, {Analyzers, r.analyze}, {Jobs, r.askModels}}
	results, errs := make([]report.Result, len(stages)), make([]error, len(stages))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var group sync.WaitGroup
	for i, s := range stages {
		group.Go(func() {
			started := time.Now()
			r.Observer.Progress(s.name, "running")
			if results[i], errs[i] = s.within(ctx, overtime); errs[i] != nil {
				cancel()
			}
			r.Observer.Done(s.name, time.Since(started))
		})
	}
	group.Wait()
	var all report.Result
	for _, result := range results {
		all.Add(result)
	}
	return all, errors.Join(errs...)
}

func (r *run) check(context.Context) (report.Result, error) {
	return checks.Run(r.change, r.Enabled, r.Thresholds), nil
}

func (r *run) analyze(ctx context.Context) (report.Result, error) {
	if !r.Enabled(Analyzers) {
		return report.Result{}, nil
	}
	trusted := sync.OnceValue(func() bool {
		trusted, err := Trusted(r.change.Repo, r.Trust)
		if err != nil {
			r.Observer.Notice("the repository is not trusted: " + err.Error())
		}
		return trusted
	})
	return analyzers.Run(ctx, r.change, analyzers.Options{
		Store: r.cache.Analysis, CacheDir: r.cache.Tools, Trusted: trusted, Enabled: r.Enabled,
		Fresh: r.Fresh, SemgrepRuleset: r.SemgrepRules, Finished: r.Observer.Done,
	}), nil
}

// Trusted reports whether analysers may run the repository's code.
func Trusted(repo *gitsrc.Repo, flag bool) (bool, error) {
	if flag {
		return true, nil
	}
	value, err := repo.Config("--type=bool", "review.trust")
	return value == "true", err
}
