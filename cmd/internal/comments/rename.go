package comments

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"review/gitsrc"
)

// followRenames moves each review to the name that its branch has now.
func (s Store) followRenames(repo *gitsrc.Repo, branches gitsrc.Branches) error {
	if revision, err := s.Revision(); err != nil || revision == 0 {
		return err
	}
	renames, err := repo.Renames()
	if err != nil || len(renames) == 0 {
		return err
	}
	var moves map[string]string
	plan := func(tx *bolt.Tx) error {
		moves = map[string]string{}
		reviews := tx.Bucket(reviewsBucket)
		return reviews.ForEachBucket(func(branch []byte) error {
			stored, err := readReview(reviews.Bucket(branch))
			first := Post{Created: stored.Updated}
			if _, saved := reviews.Bucket(branch).Bucket(commentsBucket).Cursor().First(); saved != nil {
				err = errors.Join(err, json.Unmarshal(saved, &first))
			}
			if name := nameNow(string(branch), first.Created, stored.Updated, renames, branches); name != string(branch) {
				moves[string(branch)] = name
			}
			return err
		})
	}
	// A needless write would make every open page load its comments again.
	if err := s.view(plan); err != nil || len(moves) == 0 {
		return err
	}
	return s.update(func(tx *bolt.Tx) error {
		if err := plan(tx); err != nil { // another process may have been first
			return err
		}
		return move(tx, moves)
	})
}

// nameNow follows the branch that had a name when its review was last written.
// If no branch has the name, a later write, such as a reply, was for the branch
// that had it when the review began, which may since have been deleted.
func nameNow(name string, begun, written time.Time, renames []gitsrc.Rename, branches gitsrc.Branches) string {
	_, inUse := branches.Ref(name)
	for _, rename := range renames {
		if rename.Was == name && (rename.Until.After(written) || !inUse && name != branches.Current && !begun.After(rename.Until)) {
			return rename.Now
		}
	}
	return name
}

// move takes all the reviews out before it puts any back, as branches may swap names.
func move(tx *bolt.Tx, moves map[string]string) error {
	const aside = "moving " // no branch has a space in its name
	for from := range moves {
		if err := merge(tx, from, aside+from); err != nil {
			return err
		}
	}
	for from, to := range moves {
		if err := merge(tx, aside+from, to); err != nil {
			return err
		}
	}
	return nil
}

// merge adds one review to another, and deletes it. Ids are unique in the store, so none clash.
func merge(tx *bolt.Tx, from, to string) error {
	source := tx.Bucket(reviewsBucket).Bucket([]byte(from))
	moved, readErr := readReview(source)
	target, err := branchBucket(tx, to)
	if err = errors.Join(readErr, err); err != nil {
		return err
	}
	for _, name := range [][]byte{commentsBucket, textsBucket} {
		err = errors.Join(err, source.Bucket(name).ForEach(func(key, value []byte) error {
			return target.Bucket(name).Put(key, bytes.Clone(value))
		}))
	}
	return errors.Join(err, tx.Bucket(reviewsBucket).DeleteBucket([]byte(from)), touch(target, func(r *review) {
		r.Base, r.Scope = cmp.Or(moved.Base, r.Base), cmp.Or(moved.Scope, r.Scope)
		r.Summary = strings.Trim(moved.Summary+"\n\n"+r.Summary, "\n")
		maps.Copy(r.Reviewed, moved.Reviewed)
	}))
}
