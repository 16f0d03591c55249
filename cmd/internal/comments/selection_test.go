package comments

import (
	"errors"
	"testing"

	"review/gitsrc/gittest"
)

func TestChoose(t *testing.T) {
	git := func(args ...string) func(branch) { return func(b branch) { b.Git(args...) } }
	remember := func(saved Selection) func(branch) {
		return func(b branch) {
			if err := errors.Join(b.Remember("topic", saved), b.Remember("main", Selection{Branch: "topic"})); err != nil {
				b.t.Fatal(err)
			}
		}
	}
	for name, test := range map[string]struct {
		prepare     func(branch)
		asked, want Selection
	}{
		"the branch against the trunk": {git("tag", "main", "topic"), Selection{}, Selection{"topic", "main", Commits}},
		"on the trunk":                 {git("switch", "-q", "main"), Selection{}, Selection{"main", "", Uncommitted}},
		"a fresh branch":               {git("switch", "-qc", "fresh", "main"), Selection{}, Selection{"fresh", "main", Uncommitted}},
		"no commit yet":                {git("switch", "-q", "--orphan", "bare"), Selection{}, Selection{"bare", "", Uncommitted}},
		"detached":                     {git("switch", "-q", "--detach"), Selection{}, Selection{"HEAD", "main", Commits}},
		"another branch":               {git("switch", "-q", "main"), Selection{Branch: "topic"}, Selection{"topic", "main", Commits}},
		"a stale local trunk": {func(b branch) {
			b.Git("update-ref", "refs/remotes/origin/main", "topic")
			b.Commit("More", gittest.Files{"d.txt": "d\n"})
		}, Selection{}, Selection{"topic", "origin/main", Commits}},
		"the remote's own trunk": {func(b branch) {
			b.Git("update-ref", "refs/remotes/origin/stable", "main")
			b.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable")
		}, Selection{}, Selection{"topic", "origin/stable", Commits}},
		"resumed":         {remember(Selection{"topic", "HEAD~1", Everything}), Selection{}, Selection{"topic", "HEAD~1", Everything}},
		"asked over kept": {remember(Selection{"topic", "deleted", Everything}), Selection{Scope: " Staged"}, Selection{"topic", "main", Staged}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBranch(t)
			test.prepare(b)
			repo := b.Open()
			got, err := Choose(repo, test.asked)
			if err != nil || got.Selection != test.want {
				t.Fatalf("got %+v, %v; want %+v", got.Selection, err, test.want)
			}
			if _, err := repo.Compare(got.Spec); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestChooseRefuses(t *testing.T) {
	repo := newBranch(t).Open()
	for _, asked := range []Selection{
		{Branch: "missing"}, {Branch: "--all"}, {Branch: "../../HEAD"}, {Branch: "main"}, {Branch: "main", Scope: Staged},
		{Base: "--output=x"}, {Base: "main...topic"}, {Base: "main\ntopic"}, {Scope: "all"},
	} {
		if _, err := Choose(repo, asked); !errors.Is(err, ErrInvalid) {
			t.Errorf("%+v: got %v", asked, err)
		}
	}
}
