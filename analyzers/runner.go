package analyzers

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"review/analyzers/workspace"
	"review/cache"
	"review/gitsrc"
	"review/report"
)

// unavailable is why a tool that applies does not run. It is no failure.
type unavailable string

func (u unavailable) Error() string { return string(u) }

const howToTrust = "allow that with --trust or `git config review.trust true`"

func needsTrust(because string) error { return unavailable(because + "; " + howToTrust) }

// runner takes one tool through one change.
type runner struct {
	*tool
	change  *gitsrc.Change
	options Options
	plan    []unit

	folder *workspace.Folder // opened when a result is first not in the store
	holds  *gitsrc.Tree
	result report.Result
}

func newRunner(t *tool, change *gitsrc.Change, options Options) *runner {
	r := &runner{tool: t, change: change, options: options}
	if files := t.filesOf(change); t.units == nil {
		r.plan = inBatches(files)
	} else if len(files) > 0 {
		r.plan, r.result.Skipped = t.units(change.New, files, options)
	}
	return r
}

func (r *runner) run(ctx context.Context) report.Result {
	defer func() {
		if r.folder != nil {
			r.folder.Close()
		}
	}()
	doubts := make([][]diagnostic, len(r.plan))
	for i, u := range r.plan {
		found, err := r.outcomeOf(ctx, r.change.New, u)
		r.explain(found, err)
		for _, d := range found.Diagnostics {
			if finding := r.place(d); onAddedLine(r.change, finding) {
				r.result.Findings = append(r.result.Findings, finding)
			} else if d.Reach != ownLine {
				doubts[i] = append(doubts[i], d)
			}
		}
	}
	for i, u := range r.plan { // after all of the above, so that the copy changes sides once
		if len(doubts[i]) > 0 {
			r.keepNew(ctx, u, doubts[i])
		}
	}
	return r.result
}

// place puts a diagnostic on the first of its lines that the change adds. An
// error outside the repository, as in a standard library, has no place.
func (r *runner) place(d diagnostic) report.Finding {
	if d.Reach != ownLine && d.File != "" && !filepath.IsLocal(d.File) {
		d.File, d.Line, d.Message = "", 0, fmt.Sprintf("%s:%d: %s", path.Base(d.File), d.Line, d.Message)
	}
	d.Line = max(d.Line, 0)
	finding := r.finding(d)
	if file := r.change.File(d.File); file != nil {
		for finding.Line < min(d.LastLine, len(file.New.Lines)) && !onAddedLine(r.change, finding) {
			finding.Line++
		}
	}
	return finding
}

// explain records what a run could not do.
func (r *runner) explain(found outcome, err error) {
	add := func(gaps *[]report.Gap, name string, reasons ...string) {
		for _, reason := range reasons {
			if gap := (report.Gap{Name: name, Reason: reason}); !slices.Contains(*gaps, gap) {
				*gaps = append(*gaps, gap)
			}
		}
	}
	if _, ok := errors.AsType[unavailable](err); ok {
		add(&r.result.Skipped, r.id, err.Error())
	} else if err != nil {
		add(&r.result.Failed, r.id, err.Error())
	}
	add(&r.result.Failed, r.id, found.Failed...)
	// Under its bare id, a baseline would take the tool for one that did not run.
	add(&r.result.Skipped, r.id+", in part", found.Caveats...)
}

// outcomeOf runs the tool on a unit of one side of the change, unless the store
// knows what it would say.
func (r *runner) outcomeOf(ctx context.Context, tree *gitsrc.Tree, u unit) (outcome, error) {
	call := &invocation{ctx: ctx, unit: u, tool: r.tool, repo: r.change.Repo, tree: tree, trusted: r.options.Trusted != nil && r.options.Trusted()}
	if err := call.permit(); err != nil {
		return outcome{}, err
	}
	key, err := call.key(r.change.Old.Stored)
	if err != nil {
		return outcome{}, err
	}
	if stored := cache.Load[outcome](r.options.Store, key)[0]; stored != nil && !r.options.Fresh {
		return *stored, nil
	}
	if call.folder, err = r.onDisk(ctx, tree); err != nil {
		return outcome{}, err
	}
	found, err := r.check(call)
	for i := range found.Diagnostics {
		d := &found.Diagnostics[i]
		d.Message, d.Fix = call.tidy(d.Message), call.tidy(d.Fix)
	}
	if err == nil && u.Remote == "" {
		r.options.Store.Put(cache.Encode(key, found))
	}
	return found, err
}

func (r *runner) onDisk(ctx context.Context, tree *gitsrc.Tree) (_ *workspace.Folder, err error) {
	switch {
	case r.folder == nil:
		need := r.need
		need.Name = r.id
		r.folder, err = workspace.Open(ctx, r.change.Repo, tree, r.options, need)
	case r.holds != tree:
		err = r.folder.Switch(ctx, tree)
	}
	if r.holds = tree; err != nil {
		r.holds = nil
	}
	return r.folder, err
}

// keepNew reports those of the errors off the added lines that the same tool
// does not find before the change.
func (r *runner) keepNew(ctx context.Context, u unit, doubts []diagnostic) {
	before, err := r.errorsBefore(ctx, u, doubts)
	if err != nil {
		reason := fmt.Sprintf("cannot tell whether the change causes the error at %s:%d, as the run before it failed: %v", doubts[0].File, doubts[0].Line, err)
		r.explain(outcome{Failed: []string{reason}}, nil)
		return
	}
	halted := false
	for _, d := range doubts {
		id := identify(r.change.New, d)
		if id.file = r.oldPath(d.File); before[id] == 0 {
			r.result.Findings = append(r.result.Findings, r.finding(d))
			continue
		}
		if before[id]--; d.Reach == halting && !halted {
			halted = true
			reason := fmt.Sprintf("stopped at an error that is older than the change: %s:%d: %s", d.File, d.Line, d.Message)
			r.explain(outcome{Failed: []string{reason}}, nil)
		}
	}
}

// identity follows an error across a change. Its line number moves, and its
// message may spell out a type that was edited.
type identity struct{ file, code, line string }

func identify(tree *gitsrc.Tree, d diagnostic) identity {
	number := 0
	for line := range strings.Lines(textOf(tree, d.File)) {
		if number++; number == d.Line {
			return identity{d.File, d.Code, strings.TrimSpace(line)}
		}
	}
	return identity{d.File, d.Code, ""}
}

func (r *runner) errorsBefore(ctx context.Context, u unit, doubts []diagnostic) (map[identity]int, error) {
	old := r.change.Old
	var files []string
	for _, d := range doubts { // the tool may have reached them only through an added import
		if file := r.oldPath(d.File); old.Has(file) {
			files = append(files, file)
		}
	}
	if u.Config != "" {
		u.Config = r.oldPath(u.Config)
		u.Dir = path.Dir(u.Config)
	}
	if len(files) == 0 || u.Config != "" && !old.Has(u.Config) {
		return nil, nil
	}
	slices.Sort(files)
	u.Files, u.Recheck = slices.Compact(files), true
	found, err := r.outcomeOf(ctx, old, u)
	counts := map[identity]int{}
	for _, d := range found.Diagnostics {
		if _, doubted := slices.BinarySearch(u.Files, d.File); doubted {
			counts[identify(old, d)]++
		}
	}
	return counts, err
}

func (r *runner) oldPath(name string) string {
	if file := r.change.File(name); file != nil && !file.Created() {
		return file.Old.Path
	}
	return name
}
