package comments

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

// TestMain lets a test start this binary as another process, which replies to
// comment 1 for ever and prints a line after each reply.
func TestMain(m *testing.M) {
	if path := os.Getenv("COMMENTS_TEST_STORE"); path != "" {
		for {
			if _, err := (Store{path}).Reply(1, "other", "Again."); err != nil {
				panic(err)
			}
			fmt.Println("stored")
			time.Sleep(5 * time.Millisecond)
		}
	}
	os.Exit(m.Run())
}

func TestRepliesSurviveASecondProcessAndItsDeath(t *testing.T) {
	b := newBranch(t)
	b.add(Draft{File: "a.txt", Line: 1})
	other := exec.CommandContext(t.Context(), os.Args[0])
	other.Env = append(os.Environ(), "COMMENTS_TEST_STORE="+b.path)
	out, err := other.StdoutPipe()
	if err := errors.Join(err, other.Start()); err != nil {
		t.Fatal(err)
	}
	const each = 8
	stored := bufio.NewScanner(out)
	for range each {
		if _, err := b.Reply(1, "this", "Once more."); err != nil || !stored.Scan() {
			t.Fatalf("a writer failed: %v", err)
		}
	}
	if err := other.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	acknowledged := each
	for stored.Scan() {
		acknowledged++
	}
	_ = other.Wait()
	by := map[string]int{}
	for _, reply := range b.notes().Threads[0].Replies {
		by[reply.Author]++
	}
	if by["this"] != each || by["other"] < acknowledged {
		t.Errorf("replies by author: %v, want %d and at least %d", by, each, acknowledged)
	}
}

func TestAStoreThatCannotBeReadIsLeftAlone(t *testing.T) {
	for want, spoil := range map[string]func(Store) error{
		"upgrade review": func(s Store) error {
			return s.update(func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Put(versionKey, []byte("2")) })
		},
		"invalid database": func(s Store) error { return os.WriteFile(s.path, []byte(strings.Repeat("junk", 8192)), 0o600) },
	} {
		store := StoreIn(t.TempDir())
		if err := spoil(store); err != nil {
			t.Fatal(err)
		}
		before, _ := os.ReadFile(store.path)
		_, readErr := store.Revision()
		for _, err := range []error{readErr, store.SetSummary("topic", "Fine.")} {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), store.path) {
				t.Errorf("got %v, want %q and the path", err, want)
			}
		}
		if after, _ := os.ReadFile(store.path); !slices.Equal(before, after) {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

func TestBadDraftsAreRefused(t *testing.T) {
	b := newBranch(t)
	change := b.change()
	for want, draft := range map[string]Draft{
		"the body is empty":        {File: "a.txt", Body: " \r\n"},
		"over the limit":           {File: "a.txt", Body: strings.Repeat("x", MaxBodyBytes+1)},
		"unknown type":             {File: "a.txt", Body: "x", Type: "praise"},
		"unknown side":             {File: "a.txt", Body: "x", Side: "left"},
		"which has 21":             {File: "a.txt", Body: "x", Line: 22},
		"lines 3 to 2":             {File: "a.txt", Body: "x", Line: 3, EndLine: 2},
		"lines 0 to 2":             {File: "a.txt", Body: "x", EndLine: 2},
		`no file "../a.txt"`:       {File: "../a.txt", Body: "x"},
		`no file ".git/HEAD"`:      {File: ".git/HEAD", Body: "x"},
		`no file ""`:               {Body: "x"},
		`old side has no file "b.`: {File: "b.txt", Body: "x", Side: Old},
	} {
		if _, err := b.Add("topic", change, draft); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := os.Stat(b.path); err == nil {
		t.Error("a refused draft created the store")
	}
}

func TestDeletingACommentKeepsTheTextThatAnotherNeeds(t *testing.T) {
	b := newBranch(t)
	first, _ := b.add(Draft{File: "b.txt", Line: 1}), b.add(Draft{File: "b.txt", Line: 2})
	if err := b.Delete(first.ID); err != nil {
		t.Fatal(err)
	}
	b.Write(map[string]string{"b.txt": "top\n" + numbered("b", 10) + "b 2\n"})
	if threads := b.notes().Threads; len(threads) != 1 || threads[0].Line != 3 || threads[0].State != Moved {
		t.Errorf("threads: %+v", threads)
	}
	if err := b.Delete(first.ID); !errors.Is(err, ErrNotFound) {
		t.Errorf("deleting it again: %v", err)
	}
}

func TestPruneTakesOnlyIdleReviews(t *testing.T) {
	b := newBranch(t)
	b.add(Draft{File: "a.txt"})
	err := b.update(func(tx *bolt.Tx) error {
		bucket, err := branchBucket(tx, "idle")
		return errors.Join(err, putJSON(bucket, reviewKey, review{Updated: now().AddDate(0, 0, -31)}))
	})
	pruned, pruneErr := b.Prune(now().AddDate(0, 0, -30))
	if err != nil || pruneErr != nil || !slices.Equal(pruned, []string{"idle"}) || len(b.notes().Threads) != 1 {
		t.Errorf("pruned %q: %v, %v", pruned, err, pruneErr)
	}
}
