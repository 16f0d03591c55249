package gitsrc

import "slices"

// Everything is the pathspec of the whole tree.
const Everything = ":/"

// Plan is a commit that a command line is about to make, before any of it has
// run. Its lists hold pathspecs.
type Plan struct {
	Add    []string // staged from disk, untracked files too
	Update []string // staged from disk, if tracked
	Remove []string
	// Only leaves out what is staged already, as `git commit PATH` does.
	Only  bool
	Amend bool
	// Message is nil if the command line does not show it.
	Message *Message
}

func (r *Repo) resolvePlan(ends span, plan *Plan) (change *Change, err error) {
	if ends.plan = plan; plan.Amend && len(ends.base.Parents) < 2 {
		if ends.base, err = r.firstParent(ends.base); err != nil {
			return nil, err
		}
		ends.amends = true
	}
	if change, err = r.read(ends, nil); err == nil && plan.Message != nil && len(r.mergeHeads(ends)) == 0 {
		change.describe(plan.Message)
	}
	return change, err
}

// carryOut returns the pairs that a plan would leave staged. The command is the
// one that gave the staged pairs, and ends in the base tree.
func (r *Repo) carryOut(plan *Plan, staged []pair, command []string) ([]pair, error) {
	base := command[len(command)-1]
	if plan.Only && !plan.Amend {
		staged = nil
	}
	replace := func(paths []string, with []pair) error {
		replaced, err := r.diff(command, paths)
		gone := pathsIn(append(replaced, with...))
		staged = append(slices.DeleteFunc(staged, func(p pair) bool { return gone[p.path()] }), with...)
		return err
	}
	if paths := slices.Concat(plan.Add, plan.Update); len(paths) > 0 {
		working, err := r.diff([]string{"diff-index", base}, paths)
		if err == nil {
			working, err = r.readWorktree(working, plan.Add)
		}
		if err == nil {
			err = replace(paths, working)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(plan.Remove) == 0 {
		return staged, nil
	}
	removed, err := r.diff([]string{"diff-tree", base, r.treeish(r.Tree(""))}, plan.Remove)
	if err == nil {
		err = replace(plan.Remove, removed)
	}
	return staged, err
}

func pathsIn(pairs []pair) map[string]bool {
	paths := make(map[string]bool, len(pairs))
	for _, p := range pairs {
		paths[p.path()] = true
	}
	return paths
}
