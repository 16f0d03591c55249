// Package cache keeps results under keys made from their inputs.
//
// It promises:
//   - Nothing in it is needed. A missing, damaged, locked or read-only store
//     reads as misses and never fails a review; a damaged file is replaced.
//   - The file is open only during one call, so runs never wait on each
//     other's work.
//   - Each store is bounded in size, and the oldest entries leave first.
package cache

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// lockWait outlasts the longest write, a large repository's first index.
const lockWait = 10 * time.Second

var (
	valuesBucket = []byte("values") // key → age, compressed value; its sequence counts bytes
	agesBucket   = []byte("ages")   // age → key, oldest first
)

const ageBytes = 8

// Cache is a folder of stores. They are separate files so that indexing a
// large repository can neither block nor evict answers that cost money.
// The zero Cache stores nothing.
type Cache struct {
	Answers  *Store // what models said
	Index    *Store // outlines, postings and history
	Analysis *Store // analysers' facts and diagnostics

	// Folders for what must be plain files. Their users create and bound them.
	Tools       string // analysers' copies of trees, and outside tools' caches
	Transcripts string
}

// Open names the stores in dir. It does no I/O.
func Open(dir string) Cache {
	store := func(name string, limit uint64, durable bool) *Store {
		return &Store{path: filepath.Join(dir, name+".db"), limit: limit, durable: durable}
	}
	return Cache{
		Answers:  store("answers", 128<<20, true),
		Index:    store("index", 1<<30, false),
		Analysis: store("analysis", 256<<20, false),

		Tools:       filepath.Join(dir, "analyzers"),
		Transcripts: filepath.Join(dir, "transcripts"),
	}
}

// Store is one bbolt file. It is safe for concurrent use, and a nil Store
// holds nothing.
type Store struct {
	path  string
	limit uint64
	// durable waits for the disk. Otherwise a write survives a killed process,
	// but a power cut may cost the file.
	durable bool
	// mu spares goroutines the file lock, which bbolt polls every 50 ms.
	mu           sync.RWMutex
	hits, misses atomic.Int64
}

// Entry is a compressed value, ready to be stored.
type Entry struct {
	key    Key
	packed []byte
}

// NewEntry compresses value.
func NewEntry(key Key, value []byte) Entry { return Entry{key, compress(value)} }

// Get returns the value of each key, in order; nil is a miss.
func (s *Store) Get(keys ...Key) [][]byte {
	values := make([][]byte, len(keys))
	if s == nil || len(keys) == 0 {
		return values
	}
	s.view(func(stored *bolt.Bucket) {
		for i := range keys {
			if record := stored.Get(keys[i][:]); len(record) > ageBytes {
				values[i] = decompress(record[ageBytes:])
			}
		}
	})
	for _, value := range values {
		if value == nil {
			s.misses.Add(1)
		} else {
			s.hits.Add(1)
		}
	}
	return values
}

// Put stores the entries in one transaction, replacing earlier values.
func (s *Store) Put(entries ...Entry) {
	if s == nil || len(entries) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if os.MkdirAll(filepath.Dir(s.path), 0o700) != nil {
		return
	}
	write := func(db *bolt.DB) error {
		return db.Update(func(tx *bolt.Tx) error { return s.insert(tx, entries) })
	}
	if discarded := s.use(false, write); discarded {
		s.use(false, write)
	}
}

func (s *Store) view(read func(stored *bolt.Bucket)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.use(true, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error {
			if stored := tx.Bucket(valuesBucket); stored != nil {
				read(stored)
			}
			return nil
		})
	})
}

func (s *Store) insert(tx *bolt.Tx, entries []Entry) error {
	stored, err := tx.CreateBucketIfNotExists(valuesBucket)
	if err != nil {
		return err
	}
	ages, err := tx.CreateBucketIfNotExists(agesBucket)
	if err != nil {
		return err
	}
	size := stored.Sequence()
	remove := func(key []byte) error {
		record := stored.Get(key)
		if record == nil {
			return nil
		}
		size -= uint64(len(record))
		return errors.Join(ages.Delete(record[:ageBytes]), stored.Delete(key))
	}
	for _, entry := range sortedByKey(entries) {
		age, err := ages.NextSequence()
		if err != nil {
			return err
		}
		record := append(binary.BigEndian.AppendUint64(nil, age), entry.packed...)
		err = errors.Join(remove(entry.key[:]), stored.Put(entry.key[:], record), ages.Put(record[:ageBytes], entry.key[:]))
		if err != nil {
			return err
		}
		size += uint64(len(record))
	}
	for size > s.limit {
		_, oldest := ages.Cursor().First()
		if oldest == nil || stored.Get(oldest) == nil {
			return errors.New("sizes and entries disagree")
		}
		if err := remove(oldest); err != nil {
			return err
		}
	}
	return stored.SetSequence(size)
}

// use opens the file for the length of one call. It removes a file that turns
// out to be damaged, and reports whether it did.
func (s *Store) use(readOnly bool, work func(*bolt.DB) error) (discarded bool) {
	err := s.guarded(readOnly, work)
	var pathErr *fs.PathError
	var errno syscall.Errno
	if err == nil || errors.Is(err, bolterrors.ErrTimeout) || errors.As(err, &pathErr) || errors.As(err, &errno) {
		return false
	}
	return os.Remove(s.path) == nil
}

// guarded turns bbolt's panics and memory faults on damaged pages into errors.
func (s *Store) guarded(readOnly bool, work func(*bolt.DB) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("damaged cache: %v", fault)
		}
	}()
	db, err := bolt.Open(s.path, 0o600, &bolt.Options{
		ReadOnly: readOnly, Timeout: lockWait, FreelistType: bolt.FreelistMapType, NoSync: !s.durable, NoGrowSync: !s.durable,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	return work(db)
}
