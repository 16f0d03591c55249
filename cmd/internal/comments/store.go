package comments

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
)

// FormatVersion numbers the layout of the store, which docs/serve.md gives.
const FormatVersion = 1

const (
	fileName = "review-comments.db"
	// lockWait is far longer than any transaction, so only a stuck process
	// makes another give up.
	lockWait = 10 * time.Second
)

var (
	metaBucket     = []byte("meta")    // its sequence numbers the posts
	resumeBucket   = []byte("resume")  // branch checked out → branch last shown
	reviewsBucket  = []byte("reviews") // branch → a bucket that holds the next three
	reviewKey      = []byte("review")
	commentsBucket = []byte("comments") // id → Comment
	textsBucket    = []byte("texts")    // blob id → the text that was commented on
	versionKey     = []byte("version")
)

// turns spares goroutines the file lock, which bbolt polls every 50 ms.
var turns sync.RWMutex

// Store is a repository's comments. They are user data, so unlike the cache it
// reports every failure and discards nothing. Its file is open only during one
// call, which lets any number of processes share it.
type Store struct{ path string }

// StoreIn names the store in a git common directory. It does no I/O.
func StoreIn(commonDir string) Store { return Store{filepath.Join(commonDir, fileName)} }

// Revision returns a number that grows with every write, by any process.
func (s Store) Revision() (revision int, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		revision = tx.ID()
		return nil
	})
	return revision, err
}

// view calls read unless nothing has been stored yet.
func (s Store) view(read func(*bolt.Tx) error) error {
	turns.RLock()
	defer turns.RUnlock()
	if info, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	return s.use(true, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error {
			if tx.Bucket(metaBucket) == nil {
				return nil
			}
			if err := checkVersion(tx); err != nil {
				return err
			}
			return read(tx)
		})
	})
}

// update returns once what write did is on disk.
func (s Store) update(write func(*bolt.Tx) error) error {
	turns.Lock()
	defer turns.Unlock()
	return s.use(false, func(db *bolt.DB) error {
		return db.Update(func(tx *bolt.Tx) error {
			prepare := checkVersion
			if tx.Bucket(metaBucket) == nil {
				prepare = layOut
			}
			if err := prepare(tx); err != nil {
				return err
			}
			return write(tx)
		})
	})
}

func (s Store) use(readOnly bool, work func(*bolt.DB) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil { // how bbolt meets a damaged page
			err = fmt.Errorf("the file is damaged: %v", fault)
		}
		if err != nil && !errors.As(err, new(mistake)) {
			err = fmt.Errorf("comments in %s: %w", s.path, err)
		}
	}()
	db, err := bolt.Open(s.path, 0o600, &bolt.Options{ReadOnly: readOnly, Timeout: lockWait})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	return work(db)
}

func layOut(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, resumeBucket, reviewsBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(versionKey, []byte(strconv.Itoa(FormatVersion)))
}

func checkVersion(tx *bolt.Tx) error {
	if version := string(tx.Bucket(metaBucket).Get(versionKey)); version != strconv.Itoa(FormatVersion) {
		return fmt.Errorf("the format is version %q, and this program reads version %d: upgrade review", version, FormatVersion)
	}
	return nil
}

func putJSON[T any](bucket *bolt.Bucket, key []byte, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return bucket.Put(key, data)
}
