package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"review/cache"
)

// Subfolder is where, in the cache folder, copies and tools' caches are kept.
const Subfolder = "workspaces"

const (
	contentFolder = "content"
	scratchFolder = "scratch"
	manifestFile  = "manifest"
	// slotsPerTool lets a hook, an editor and two agents work at once. More wait.
	slotsPerTool = 4
	// keptBytes holds the build folders of a few large Rust projects.
	keptBytes = 8 << 30
	// sweepInterval keeps the cost of measuring them out of nearly every run.
	sweepInterval = 24 * time.Hour
)

// slot is a folder that one run holds.
type slot struct {
	dir     string
	release func()
}

// takeSlot holds the first free slot of a tool in a repository, or a temporary
// one if the cache folder cannot be written.
func takeSlot(ctx context.Context, cacheDir, tool, repository string) (*slot, error) {
	home := filepath.Join(cacheDir, Subfolder)
	if cacheDir == "" || os.MkdirAll(home, 0o700) != nil {
		return temporarySlot()
	}
	sweepIfDue(home)
	key := cache.KeyOf(repository)
	for {
		for number := range slotsPerTool {
			dir := filepath.Join(home, fmt.Sprintf("%x-%s-%d", key[:6], tool, number))
			lock := flock.New(dir + ".lock")
			locked, err := lock.TryLock()
			if err != nil {
				return temporarySlot()
			}
			if locked {
				return prepare(dir, func() { _ = lock.Unlock() }) // our exit unlocks it too
			}
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func temporarySlot() (*slot, error) {
	dir, err := os.MkdirTemp("", "review-")
	if err != nil {
		return nil, err
	}
	return prepare(dir, func() { _ = os.RemoveAll(dir) })
}

// prepare makes a slot's folders and marks it as used now.
func prepare(dir string, release func()) (*slot, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = errors.Join(os.MkdirAll(filepath.Join(dir, scratchFolder), 0o700), os.Chtimes(dir, time.Time{}, time.Now()))
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		release()
		return nil, err
	}
	return &slot{dir, release}, nil
}

func sweepIfDue(home string) {
	stamp := filepath.Join(home, "swept")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < sweepInterval {
		return
	}
	if os.WriteFile(stamp, []byte("\n"), 0o600) == nil {
		sweep(home, keptBytes)
	}
}

// sweep removes the idle slots that were used longest ago until the rest fit
// in limit bytes. What it cannot read or remove waits for the next sweep.
func sweep(home string, limit int64) {
	entries, _ := os.ReadDir(home)
	var slots []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() {
			slots = append(slots, info)
		}
	}
	slices.SortFunc(slots, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range slots {
		dir := filepath.Join(home, info.Name())
		size := cache.DiskBytes(dir)
		if size <= limit {
			limit -= size
			continue
		}
		lock := flock.New(dir + ".lock")
		if locked, _ := lock.TryLock(); locked {
			_ = os.Remove(filepath.Join(dir, manifestFile)) // first, as the rest may be cut short
			_ = os.RemoveAll(dir)
			_ = lock.Unlock()
		}
	}
}
