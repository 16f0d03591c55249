package comments

import (
	"cmp"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"review/gitsrc"
)

// Thread is a comment in its present place.
type Thread struct {
	Comment
	Place
}

// Notes is all that has been written about a branch.
type Notes struct {
	// Revision is the store's at the time of reading.
	Revision int    `json:"revision"`
	Summary  string `json:"summary"`
	// Reviewed lists the ticked files whose content has not changed since.
	Reviewed []string `json:"reviewed"`
	// Threads are sorted by file and line.
	Threads []Thread `json:"comments"`
}

// Read returns a branch's notes, placed in the change.
func (s Store) Read(branch string, change *gitsrc.Change) (Notes, error) {
	notes := Notes{Reviewed: []string{}, Threads: []Thread{}}
	follow := follower{change: change, texts: map[string]string{}, traces: map[Anchor]trace{}}
	var stored review
	var all []Comment
	err := s.view(func(tx *bolt.Tx) (err error) {
		notes.Revision = tx.ID()
		bucket := tx.Bucket(reviewsBucket).Bucket([]byte(branch))
		if stored, err = readReview(bucket); err != nil || bucket == nil {
			return err
		}
		if all, err = readComments(bucket); err != nil {
			return err
		}
		return bucket.Bucket(textsBucket).ForEach(func(blob, text []byte) error {
			follow.texts[string(blob)] = string(text)
			return nil
		})
	})
	if err != nil {
		return Notes{}, err
	}
	notes.Summary = stored.Summary
	for _, file := range change.Files {
		if stored.Reviewed[asInJSON(file.Path)] == ContentID(file) {
			notes.Reviewed = append(notes.Reviewed, file.Path)
		}
	}
	for _, comment := range all {
		place, err := follow.place(comment.Anchor)
		if err != nil {
			return Notes{}, err
		}
		notes.Threads = append(notes.Threads, Thread{comment, place})
	}
	slices.SortStableFunc(notes.Threads, func(a, b Thread) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return notes, nil
}

// Open returns the threads that are not resolved.
func (n Notes) Open() []Thread {
	return slices.DeleteFunc(slices.Clone(n.Threads), func(thread Thread) bool { return thread.Resolved })
}
