package gitsrc

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// OnDisk reports whether the working tree holds this tree's version of every
// file that matters, and no untracked file that does. Ignored files and the
// insides of submodules are not compared.
func (t *Tree) OnDisk(matters func(file string) bool) (bool, error) {
	r := t.repo
	if r.Root == "" {
		return false, nil
	}
	var untracked []pair
	listed := make(chan error)
	go func() {
		var err error
		untracked, err = r.untracked([]string{":/"})
		listed <- err
	}()
	pairs, err := r.diff([]string{"diff-index", "--ignore-submodules=all", r.treeish(t)}, nil)
	if err = errors.Join(err, <-listed); err != nil {
		return false, err
	}
	disk := r.Tree(t.Stored).with(append(pairs, untracked...))
	for _, file := range slices.AppendSeq(slices.Collect(maps.Keys(disk.edits)), maps.Keys(t.edits)) {
		if !matters(file) {
			continue
		}
		want, wantErr := t.Entry(file)
		have, haveErr := disk.Entry(file)
		if err := errors.Join(wantErr, haveErr); err != nil {
			return false, err
		}
		if have.ID == "" && have.Mode != Absent && want.Mode != Absent {
			if have, err = r.readFromDisk(have); err != nil {
				return false, err
			}
		}
		if have != want && want.Mode != Submodule && !r.sameText(want, have) {
			return false, nil
		}
	}
	// Git takes the files outside a sparse checkout for unchanged.
	sparse, err := r.Config("--type=bool", "core.sparseCheckout")
	return sparse != "true", err
}

// Ignored lists what git ignores in the working tree. A folder that is ignored
// as a whole is one name, which ends in a slash.
func (r *Repo) Ignored() ([]string, error) {
	if r.Root == "" {
		return nil, nil
	}
	out, err := r.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
