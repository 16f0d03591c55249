// Package golang type-checks the Go packages that a change touches or can break,
// and runs vet and staticcheck on them, in this process and on the reviewed
// content. docs/go-analysis.md explains how, and why it is fast.
package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"review/analyzers/golang/load"
	"review/analyzers/golang/passes"
	"review/analyzers/workspace"
	"review/cache"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/report"
)

// review is one run over one change.
type review struct {
	ctx     context.Context
	change  *index.Change
	options workspace.Options
	loader  *load.Loader
	facts   *passes.Facts
}

// Applies reports whether there is Go code for Analyze to read.
func Applies(change *gitsrc.Change, options workspace.Options) bool {
	return len(wanted(options)) > 0 && slices.ContainsFunc(change.Files, func(file *gitsrc.File) bool { return concernsGo(change, file) || isModFile(file) })
}

// wanted returns the ids of the analysers that are to run.
func wanted(options workspace.Options) []string {
	return slices.DeleteFunc([]string{buildID, passes.Vet, passes.Staticcheck}, func(id string) bool { return !options.Wants(id) })
}

// concernsGo includes generated files: nobody reviews them, but they must compile.
func concernsGo(change *gitsrc.Change, file *gitsrc.File) bool {
	isGo := func(entry gitsrc.Entry) bool { return strings.HasSuffix(entry.Path, ".go") }
	if file.Skipped != "" && file.Skipped != gitsrc.Generated {
		return false
	}
	if strings.HasSuffix(file.Path, ".s") {
		beside, err := change.New.List(path.Dir(file.Path))
		return err != nil || slices.ContainsFunc(beside, isGo) // the error will be met again, and reported
	}
	return isGo(file.New.Entry) || isGo(file.Old.Entry)
}

// Analyze returns compile errors in any file, and other findings on added lines.
func Analyze(ctx context.Context, change *index.Change, options workspace.Options) report.Result {
	if !Applies(change.Change, options) {
		return report.Result{}
	}
	if faults := modFileErrors(change.Change); len(faults) > 0 {
		result := report.Result{Findings: faults}
		for _, id := range slices.DeleteFunc(wanted(options), func(id string) bool { return id == buildID }) {
			result.Skipped = append(result.Skipped, report.Gap{Name: id, Reason: "go.mod cannot be read"})
		}
		return result
	}
	loader := load.New(ctx, change.Repo, change.New, options)
	defer loader.Close()
	r := &review{ctx, change, options, loader, passes.NewFacts(loader)}
	key, err := r.key()
	if err != nil {
		return r.stopped(err)
	}
	if stored := cache.Load[report.Result](options.Store, key)[0]; stored != nil {
		return *stored
	}
	result := r.runUntilDone()
	if countErrors(result) > 0 {
		return r.retryWithIgnored(result)
	}
	if len(result.Failed) == 0 && !loader.Unstable() {
		loader.Keep(cache.Encode(key, result))
	}
	return result
}

func countErrors(result report.Result) (count int) {
	for _, finding := range result.Findings {
		if finding.Rule == buildID {
			count++
		}
	}
	return count
}

// retryWithIgnored keeps the change from being blamed for the absence of
// generated code that the project does not commit.
func (r review) retryWithIgnored(first report.Result) report.Result {
	wider, err := r.loader.WithIgnored()
	if err != nil {
		first.Add(r.stopped(err))
	}
	if wider == nil {
		return first
	}
	defer wider.Close()
	r.loader, r.facts = wider, passes.NewFacts(wider)
	if second := r.runUntilDone(); countErrors(second) < countErrors(first) {
		return second
	}
	return first
}

// runUntilDone returns when the context ends, though an analyser that is at
// work cannot be stopped.
func (r *review) runUntilDone() report.Result {
	finished := make(chan report.Result, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				finished <- r.stopped(fmt.Errorf("crashed: %v", fault))
			}
		}()
		finished <- r.run()
	}()
	select {
	case result := <-finished:
		return result
	case <-r.ctx.Done():
		return r.stopped(r.ctx.Err())
	}
}

// key identifies the whole run, so that repeating it costs one look-up.
func (r *review) key() (cache.Key, error) {
	installed, err := r.loader.Installed()
	if err != nil {
		return cache.Key{}, err
	}
	parts := append(wanted(r.options), "go review", installed.Key(), os.Getenv("GOWORK"))
	for _, tree := range []*gitsrc.Tree{r.change.Old, r.change.New} {
		edits, err := tree.Since(tree.Stored)
		if err != nil {
			return cache.Key{}, err
		}
		parts = append(parts, tree.Stored, fmt.Sprint(edits))
	}
	for _, file := range r.change.Change.Files {
		parts = append(parts, file.Path, file.Old.Path, file.Skipped)
	}
	return cache.KeyOf(parts...), nil
}

func (r *review) run() (result report.Result) {
	touched := map[string][]*gitsrc.File{}
	for _, file := range r.change.Change.Files {
		if !concernsGo(r.change.Change, file) {
			continue
		}
		if path.Ext(file.Path) == ".go" || path.Ext(file.Old.Path) == ".go" { // however large, it is compiled
			whole := *file
			var oldErr, newErr error
			whole.Old, oldErr = r.change.Repo.Unshelve(file.Old)
			whole.New, newErr = r.change.Repo.Unshelve(file.New)
			if file = &whole; oldErr != nil || newErr != nil {
				return r.stopped(cmp.Or(oldErr, newErr))
			}
		}
		touched[path.Dir(file.Path)] = append(touched[path.Dir(file.Path)], file)
		if left := path.Dir(file.Old.Path); !file.Created() && left != path.Dir(file.Path) {
			touched[left] = append(touched[left], file)
		}
	}
	var targets []*target
	for _, dir := range slices.Sorted(maps.Keys(touched)) {
		found, left := r.targetAt(dir, touched[dir])
		if result.Add(left); found != nil {
			targets = append(targets, found)
		}
	}
	if r.options.Wants(buildID) {
		importers, err := r.importersOf(targets)
		if targets = append(targets, importers...); err != nil {
			result.Add(r.stopped(err))
		}
	}
	var ours, theirs []*target
	for _, t := range targets {
		if t.Toolchain().TooNew() {
			theirs = append(theirs, t)
		} else {
			ours = append(ours, t)
		}
	}
	result.Add(r.examineAll(ours))
	result.Add(r.runStock(theirs))
	// Packages that share a dependency share its errors.
	result.Findings, result.Failed, result.Skipped = distinct(result.Findings), distinct(result.Failed), distinct(result.Skipped)
	return result
}

// stopped reports why analysis could not go on. It names every analyser, or a
// baseline would take the findings of the others for resolved.
func (r *review) stopped(err error) report.Result {
	ids := wanted(r.options)
	gaps := []report.Gap{{Name: ids[0], Reason: cmp.Or(context.Cause(r.ctx), err).Error()}}
	for _, id := range ids[1:] {
		gaps = append(gaps, report.Gap{Name: id, Reason: "for the same reason as " + ids[0]})
	}
	if errors.Is(err, load.ErrNoGo) {
		return report.Result{Skipped: gaps}
	}
	return report.Result{Failed: gaps[:1], Skipped: gaps[1:]}
}

func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
