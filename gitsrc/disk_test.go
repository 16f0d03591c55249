package gitsrc_test

import (
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

func TestAnUntrackedFileKeepsATreeFromBeingOnDisk(t *testing.T) {
	repo := gittest.New(t)
	repo.Stage(gittest.Files{"a.py": "one\n"})
	for _, want := range []bool{true, false} {
		if got, err := repo.Resolve(gitsrc.Spec{}).New.OnDisk(func(string) bool { return true }); got != want || err != nil {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
		repo.Write(gittest.Files{"dir/b.py": "two\n"})
	}
}
