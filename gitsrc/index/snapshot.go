package index

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"review/cache"
)

const (
	// postingsPerShard makes a shard about 5 KB, read in some 20 µs.
	postingsPerShard = 2048
	pathsPerPage     = 256
	// keptSnapshots serves that many long-diverged branches without rebuilding.
	keptSnapshots = 8
)

// manifest describes a snapshot. A repository's list of them is all that a run
// loads before its first look-up.
type manifest struct {
	Tree      string
	Files     int
	ShardBits int
}

// driftLimit is how many files may differ from a snapshot before building a new
// one is cheaper than loading their terms at every run.
func (m manifest) driftLimit() int { return max(200, m.Files/50) }

func (m manifest) key(kind string, number int) cache.Key {
	return cache.KeyOf(cache.Build(), kind, m.Tree, strconv.Itoa(number))
}

// snapshot maps terms to the files of one stored tree.
type snapshot struct {
	manifest
	library *Library

	mu     sync.Mutex
	shards map[int][]byte   // by a term's top bits
	pages  map[int][]string // paths, by file number
}

func (l *Library) newSnapshot(m manifest) *snapshot {
	return &snapshot{manifest: m, library: l, shards: map[int][]byte{}, pages: map[int][]string{}}
}

func (l *Library) snapshotsKey() cache.Key {
	return cache.KeyOf(cache.Build(), "snapshots", l.Repo.CommonDir)
}

// snapshotNear returns a snapshot that is close to a stored tree, and builds
// the tree's own if there is none.
func (l *Library) snapshotNear(tree string) (*snapshot, error) {
	l.snapshotMu.Lock()
	defer l.snapshotMu.Unlock()
	if l.snapshots == nil {
		if stored := cache.Load[[]manifest](l.Store, l.snapshotsKey())[0]; stored != nil {
			for _, m := range *stored {
				l.snapshots = append(l.snapshots, l.newSnapshot(m))
			}
		}
	}
	at := slices.IndexFunc(l.snapshots, func(s *snapshot) bool {
		// An error means that git has pruned the snapshot's tree.
		differing, err := l.Repo.Tree(tree).Since(s.Tree)
		return err == nil && len(differing) <= s.driftLimit()
	})
	if at == 0 {
		return l.snapshots[0], nil
	}
	near := l.newSnapshot(manifest{Tree: tree})
	if at > 0 {
		near = l.snapshots[at]
		l.snapshots = slices.Delete(l.snapshots, at, at+1)
	} else if err := near.build(); err != nil {
		return nil, err
	}
	l.snapshots = slices.Insert(l.snapshots, 0, near)
	var list []manifest
	for _, s := range l.snapshots[:min(len(l.snapshots), keptSnapshots)] {
		list = append(list, s.manifest)
	}
	l.Keep(cache.Encode(l.snapshotsKey(), list))
	return near, nil
}

// build inverts the terms of every file. Only new blobs are parsed.
func (s *snapshot) build() error {
	entries, err := s.library.Repo.Tree(s.Tree).Files()
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, isNoFile)
	terms, err := s.library.storedTerms(entries)
	if err != nil {
		return err
	}
	total := 0
	for _, set := range terms {
		total += set.len()
	}
	if s.Files == 0 { // a rebuild arrives at the same figures, which others are reading
		s.Files, s.ShardBits = len(entries), bits.Len(uint(total/postingsPerShard))
	}
	postings := make([][]uint64, 1<<s.ShardBits) // term, then file number
	for file, set := range terms {
		for i := range set.len() {
			shard := &postings[s.shardOf(set.at(i))]
			*shard = append(*shard, uint64(set.at(i))<<32|uint64(file))
		}
	}
	for number, shard := range postings {
		s.shards[number] = encodeShard(shard)
		s.library.Keep(cache.NewEntry(s.key("shard", number), s.shards[number]))
	}
	for number, page := range slices.Collect(slices.Chunk(pathsOf(entries), pathsPerPage)) {
		s.pages[number] = page
		s.library.Keep(cache.NewEntry(s.key("paths", number), []byte(strings.Join(page, "\x00"))))
	}
	return nil
}

func (s *snapshot) shardOf(t term) int { return int(uint64(t) >> (32 - s.ShardBits)) }

// encodeShard writes the sorted postings as varints of their differences.
func encodeShard(postings []uint64) []byte {
	slices.Sort(postings)
	encoded, previous := []byte{}, uint64(0)
	for _, posting := range postings {
		encoded, previous = binary.AppendUvarint(encoded, posting-previous), posting
	}
	return encoded
}

func filesInShard(shard []byte, t term) (files []int) {
	for posting := uint64(0); len(shard) > 0 && term(posting>>32) <= t; {
		step, size := binary.Uvarint(shard)
		if posting, shard = posting+step, shard[size:]; term(posting>>32) == t {
			files = append(files, int(uint32(posting)))
		}
	}
	return files
}

// holding returns the files that have a term.
func (s *snapshot) holding(t term) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shard := s.shardOf(t)
	if err := loadParts(s, s.shards, "shard", []int{shard}, func(stored []byte) []byte { return stored }); err != nil {
		return nil, err
	}
	files := filesInShard(s.shards[shard], t)
	pages := make([]int, len(files))
	for i, file := range files {
		pages[i] = file / pathsPerPage
	}
	split := func(stored []byte) []string { return strings.Split(string(stored), "\x00") }
	if err := loadParts(s, s.pages, "paths", slices.Compact(pages), split); err != nil {
		return nil, err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = s.pages[file/pathsPerPage][file%pathsPerPage]
	}
	return paths, nil
}

// loadParts reads the numbered parts that are not in memory. If the cache has
// evicted one, it builds the snapshot again.
func loadParts[T any](s *snapshot, parts map[int]T, kind string, numbers []int, decode func([]byte) T) error {
	numbers = slices.DeleteFunc(numbers, func(number int) bool { _, loaded := parts[number]; return loaded })
	keys := make([]cache.Key, len(numbers))
	for i, number := range numbers {
		keys[i] = s.key(kind, number)
	}
	for i, stored := range s.library.Store.Get(keys...) {
		if stored == nil {
			return s.build()
		}
		parts[numbers[i]] = decode(stored)
	}
	return nil
}
