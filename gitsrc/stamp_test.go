package gitsrc_test

import (
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

func TestStampFollowsOnlyTheChosenChange(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"a.txt": "one\n"})
	stamps := func() (staged, worktree string) {
		staged, stagedErr := repo.Open().Stamp(gitsrc.Spec{})
		worktree, err := repo.Open().Stamp(gitsrc.Spec{Worktree: true})
		if stagedErr != nil || err != nil {
			t.Fatal(stagedErr, err)
		}
		return staged, worktree
	}
	staged, worktree := stamps()
	for _, files := range []gittest.Files{{"a.txt": "three\n"}, {"dir/new.txt": "x\n"}, {"dir/new.txt": "xy\n"}, {"a.txt": ""}} {
		repo.Write(files)
		stagedNow, worktreeNow := stamps()
		if stagedNow != staged || worktreeNow == worktree {
			t.Errorf("after %q: staged %s → %s, worktree %s → %s", files, staged, stagedNow, worktree, worktreeNow)
		}
		worktree = worktreeNow
	}
	repo.Stage(nil)
	if stagedNow, _ := stamps(); stagedNow == staged {
		t.Error("staging left the stamp as it was")
	}
}
