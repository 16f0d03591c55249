package comments

import (
	"cmp"

	"review/gitsrc"
)

// Scope says which part of the work on a branch is shown. A branch has one set
// of comments, whatever the scope, so they outlast staging and committing.
type Scope string

// The scopes. All but Commits need the branch to be checked out.
const (
	Commits     Scope = "commits"     // from the merge base to the branch's tip
	Everything  Scope = "everything"  // from the merge base to the working tree
	Uncommitted Scope = "uncommitted" // staged, unstaged and untracked work
	Staged      Scope = "staged"
)

// Selection chooses a review and the change to show it on.
type Selection struct {
	Branch string `json:"branch"`
	Base   string `json:"base"`
	Scope  Scope  `json:"scope"`
}

// Target is a Selection with nothing left to default.
type Target struct {
	Selection
	CheckedOut bool        `json:"checked_out"`
	Spec       gitsrc.Spec `json:"-"`
}

// Choose completes a selection from what the person last chose for the branch,
// then from the defaults: the branch checked out, against the trunk. It first
// moves the reviews of renamed branches.
func Choose(repo *gitsrc.Repo, asked Selection) (Target, error) {
	branches, err := repo.Branches()
	if err != nil {
		return Target{}, err
	}
	if err := StoreIn(repo.CommonDir).followRenames(repo, branches); err != nil {
		return Target{}, err
	}
	target := Target{Selection: Selection{cmp.Or(asked.Branch, branches.Current), asked.Base, Scope(keyword(asked.Scope))}}
	target.CheckedOut = target.Branch == branches.Current && repo.Root != ""
	ref, exists := branches.Ref(target.Branch)
	if !exists && target.Branch != branches.Current {
		return Target{}, Invalid("there is no branch %q", target.Branch)
	}
	if target.Base != "" {
		if _, err := repo.Commit(target.Base); err != nil {
			return Target{}, Invalid("base: %v", err)
		}
	}
	if err := target.recall(repo); err != nil {
		return Target{}, err
	}
	hasCommits := target.Base != ""
	if target.Base == "" && (exists || target.Branch == gitsrc.Detached) {
		var ahead int
		if target.Base, ahead, err = repo.Trunk(branches, ref); err != nil {
			return Target{}, err
		}
		hasCommits = ahead > 0
	}
	if target.Scope == "" && target.CheckedOut && !hasCommits {
		target.Scope = Uncommitted
	}
	target.Scope = cmp.Or(target.Scope, Commits)
	base, _ := branches.Ref(target.Base)
	target.Spec, err = target.spec(repo, base, ref)
	return target, err
}

// recall fills in what was last chosen, as far as it still applies.
func (t *Target) recall(repo *gitsrc.Repo) error {
	saved, err := StoreIn(repo.CommonDir).review(t.Branch)
	if t.Scope == "" && t.CheckedOut {
		t.Scope = saved.Scope
	}
	if _, gone := repo.Commit(saved.Base); t.Base == "" && gone == nil {
		t.Base = saved.Base
	}
	return err
}

func (t *Target) spec(repo *gitsrc.Repo, base, ref string) (gitsrc.Spec, error) {
	switch t.Scope {
	case Commits:
		if base == "" {
			return gitsrc.Spec{}, Invalid("there is no trunk to compare %s with: choose a base", t.Branch)
		}
		if _, err := repo.Commit(ref); err != nil {
			return gitsrc.Spec{}, Invalid("%s has no commits yet", t.Branch)
		}
		return gitsrc.Spec{Revision: base + "..." + ref}, nil
	case Everything, Uncommitted, Staged:
		if !t.CheckedOut {
			return gitsrc.Spec{}, Invalid("%s is not checked out here, so only its commits can be shown", t.Branch)
		}
		if t.Scope == Everything {
			return gitsrc.Spec{Base: base, Worktree: true}, nil
		}
		return gitsrc.Spec{Worktree: t.Scope == Uncommitted}, nil
	}
	return gitsrc.Spec{}, Invalid("unknown scope %q: use commits, everything, uncommitted or staged", t.Scope)
}
