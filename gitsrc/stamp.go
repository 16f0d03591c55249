package gitsrc

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// Compare reads the files of the change that spec chooses. Unlike Resolve it
// leaves out the messages, each of which costs its commit's diff.
func (r *Repo) Compare(spec Spec) (*Change, error) {
	ends, err := r.span(spec)
	if err != nil {
		return nil, err
	}
	return r.read(ends, spec.Paths)
}

// Stamp returns a string that differs whenever the change that spec chooses
// does. It reads no file's content, so it is cheap enough to poll.
func (r *Repo) Stamp(spec Spec) (string, error) {
	ends, err := r.span(spec)
	if err != nil {
		return "", err
	}
	var pairs []pair
	if base := r.treeish(r.Tree(ends.base.Tree)); ends.worktree {
		if pairs, err = r.diff([]string{"diff-index", "--no-renames", base}, nil); err == nil {
			var untracked []pair
			untracked, err = r.untracked([]string{":/"})
			pairs = append(pairs, untracked...)
		}
	} else if ends.head.ID == "" {
		pairs, err = r.diff([]string{"diff-index", "--no-renames", "--cached", base}, nil)
	}
	facts := fmt.Appendln(nil, ends.base.ID, ends.tip.ID, ends.worktree)
	for _, p := range pairs {
		facts = fmt.Appendln(facts, p)
		if info, missing := os.Lstat(filepath.Join(r.Root, p.path())); missing == nil && ends.worktree {
			facts = fmt.Appendln(facts, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%.12x", sha256.Sum256(facts)), err
}
