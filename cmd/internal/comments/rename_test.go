package comments

import (
	"errors"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func TestReviewFollowsItsBranch(t *testing.T) {
	// Topic and other start with a review each, whose summary is their name.
	for name, test := range map[string]struct {
		commands string
		want     map[string]string
	}{
		"renamed":           {"-m topic a/b}", map[string]string{"a/b}": "topic", "other": "other"}},
		"twice":             {"-m topic a; -m a b", map[string]string{"b": "topic"}},
		"and back":          {"-m topic a; -m a topic", map[string]string{"topic": "topic"}},
		"the name reused":   {"-m topic a; topic a", map[string]string{"a": "topic", "topic": ""}},
		"swapped":           {"-m topic a; -m other topic; -m a other", map[string]string{"other": "topic", "topic": "other"}},
		"over another":      {"-M topic other", map[string]string{"other": "topic\n\nother"}},
		"copied":            {"-m topic z; -c z a", map[string]string{"z": "topic", "a": ""}},
		"answered too late": {"-m topic a; reply", map[string]string{"a": "topic"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBranch(t)
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			b.Git("branch", "other")
			comment := b.add(Draft{File: "a.txt", Line: 21})
			_, err := b.Add("other", b.change(), Draft{File: "b.txt", Line: 1, Body: "And?"})
			must(errors.Join(err, b.update(func(tx *bolt.Tx) (err error) {
				for _, branch := range []string{"topic", "other"} {
					earlier := review{Summary: branch, Reviewed: map[string]string{}, Updated: now().Add(-time.Hour)}
					err = errors.Join(err, putJSON(tx.Bucket(reviewsBucket).Bucket([]byte(branch)), reviewKey, earlier))
				}
				return err
			})))
			for command := range strings.SplitSeq(test.commands, "; ") {
				if command == "reply" {
					_, err := b.Reply(comment.ID, "", "Because.")
					must(err)
				} else {
					b.Git(append([]string{"branch"}, strings.Fields(command)...)...)
				}
			}
			b.Write(map[string]string{"a.txt": "head\n" + changedA}) // only the stored text shows where the line went
			revisions := map[int]bool{}
			for range 2 {
				for branch, summary := range test.want {
					_, err := Choose(b.Open(), Selection{Branch: branch})
					must(err)
					notes, err := b.Read(branch, b.change())
					must(err)
					if notes.Summary != summary || len(notes.Threads) != len(strings.Fields(summary)) ||
						strings.HasPrefix(summary, "topic") && notes.Threads[0].Line != 22 {
						t.Errorf("%s has %+v", branch, notes)
					}
					revisions[notes.Revision] = true
				}
			}
			if len(revisions) > 1 {
				t.Error("the store is written again")
			}
		})
	}
}

func TestADeletedBranchKeepsItsReviewFromAnEarlierNamesake(t *testing.T) {
	t.Parallel()
	b := newBranch(t)
	b.Git("branch", "-m", "topic", "earlier")
	time.Sleep(time.Second) // the reflog counts in seconds
	b.Git("switch", "-qc", "topic")
	b.add(Draft{File: "a.txt", Line: 21})
	b.Git("switch", "-q", "earlier")
	b.Git("branch", "-D", "topic")
	if _, err := Choose(b.Open(), Selection{}); err != nil {
		t.Fatal(err)
	}
	if threads := b.notes().Threads; len(threads) != 1 {
		t.Errorf("topic has %+v", threads)
	}
}
