package index

import (
	"errors"
	"path"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"review/cache"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/textdiff"
)

// saveEvery bounds both the memory of a first run and the work that an
// interrupted one loses.
const saveEvery = 8000

// Library holds what is known of a repository's blobs, for all its trees.
type Library struct {
	Repo  *gitsrc.Repo
	Store *cache.Store
	// Progress, if set, is called as a tree's files are studied.
	Progress func(done, total int)

	terms    sync.Map // blob → termSet
	outlines sync.Map // blob → *outlined
	lines    sync.Map // blob id → []string

	mu      sync.Mutex
	unsaved []cache.Entry
	err     error

	snapshotMu sync.Mutex
	snapshots  []*snapshot // most recently used first

	history history
}

// blob is content, with what its path adds to how it is read.
type blob struct{ id, variant string }

func blobOf(entry gitsrc.Entry) blob {
	return blob{entry.ID, outline.Variant(entry.Path) + path.Ext(entry.Path) + gitsrc.NotAuthoredByName(entry.Path)}
}

func (b blob) key(kind string) cache.Key { return cache.KeyOf(cache.Build(), kind, b.id, b.variant) }

// outlined is the cached outline of a blob.
type outlined struct {
	Outline   *outline.Outline
	Generated bool
}

// Save stores what was learnt since the last call.
func (l *Library) Save() {
	l.mu.Lock()
	entries := l.unsaved
	l.unsaved = nil
	l.mu.Unlock()
	l.Store.Put(entries...)
}

// Keep adds entries to the next Save, which spares them a write of their own.
func (l *Library) Keep(entries ...cache.Entry) {
	l.mu.Lock()
	l.unsaved = append(l.unsaved, entries...)
	full := len(l.unsaved) >= saveEvery
	l.mu.Unlock()
	if full {
		l.Save()
	}
}

// Err returns the first failure of any look-up. What was concluded from
// look-ups is void unless this is nil.
func (l *Library) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

func (l *Library) fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil {
		l.err = err
	}
}

// textOf is "" for what is not indexed: binary and oversized files.
func (l *Library) textOf(entry gitsrc.Entry) (string, error) {
	data, err := l.Repo.Blob(entry, gitsrc.MaxFileBytes)
	if errors.Is(err, gitsrc.ErrTooLarge) || gitsrc.IsBinary(data) {
		return "", nil
	}
	return textdiff.Decode(data), err
}

// unlessFilteredOut lets a blob that a filtered clone lacks count as empty. That
// is never stored, as other clones share the cache.
func unlessFilteredOut(err error) error {
	if errors.Is(err, gitsrc.ErrNoObject) {
		return nil
	}
	return err
}

func (l *Library) linesOf(entry gitsrc.Entry) []string {
	if isNoFile(entry) {
		return nil
	}
	lines, known := l.lines.Load(entry.ID)
	if !known {
		text, err := l.textOf(entry)
		l.fail(unlessFilteredOut(err))
		lines, _ = l.lines.LoadOrStore(entry.ID, textdiff.Lines(text))
	}
	return lines.([]string)
}

// study reads a blob once for both its terms and its outline, which a file that
// nobody writes by hand gets only if it is wanted.
func (l *Library) study(entry gitsrc.Entry, wantOutline bool) (termSet, *outlined, error) {
	text, err := l.textOf(entry)
	if err != nil {
		return nil, &outlined{}, unlessFilteredOut(err)
	}
	found := &outlined{Generated: gitsrc.LooksGenerated(entry.Path, text)}
	var declared *outline.Outline
	authored := !found.Generated && gitsrc.NotAuthoredByName(entry.Path) == ""
	if outline.MayBeSource(entry.Path) && (authored || wantOutline) {
		found.Outline = outline.Parse(entry.Path, text)
		l.Keep(cache.Encode(blobOf(entry).key("outline"), found))
	}
	if authored {
		declared = found.Outline
	}
	terms := termsOf(text, declared)
	l.Keep(cache.NewEntry(blobOf(entry).key("terms"), terms))
	return terms, found, nil
}

// storedTerms returns the terms of each file, from the cache where it can.
func (l *Library) storedTerms(entries []gitsrc.Entry) ([]termSet, error) {
	terms := make([]termSet, len(entries))
	var missing []int
	for i, stored := range l.Store.Get(keysOf(entries, "terms")...) {
		if terms[i] = stored; stored == nil {
			missing = append(missing, i)
		}
	}
	var done atomic.Int64
	return terms, inParallel(missing, func(i int) (err error) {
		terms[i], _, err = l.study(entries[i], false)
		if l.Progress != nil {
			l.Progress(int(done.Add(1)), len(missing))
		}
		return err
	})
}

// rememberedTerms is storedTerms for the few files that views hold in memory.
func (l *Library) rememberedTerms(entries []gitsrc.Entry) ([]termSet, error) {
	return remembered(&l.terms, entries, l.storedTerms)
}

// outlinesOf returns a value for each entry, empty where there is no outline.
func (l *Library) outlinesOf(entries []gitsrc.Entry, sketches bool) []*outlined {
	unparsed := func(entry gitsrc.Entry) bool {
		return isNoFile(entry) || !outline.MayBeSource(entry.Path) || !sketches && !outline.CanParse(entry.Path)
	}
	parsed, err := remembered(&l.outlines, slices.DeleteFunc(slices.Clone(entries), unparsed), l.storedOutlines)
	l.fail(err)
	all := make([]*outlined, len(entries))
	for i, entry := range entries {
		if all[i] = new(outlined); err == nil && !unparsed(entry) {
			all[i], parsed = parsed[0], parsed[1:]
		}
	}
	return all
}

func (l *Library) storedOutlines(entries []gitsrc.Entry) ([]*outlined, error) {
	outlines := cache.Load[outlined](l.Store, keysOf(entries, "outline")...)
	var missing []int
	for i, found := range outlines {
		if found == nil {
			missing = append(missing, i)
		}
	}
	return outlines, inParallel(missing, func(i int) error {
		terms, found, err := l.study(entries[i], true)
		if outlines[i] = found; err == nil {
			l.terms.Store(blobOf(entries[i]), terms)
		}
		return err
	})
}

// remembered returns a value for each entry, loading those that memory lacks.
func remembered[T any](memory *sync.Map, entries []gitsrc.Entry, load func([]gitsrc.Entry) ([]T, error)) ([]T, error) {
	values := make([]T, len(entries))
	var wanted []gitsrc.Entry
	var places []int
	for i, entry := range entries {
		if value, known := memory.Load(blobOf(entry)); known {
			values[i] = value.(T)
		} else {
			wanted, places = append(wanted, entry), append(places, i)
		}
	}
	loaded, err := load(wanted)
	if err != nil {
		return nil, err
	}
	for i, value := range loaded {
		values[places[i]] = value
		memory.Store(blobOf(wanted[i]), value)
	}
	return values, nil
}

func keysOf(entries []gitsrc.Entry, kind string) []cache.Key {
	keys := make([]cache.Key, len(entries))
	for i, entry := range entries {
		keys[i] = blobOf(entry).key(kind)
	}
	return keys
}

// inParallel works through the items on all cores, until one fails.
func inParallel(items []int, work func(int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for range min(len(items), 2*runtime.GOMAXPROCS(0)) { // half of them are waiting for git
		group.Go(func() error {
			for at := next.Add(1) - 1; at < int64(len(items)); at = next.Add(1) - 1 {
				if err := work(items[at]); err != nil {
					next.Store(int64(len(items)))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
