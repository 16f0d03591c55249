package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// maxTallyBytes is when a tally's lines are added up into one.
const maxTallyBytes = 32 << 10

// Usage is how large a store is and how well it has served.
type Usage struct {
	Name    string `json:"name"`
	Entries int    `json:"entries"`
	Bytes   int64  `json:"bytes"`
	Limit   uint64 `json:"limit"`
	Hits    int64  `json:"hits"`
	Misses  int64  `json:"misses"`
}

func (c Cache) stores() []*Store { return []*Store{c.Answers, c.Index, c.Analysis} }

// Tally records the hits and misses since the last call. It appends to a small
// file beside each store, as a transaction would cost a replay its speed.
func (c Cache) Tally() {
	for _, s := range c.stores() {
		if s != nil {
			// A lost tally loses only statistics.
			_ = s.tally(s.hits.Swap(0), s.misses.Swap(0))
		}
	}
}

func (s *Store) tallyPath() string { return strings.TrimSuffix(s.path, ".db") + ".hits" }

func (s *Store) tally(hits, misses int64) error {
	if hits+misses == 0 {
		return nil
	}
	mode := os.O_APPEND
	if info, err := os.Stat(s.tallyPath()); err == nil && info.Size() > maxTallyBytes {
		earlierHits, earlierMisses := s.tallied()
		hits, misses, mode = hits+earlierHits, misses+earlierMisses, os.O_TRUNC
	}
	file, err := os.OpenFile(s.tallyPath(), os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, hits, misses)
	return errors.Join(err, file.Close())
}

func (s *Store) tallied() (hits, misses int64) {
	text, _ := os.ReadFile(s.tallyPath()) // none yet
	for line := range strings.Lines(string(text)) {
		var h, m int64
		if _, err := fmt.Sscan(line, &h, &m); err == nil {
			hits, misses = hits+h, misses+m
		}
	}
	return hits, misses
}

// Usage describes each store.
func (c Cache) Usage() []Usage {
	var usages []Usage
	for _, s := range c.stores() {
		usage := Usage{Name: strings.TrimSuffix(filepath.Base(s.path), ".db"), Limit: s.limit}
		s.view(func(stored *bolt.Bucket) { usage.Entries, usage.Bytes = stored.Stats().KeyN, int64(stored.Sequence()) })
		usage.Hits, usage.Misses = s.tallied()
		usages = append(usages, usage)
	}
	return usages
}

// Clear removes what we put in the folder, and nothing else: the user may have
// pointed us at one that other programs share.
func (c Cache) Clear() error {
	errs := []error{os.RemoveAll(c.Tools), os.RemoveAll(c.Transcripts)}
	for _, s := range c.stores() {
		errs = append(errs, os.RemoveAll(s.path), os.RemoveAll(s.tallyPath()))
	}
	return errors.Join(errs...)
}

// DiskBytes returns the size of the files in a folder and below it.
func DiskBytes(dir string) (total int64) {
	// What cannot be read, or is removed meanwhile, counts for nothing.
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}
