package comments

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"

	bolt "go.etcd.io/bbolt"

	"review/gitsrc"
)

// review is what is kept for a branch besides its comments.
type review struct {
	// Base and Scope are what the person chose; "" leaves the default.
	Base    string `json:"base"`
	Scope   Scope  `json:"scope"`
	Summary string `json:"summary"`
	// Reviewed holds the ContentID that each ticked file had.
	Reviewed map[string]string `json:"reviewed"`
	Updated  time.Time         `json:"updated"`
}

// readReview takes a nil bucket for a branch that has no review yet.
func readReview(bucket *bolt.Bucket) (review, error) {
	stored := review{Reviewed: map[string]string{}}
	if bucket == nil || bucket.Get(reviewKey) == nil {
		return stored, nil
	}
	err := json.Unmarshal(bucket.Get(reviewKey), &stored)
	return stored, err
}

// touch marks a review as in use, after any edits.
func touch(bucket *bolt.Bucket, edits ...func(*review)) error {
	stored, err := readReview(bucket)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		edit(&stored)
	}
	stored.Updated = now()
	return putJSON(bucket, reviewKey, stored)
}

func branchBucket(tx *bolt.Tx, branch string) (*bolt.Bucket, error) {
	bucket, err := tx.Bucket(reviewsBucket).CreateBucketIfNotExists([]byte(branch))
	if err != nil {
		return nil, err
	}
	_, commentsErr := bucket.CreateBucketIfNotExists(commentsBucket)
	_, textsErr := bucket.CreateBucketIfNotExists(textsBucket)
	return bucket, errors.Join(commentsErr, textsErr)
}

func editReview(tx *bolt.Tx, branch string, edit func(*review)) error {
	bucket, err := branchBucket(tx, branch)
	if err != nil {
		return err
	}
	return touch(bucket, edit)
}

func (s Store) review(branch string) (stored review, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		stored, err = readReview(tx.Bucket(reviewsBucket).Bucket([]byte(branch)))
		return err
	})
	return stored, err
}

// SetSummary replaces what is said of the branch as a whole.
func (s Store) SetSummary(branch, summary string) error {
	summary, err := boundedText(summary)
	if err != nil {
		return err
	}
	return s.update(func(tx *bolt.Tx) error {
		return editReview(tx, branch, func(r *review) { r.Summary = summary })
	})
}

// ContentID changes whenever a changed file's content does.
func ContentID(file *gitsrc.File) string {
	if file.Deleted() {
		return "deleted " + file.Old.ID
	}
	return "blob " + file.New.ID
}

// SetReviewed ticks or unticks a file. A tick holds while the content does.
func (s Store) SetReviewed(branch string, file *gitsrc.File, reviewed bool) error {
	return s.update(func(tx *bolt.Tx) error {
		return editReview(tx, branch, func(r *review) {
			if delete(r.Reviewed, asInJSON(file.Path)); reviewed {
				r.Reviewed[asInJSON(file.Path)] = ContentID(file)
			}
		})
	})
}

// Remember saves a person's choice, made while checkedOut was checked out.
// What it leaves empty stays as it was.
func (s Store) Remember(checkedOut string, chosen Selection) error {
	return s.update(func(tx *bolt.Tx) error {
		return errors.Join(
			tx.Bucket(resumeBucket).Put([]byte(checkedOut), []byte(chosen.Branch)),
			editReview(tx, chosen.Branch, func(r *review) {
				r.Base, r.Scope = cmp.Or(chosen.Base, r.Base), cmp.Or(chosen.Scope, r.Scope)
			}))
	})
}

// Resume returns the branch last chosen while this one was checked out, or "".
func (s Store) Resume(checkedOut string) (branch string, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		branch = string(tx.Bucket(resumeBucket).Get([]byte(checkedOut)))
		return nil
	})
	return branch, err
}

// Prune deletes the reviews last written to before a time, and names their
// branches.
func (s Store) Prune(before time.Time) (branches []string, err error) {
	if revision, err := s.Revision(); err != nil || revision == 0 {
		return nil, err
	}
	err = s.update(func(tx *bolt.Tx) error {
		reviews := tx.Bucket(reviewsBucket)
		err := reviews.ForEachBucket(func(branch []byte) error {
			stored, err := readReview(reviews.Bucket(branch))
			if stored.Updated.Before(before) {
				branches = append(branches, string(branch))
			}
			return err
		})
		for _, branch := range branches {
			err = errors.Join(err, reviews.DeleteBucket([]byte(branch)))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return branches, nil
}
