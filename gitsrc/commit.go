package gitsrc

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"review/textdiff"
)

const deepenHint = "this clone is shallow: run `git fetch --unshallow`, or check out with fetch-depth 0"

var errUnknownRevision = errors.New("unknown revision")

// Commit is a commit object. The zero Commit stands for the time before the
// first one.
type Commit struct {
	ID, Tree   string
	Parents    []string
	Author     string // name and address
	AuthorDate string // seconds and zone, as git stores them
	Time       int64  // when it was committed, in seconds
	Message    *Message
}

// Commit reads the commit that a revision names.
func (r *Repo) Commit(revision string) (Commit, error) {
	if revision == "" || strings.HasPrefix(revision, "-") || strings.ContainsAny(revision, "\r\n\x00") {
		return Commit{}, fmt.Errorf("%q is not a revision", revision)
	}
	found, err := r.object(revision+"^{commit}", math.MaxInt)
	if errors.Is(err, ErrNoObject) {
		return Commit{}, r.unlessShallow(fmt.Errorf("%w %q", errUnknownRevision, revision))
	}
	if err != nil {
		return Commit{}, err
	}
	return parseCommit(found.id, textdiff.Decode(found.data)), nil
}

func parseCommit(id, text string) Commit {
	headers, message, _ := strings.Cut(text, "\n\n")
	commit := Commit{ID: id, Message: ParseMessage(message)}
	for header := range strings.SplitSeq(headers, "\n") {
		switch name, value, _ := strings.Cut(header, " "); name {
		case "tree":
			commit.Tree = value
		case "parent":
			commit.Parents = append(commit.Parents, value)
		case "author":
			end := strings.LastIndexByte(value, '>') + 1
			commit.Author, commit.AuthorDate = value[:end], strings.TrimSpace(value[end:])
			commit.Message.templated = isUpdateBot(commit.Author)
		case "committer":
			seconds, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			commit.Time, _ = strconv.ParseInt(seconds, 10, 64) // git too reads a bad date as 0
		}
	}
	return commit
}

// Head returns the current commit, or the zero Commit on a branch that has none yet.
func (r *Repo) Head() (Commit, error) {
	commit, err := r.Commit("HEAD")
	if errors.Is(err, errUnknownRevision) {
		// A HEAD that has an id but no commit is damage, not a new branch.
		if _, unborn := r.git("rev-parse", "--quiet", "--verify", "HEAD"); unborn != nil {
			return Commit{}, nil
		}
	}
	return commit, err
}

func (r *Repo) firstParent(commit Commit) (Commit, error) {
	if len(commit.Parents) == 0 {
		return Commit{}, nil
	}
	parent, err := r.Commit(commit.Parents[0])
	if err != nil {
		return Commit{}, fmt.Errorf("reading the parent of %.12s: %w", commit.ID, err)
	}
	return parent, nil
}

// mergeBase returns the commit where two lines of history part.
func (r *Repo) mergeBase(a, b Commit) (Commit, error) {
	out, err := r.git("merge-base", a.ID, b.ID)
	if err != nil {
		return Commit{}, r.unlessShallow(fmt.Errorf("%.12s and %.12s have no merge base", a.ID, b.ID))
	}
	return r.Commit(strings.TrimSpace(out))
}

// unlessShallow adds the remedy to an error that a shallow clone may explain.
func (r *Repo) unlessShallow(err error) error {
	if _, missing := os.Stat(filepath.Join(r.CommonDir, "shallow")); missing == nil {
		return fmt.Errorf("%w; %s", err, deepenHint)
	}
	return err
}

// RevList returns the ids of the commits, merges apart, that `git rev-list`
// selects with those arguments, newest first.
func (r *Repo) RevList(args ...string) ([]string, error) {
	out, err := r.git(append(append([]string{"rev-list", "--no-merges"}, args...), "--")...)
	return strings.Fields(out), err
}

// Changes yields each commit, in the order given, as a change against its
// parent. One git process compares them all.
func (r *Repo) Changes(ids []string) iter.Seq2[*Change, error] {
	return func(yield func(*Change, error) bool) {
		if len(ids) == 0 {
			return
		}
		pairs, err := r.diffDespiteGaps(ids)
		if err != nil {
			yield(nil, err)
			return
		}
		for _, id := range ids {
			if !yield(r.commitChange(id, pairs[id])) {
				return
			}
		}
	}
}

// diffDespiteGaps is diffCommits for a clone that may lack files. Git stops at
// one when it looks for renames, so that commit alone goes without them.
func (r *Repo) diffDespiteGaps(ids []string) (map[string][]pair, error) {
	pairs, err := r.diffCommits(ids)
	switch {
	case err == nil:
		return pairs, nil
	case len(ids) == 1:
		return r.diffCommits(ids, "--no-renames")
	}
	if pairs, err = r.diffDespiteGaps(ids[:len(ids)/2]); err != nil {
		return nil, err
	}
	rest, err := r.diffDespiteGaps(ids[len(ids)/2:])
	maps.Copy(pairs, rest)
	return pairs, err
}

func (r *Repo) commitChange(id string, pairs []pair) (*Change, error) {
	commit, err := r.Commit(id)
	if err != nil {
		return nil, err
	}
	parent, err := r.firstParent(commit)
	if err != nil {
		return nil, err
	}
	change := &Change{Repo: r, Base: parent.ID, Head: id, Old: r.Tree(parent.Tree), New: r.Tree(commit.Tree)}
	change.describe(commit.Message)
	return change, change.load(pairs)
}

// describe makes the change its own only part.
func (c *Change) describe(message *Message) { c.Message, c.Parts = message, []*Change{c} }
