package comments

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"

	"review/gitsrc"
)

// Add stores a comment on the change as it is, in a branch's review.
func (s Store) Add(branch string, change *gitsrc.Change, draft Draft) (Comment, error) {
	comment := Comment{Replies: []Post{}}
	var text string
	var postErr, typeErr, anchorErr error
	comment.Post, postErr = newPost(draft.Author, draft.Body)
	comment.Type, typeErr = draft.Type.normal()
	comment.Anchor, text, anchorErr = anchor(change, draft)
	if err := errors.Join(postErr, typeErr, anchorErr); err != nil {
		return Comment{}, err
	}
	err := s.update(func(tx *bolt.Tx) error {
		bucket, err := branchBucket(tx, branch)
		if err != nil {
			return err
		}
		// Git may never have had this text, and drops it some time after a rebase.
		if text != "" {
			if err := bucket.Bucket(textsBucket).Put([]byte(comment.Anchor.Blob), []byte(text)); err != nil {
				return err
			}
		}
		comment.ID, err = tx.Bucket(metaBucket).NextSequence()
		return errors.Join(err, putJSON(bucket.Bucket(commentsBucket), idKey(comment.ID), comment), touch(bucket))
	})
	return comment, err
}

// Edit rewords, retypes, resolves or reopens a comment.
func (s Store) Edit(id uint64, edit Edit) (Comment, error) {
	return s.change(id, func(_ *bolt.Tx, comment *Comment) error { return edit.apply(comment) })
}

// Reply adds a reply to the end of a comment's thread.
func (s Store) Reply(id uint64, author, body string) (Comment, error) {
	reply, err := newPost(author, body)
	if err != nil {
		return Comment{}, err
	}
	return s.change(id, func(tx *bolt.Tx, comment *Comment) (err error) {
		reply.ID, err = tx.Bucket(metaBucket).NextSequence()
		comment.Replies = append(comment.Replies, reply)
		return err
	})
}

// EditReply rewords a reply.
func (s Store) EditReply(id, replyID uint64, body string) (Comment, error) {
	return s.changeReply(id, replyID, func(comment *Comment, at int) error { return comment.Replies[at].rewrite(body) })
}

// DeleteReply removes a reply.
func (s Store) DeleteReply(id, replyID uint64) (Comment, error) {
	return s.changeReply(id, replyID, func(comment *Comment, at int) error {
		comment.Replies = slices.Delete(comment.Replies, at, at+1)
		return nil
	})
}

// Delete removes a comment, its replies, and the text that only it needed.
func (s Store) Delete(id uint64) error {
	return s.update(func(tx *bolt.Tx) error {
		bucket, comment, err := findComment(tx, id)
		if err != nil {
			return err
		}
		if err := bucket.Bucket(commentsBucket).Delete(idKey(id)); err != nil {
			return err
		}
		others, err := readComments(bucket)
		if err == nil && !slices.ContainsFunc(others, func(other Comment) bool { return other.Anchor.Blob == comment.Anchor.Blob }) {
			err = bucket.Bucket(textsBucket).Delete([]byte(comment.Anchor.Blob))
		}
		return errors.Join(err, touch(bucket))
	})
}

func (s Store) changeReply(id, replyID uint64, edit func(comment *Comment, at int) error) (Comment, error) {
	return s.change(id, func(_ *bolt.Tx, comment *Comment) error {
		at := slices.IndexFunc(comment.Replies, func(reply Post) bool { return reply.ID == replyID })
		if at < 0 {
			return NotFound("comment %d has no reply %d", id, replyID)
		}
		return edit(comment, at)
	})
}

// change edits a comment within one transaction, so that no writer's work is lost.
func (s Store) change(id uint64, edit func(*bolt.Tx, *Comment) error) (comment Comment, err error) {
	err = s.update(func(tx *bolt.Tx) error {
		var bucket *bolt.Bucket
		if bucket, comment, err = findComment(tx, id); err != nil {
			return err
		}
		if err := edit(tx, &comment); err != nil {
			return err
		}
		return errors.Join(putJSON(bucket.Bucket(commentsBucket), idKey(id), comment), touch(bucket))
	})
	return comment, err
}

// findComment returns a comment and the bucket of its branch.
func findComment(tx *bolt.Tx, id uint64) (bucket *bolt.Bucket, comment Comment, err error) {
	reviews := tx.Bucket(reviewsBucket)
	cursor := reviews.Cursor()
	for branch, _ := cursor.First(); branch != nil; branch, _ = cursor.Next() {
		bucket = reviews.Bucket(branch)
		if data := bucket.Bucket(commentsBucket).Get(idKey(id)); data != nil {
			err = json.Unmarshal(data, &comment)
			return bucket, comment, err
		}
	}
	return nil, comment, NotFound("there is no comment %d", id)
}

func readComments(bucket *bolt.Bucket) (all []Comment, err error) {
	err = bucket.Bucket(commentsBucket).ForEach(func(_, data []byte) error {
		all = append(all, Comment{})
		return json.Unmarshal(data, &all[len(all)-1])
	})
	return all, err
}

func idKey(id uint64) []byte { return binary.BigEndian.AppendUint64(nil, id) }
