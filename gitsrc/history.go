package gitsrc

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"review/textdiff/secret"
)

const (
	// HistoryDepth is how many commits, merges apart, make up a change's past.
	HistoryDepth = 1000
	// SweepFiles is the size past which a commit is a sweep over the tree, and
	// says nothing of which files belong together.
	SweepFiles = 100
)

// Past is what is remembered of an earlier commit.
type Past struct {
	_ struct{} `cbor:",toarray"`

	ID        string
	Parents   []string
	Time      int64
	Subject   string   // with credentials masked
	BodyWords int      // see Message.BodyWords
	HasBody   bool     // even if it is only pasted output
	Automatic bool     // see Message.Automatic
	Files     []string // none for a sweep
}

// Log walks history in memory, and reads from git only the commits that it does
// not know. It is not safe for concurrent use.
type Log struct {
	repo  *Repo
	known map[string]*Past
	cut   map[string]bool // see shallowEnds
}

// NewLog starts from commits that an earlier Log knew.
func (r *Repo) NewLog(known []*Past) (*Log, error) {
	cut, err := r.shallowEnds()
	if err != nil {
		return nil, err
	}
	log := &Log{repo: r, known: make(map[string]*Past, len(known)), cut: cut}
	for _, commit := range known {
		log.known[commit.ID] = commit
	}
	return log, nil
}

// Learn reads the history of each tip, with one git process for them all. It
// returns what a later Log needs to skip this work.
func (l *Log) Learn(tips []string) (worthKeeping []*Past, err error) {
	var fresh []string
	needed := make(map[*Past]bool, HistoryDepth)
	defer func() {
		for i := 0; err != nil && i < len(fresh); i++ {
			delete(l.known, fresh[i])
		}
	}()
	for _, tip := range tips {
		l.walk(tip, func(id string) *Past {
			commit := l.known[id]
			if commit == nil && err == nil {
				commit, err = l.read(id)
				fresh = append(fresh, id)
			}
			if !needed[commit] {
				needed[commit], worthKeeping = true, append(worthKeeping, commit)
			}
			return commit
		})
	}
	if err != nil {
		return nil, err
	}
	// Finding renames would read blobs, which a partial clone has to download.
	changed, err := l.repo.diffCommits(fresh, "--no-renames")
	if err != nil {
		return nil, err
	}
	for id, pairs := range changed {
		if commit := l.known[id]; commit != nil && len(pairs) <= SweepFiles {
			for _, p := range pairs {
				commit.Files = append(commit.Files, p.path())
			}
		}
	}
	return worthKeeping, nil
}

// From returns a tip's history, newest first: the commits that `git rev-list
// --no-merges` lists, as far as HistoryDepth. Unless it is whole, call Learn.
func (l *Log) From(tip string) (history []*Past, whole bool) {
	whole = true
	history = l.walk(tip, func(id string) *Past {
		commit := l.known[id]
		whole = whole && commit != nil
		return commit
	})
	return history, whole
}

func (l *Log) walk(tip string, find func(id string) *Past) []*Past {
	history := make([]*Past, 0, HistoryDepth)
	seen := make(map[string]bool, HistoryDepth)
	var queue []*Past // the next to leave is last; of two with one time, the first found
	push := func(id string) {
		if id == "" || seen[id] || l.cut[id] {
			return
		}
		seen[id] = true
		if commit := find(id); commit != nil {
			queue = slices.Insert(queue, sort.Search(len(queue), func(i int) bool { return queue[i].Time >= commit.Time }), commit)
		}
	}
	for push(tip); len(queue) > 0 && len(history) < HistoryDepth; {
		commit := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if len(commit.Parents) < 2 {
			history = append(history, commit)
		}
		for _, parent := range commit.Parents {
			push(parent)
		}
	}
	return history
}

func (l *Log) read(id string) (*Past, error) {
	commit, err := l.repo.Commit(id)
	if err != nil {
		return nil, fmt.Errorf("reading history: %w", err)
	}
	message := commit.Message
	l.known[id] = &Past{
		ID: id, Parents: commit.Parents, Time: commit.Time, Subject: secret.Redact(message.Subject),
		BodyWords: message.BodyWords(), HasBody: message.Body != "", Automatic: message.Automatic(),
	}
	return l.known[id], nil
}

// LastCommits returns the ids of up to n commits back from HEAD, newest first.
// It leaves out merges, the oldest commits of a shallow clone, and those whose
// author's name and address do not hold author, in any letter case.
func (r *Repo) LastCommits(n int, author string) ([]string, error) {
	head, err := r.Head()
	if err != nil || head.ID == "" {
		return nil, err
	}
	args := []string{fmt.Sprint("--max-count=", min(n, math.MaxInt32)), head.ID}
	if author != "" {
		args = append(args, "--fixed-strings", "--regexp-ignore-case", "--author="+author)
	}
	ids, err := r.RevList(args...)
	if err != nil {
		return nil, err
	}
	cut, err := r.shallowEnds()
	return slices.DeleteFunc(ids, func(id string) bool { return cut[id] }), err
}

// shallowEnds returns the oldest commits of a shallow clone, whose changes are
// unknown.
func (r *Repo) shallowEnds() (map[string]bool, error) {
	ends := map[string]bool{}
	listed, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return ends, nil
	}
	for id := range strings.FieldsSeq(string(listed)) {
		ends[id] = true
	}
	return ends, err
}
