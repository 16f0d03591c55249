package gitsrc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Spec chooses a change. The zero Spec is the staged change.
type Spec struct {
	Revision    string // REV, A..B or A...B
	Base        string // from the merge base with this revision
	Worktree    bool   // staged, unstaged and untracked work
	Paths       []string
	MessageFile string
	// Plan, if set, adjusts the staged change.
	Plan *Plan
}

// Validate refuses a Spec that chooses two changes.
func (s Spec) Validate() error {
	if s.Revision != "" && (s.Base != "" || s.Worktree) {
		return errors.New("a revision cannot be combined with --base or --worktree")
	}
	return nil
}

// span is the two ends of a change. Without a head, it ends at the index or at
// the working tree.
type span struct {
	base, head Commit
	worktree   bool
	tip        Commit // the last commit whose message belongs to the change
	single     bool   // one commit
	amends     bool
	plan       *Plan
}

// Resolve reads the change that spec chooses.
func (r *Repo) Resolve(spec Spec) (*Change, error) {
	ends, err := r.span(spec)
	if err != nil {
		return nil, err
	}
	if spec.Plan != nil {
		return r.resolvePlan(ends, spec.Plan)
	}
	if spec.MessageFile == "" {
		change, err := r.read(ends, spec.Paths)
		if err != nil || len(spec.Paths) > 0 {
			return change, err
		}
		return change, change.addCommitMessages(ends)
	}
	message, err := r.readMessage(spec.MessageFile)
	if err != nil {
		return nil, err
	}
	described := ends
	if spec.Revision == "" && spec.Base == "" && !spec.Worktree {
		if ends, described, err = r.allowForAmend(ends, message); err != nil {
			return nil, err
		}
	}
	change, err := r.read(ends, spec.Paths)
	if err != nil || len(r.mergeHeads(ends)) > 0 { // a merge's message is not about its conflicts
		return change, err
	}
	part := change
	if described.base.ID != ends.base.ID || len(spec.Paths) > 0 {
		if part, err = r.read(described, nil); err != nil {
			return nil, err
		}
	}
	part.describe(message)
	change.Parts = part.Parts
	return change, nil
}

func (r *Repo) span(spec Spec) (ends span, err error) {
	if err := spec.Validate(); err != nil {
		return ends, err
	}
	if spec.Revision == "" && (spec.Base == "" || spec.Worktree) && r.Root == "" {
		return ends, errors.New("there is no working tree here: name a commit or a range")
	}
	ends.worktree = spec.Worktree
	from, to, fromMergeBase := strings.Cut(spec.Revision, "...")
	switch {
	case spec.Base != "":
		from, fromMergeBase = spec.Base, true
	case spec.Revision == "":
		ends.base, err = r.Head()
		return ends, err
	case !strings.Contains(spec.Revision, ".."):
		if ends.head, err = r.Commit(strings.TrimSuffix(spec.Revision, "^!")); err != nil {
			return ends, r.explainPath(err, spec.Revision)
		}
		ends.tip, ends.single = ends.head, true
		ends.base, err = r.firstParent(ends.head)
		return ends, err
	case !fromMergeBase:
		from, to, _ = strings.Cut(spec.Revision, "..")
	}
	if ends.base, err = r.Commit(cmp.Or(from, "HEAD")); err != nil {
		return ends, err
	}
	if ends.tip, err = r.Commit(cmp.Or(to, "HEAD")); err != nil {
		return ends, err
	}
	if !spec.Worktree {
		ends.head = ends.tip
	}
	if fromMergeBase {
		ends.base, err = r.mergeBase(ends.base, ends.tip)
	}
	return ends, err
}

func (r *Repo) explainPath(err error, revision string) error {
	if _, missing := os.Lstat(filepath.Join(r.dir, revision)); missing == nil {
		return fmt.Errorf("%w; to choose paths, put them after --", err)
	}
	return err
}

// read loads the files that differ between the ends.
func (r *Repo) read(ends span, paths []string) (*Change, error) {
	change := &Change{Repo: r, Base: ends.base.ID, Head: ends.head.ID, Amends: ends.amends, Old: r.Tree(ends.base.Tree), New: r.Tree(ends.head.Tree)}
	command := []string{"diff-index", "--cached", "--ita-invisible-in-index", r.treeish(change.Old)}
	if ends.worktree {
		command = []string{"diff-index", r.treeish(change.Old)}
	} else if ends.head.ID != "" {
		command = []string{"diff-tree", r.treeish(change.Old), ends.head.Tree}
	}
	pairs, err := r.diff(command, nil)
	if err == nil && ends.worktree {
		pairs, err = r.readWorktree(pairs, []string{Everything})
	} else if err == nil && ends.plan != nil {
		pairs, err = r.carryOut(ends.plan, pairs, command)
	}
	if err != nil {
		return nil, err
	}
	if ends.head.ID == "" {
		change.New = change.Old.with(pairs)
	}
	if len(paths) > 0 {
		if pairs, err = r.choose(pairs, command, paths, ends.worktree); err != nil {
			return nil, err
		}
	}
	for _, other := range r.mergeHeads(ends) {
		if pairs, err = r.differingFromBoth(pairs, other); err != nil {
			return nil, err
		}
	}
	return change, change.load(pairs)
}

// with returns a stored tree as the pairs leave it.
func (t *Tree) with(pairs []pair) *Tree {
	edited := &Tree{Stored: t.Stored, repo: t.repo, edits: make(map[string]Entry, len(pairs))}
	for _, p := range pairs {
		if !p.unmerged {
			edited.edits[p.old.Path] = Entry{Path: p.old.Path}
		}
	}
	for _, p := range pairs {
		if p.new.Mode != Absent {
			edited.edits[p.new.Path] = p.new
		}
	}
	return edited
}

// choose keeps the pairs that git's pathspecs select. The pairs come from the
// whole diff, so that a file renamed into the selection is not all new.
func (r *Repo) choose(pairs []pair, command, paths []string, untracked bool) ([]pair, error) {
	selected, err := r.diff(command, paths)
	if err == nil && untracked {
		var more []pair
		more, err = r.untracked(paths)
		selected = append(selected, more...)
	}
	if err != nil {
		return nil, err
	}
	chosen := pathsIn(selected)
	for _, file := range paths {
		// A misspelt path must not pass for one with nothing to report.
		_, missing := os.Lstat(filepath.Join(r.dir, file))
		if missing == nil || strings.HasPrefix(file, ":") {
			continue
		}
		if matches, _ := r.diff(command, []string{file}); len(matches) == 0 && !strings.ContainsAny(file, "*?[") && !filepath.IsAbs(file) {
			return nil, fmt.Errorf("no such path: %s", file)
		}
	}
	return slices.DeleteFunc(pairs, func(p pair) bool { return !chosen[p.path()] }), nil
}

func (c *Change) addCommitMessages(ends span) error {
	if ends.single && len(ends.head.Parents) < 2 {
		c.describe(ends.head.Message)
	}
	if ends.single || ends.tip.ID == "" {
		return nil
	}
	ids, err := c.Repo.RevList("--reverse", ends.tip.ID, "^"+ends.base.ID)
	if err != nil {
		return err
	}
	for part, err := range c.Repo.Changes(ids) {
		if err != nil {
			return err
		}
		c.Parts = append(c.Parts, part)
	}
	return nil
}
