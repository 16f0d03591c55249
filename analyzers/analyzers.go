// Package analyzers runs compilers and linters over the reviewed content.
//
// Compile and type errors that the change brings are reported in any file, and
// everything else only on added lines. An analyser that applies but does not
// run says why, and one that crashes is a failure.
package analyzers

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sync"
	"time"

	"review/analyzers/golang"
	"review/analyzers/workspace"
	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/report"
)

// Options are what the analysers are given besides the change.
type Options = workspace.Options

// deadline is when an analyser is abandoned.
const deadline = 5 * time.Minute

// tools lists the outside programs. Of two that say the same with the same
// severity, the earlier is kept.
var tools = []*tool{&tsc, &ruff, &mypy, &cargo, &semgrep, &shellcheck, &odin}

// analyzer is a part of the work that runs beside the others.
type analyzer struct {
	name string
	run  func(context.Context) report.Result
}

// Rules describes every analyser.
func Rules() []criteria.Rule {
	rules := golang.Rules()
	for _, t := range tools {
		rules = append(rules, criteria.Rule{ID: t.id, Job: criteria.Static, Severity: criteria.MustFix, Summary: t.summary, Detail: t.detail})
	}
	return rules
}

// Reads reports whether an analyser ever runs for a change to the file at a path.
func Reads(id, file string) bool {
	changed := &gitsrc.File{Path: file}
	if at := slices.IndexFunc(tools, func(t *tool) bool { return t.id == id }); at >= 0 {
		if path.Ext(file) == "" {
			changed.New.Lines = []string{"#!/bin/sh"} // as it may be
		}
		return tools[at].handles(changed)
	}
	return hasExtension(file, ".go", ".mod")
}

// Run runs the analysers that apply to the change, side by side.
func Run(ctx context.Context, change *index.Change, options Options) report.Result {
	options = options.For(change.Change)
	var wanted []analyzer
	if golang.Applies(change.Change, options) {
		wanted = append(wanted, analyzer{"go", func(ctx context.Context) report.Result { return golang.Analyze(ctx, change, options) }})
	}
	for _, t := range tools {
		if !options.Wants(t.id) {
			continue
		}
		if r := newRunner(t, change.Change, options); len(r.plan)+len(r.result.Skipped) > 0 {
			wanted = append(wanted, analyzer{t.id, r.run})
		}
	}
	results := make([]report.Result, len(wanted))
	var group sync.WaitGroup
	for i, a := range wanted {
		group.Go(func() {
			start := time.Now()
			results[i] = a.guarded(ctx)
			if options.Finished != nil {
				options.Finished(a.name, time.Since(start))
			}
		})
	}
	group.Wait()
	var all report.Result
	for _, result := range results {
		all.Add(result)
	}
	all.Findings = merge(all.Findings)
	return all
}

// guarded runs the analyser under the deadline, and makes a panic its failure.
func (a analyzer) guarded(ctx context.Context) (result report.Result) {
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, fmt.Errorf("abandoned after %v", deadline))
	defer cancel()
	defer func() {
		if fault := recover(); fault != nil {
			result = report.Result{Failed: []report.Gap{{Name: a.name, Reason: fmt.Sprint("crashed: ", fault)}}}
		}
	}()
	return a.run(ctx)
}

// onAddedLine reports whether a finding is about what the change adds. One
// with no position cannot be shown to be about anything else.
func onAddedLine(change *gitsrc.Change, finding report.Finding) bool {
	file := change.File(finding.File)
	return finding.File == "" || file != nil && file.Skipped == "" && (finding.Line == 0 || file.Adds(finding.Line))
}
