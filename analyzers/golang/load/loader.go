// Package load finds and type-checks the Go packages of a git tree.
//
// Nothing is compiled. Every package, the standard library included, is read
// from source once, and its types are stored under its Shape, which an edit
// inside a function leaves as it is. The go command is asked only what the tree
// cannot tell, and its answers are stored too, so a warm run never starts it.
package load

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"review/analyzers/workspace"
	"review/cache"
	"review/gitsrc"
)

// flushEntries bounds what a run that is cut short has computed in vain.
const flushEntries = 512

// Loader reads one tree. It is safe for concurrent use.
type Loader struct {
	ctx     context.Context
	repo    *gitsrc.Repo
	tree    *gitsrc.Tree
	options workspace.Options

	modules    cache.Memo[string, *Module]
	builds     cache.Memo[string, *build]
	toolchains cache.Memo[string, *Toolchain]
	processors chan struct{}
	unstable   atomic.Bool
	visited    sync.Map // the folders of the tree that were read
	// ignored lists what git ignores, if such files are to be read too.
	ignored []string

	mu      sync.Mutex
	pending []cache.Entry

	diskMu sync.Mutex
	disk   *workspace.Folder
}

// New returns a loader, which the caller must close.
func New(ctx context.Context, repo *gitsrc.Repo, tree *gitsrc.Tree, options workspace.Options) *Loader {
	return &Loader{ctx: ctx, repo: repo, tree: tree, options: options, processors: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// Close stores what was computed.
func (l *Loader) Close() {
	l.diskMu.Lock()
	if l.disk != nil {
		l.disk.Close()
	}
	l.diskMu.Unlock()
	l.flush(0)
}

// Store is where results are looked up.
func (l *Loader) Store() *cache.Store { return l.options.Store }

// Keep queues entries for the store, as each write waits for the disk.
func (l *Loader) Keep(entries ...cache.Entry) {
	l.mu.Lock()
	l.pending = append(l.pending, entries...)
	l.mu.Unlock()
	l.flush(flushEntries)
}

func (l *Loader) flush(atLeast int) {
	var due []cache.Entry
	l.mu.Lock()
	if len(l.pending) >= atLeast {
		due, l.pending = l.pending, nil
	}
	l.mu.Unlock()
	l.options.Store.Put(due...)
}

// Unstable reports whether any source was read that can change while the tree
// and the toolchain stay the same.
func (l *Loader) Unstable() bool { return l.unstable.Load() }

// MarkUnstable records that a result rests on something that no key covers.
func (l *Loader) MarkUnstable() { l.unstable.Store(true) }

// work runs a job when a processor is free, which bounds the packages in memory.
func (l *Loader) work(job func() error) error {
	l.processors <- struct{}{}
	defer func() { <-l.processors }()
	if l.ctx.Err() != nil {
		return context.Cause(l.ctx)
	}
	return job()
}

// onDisk returns a folder that holds the whole tree until Close.
func (l *Loader) onDisk() (string, error) {
	l.diskMu.Lock()
	defer l.diskMu.Unlock()
	if l.disk == nil {
		// The go command may update go.work.sum, whatever it is told.
		disk, err := workspace.Open(l.ctx, l.repo, l.tree, l.options, workspace.Need{Name: "go", Writes: true})
		if err != nil {
			return "", err
		}
		l.disk = disk
	}
	return l.disk.Dir, nil
}
