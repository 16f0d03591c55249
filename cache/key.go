package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// Key identifies a value by everything that it was computed from.
type Key [sha256.Size]byte

// KeyOf hashes the parts with their lengths, so that no two lists collide.
func KeyOf(parts ...string) Key {
	var joined []byte
	for _, part := range parts {
		joined = append(binary.AppendUvarint(joined, uint64(len(part))), part...)
	}
	return sha256.Sum256(joined)
}

// Build identifies this binary's code. It belongs in the key of any value
// that our own logic computes, so that an upgrade never reads stale results.
var Build = sync.OnceValue(func() string {
	info, ok := debug.ReadBuildInfo()
	if ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") {
		return fmt.Sprint(info.Main.Version, runtime.Version(), info.Settings)
	}
	executable, _ := os.Executable() // on failure, there is no stamp either
	return cmp.Or(Stamp(executable), fmt.Sprint("process ", os.Getpid()))
})

// Stamp changes when a file is written, or a folder gains or loses an entry.
// It is "" for one that is missing.
func Stamp(name string) string {
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// sortedByKey orders a batch: bbolt splits pages only on commit, so random
// inserts take quadratic time.
func sortedByKey(entries []Entry) []Entry {
	sorted := slices.Clone(entries)
	slices.SortStableFunc(sorted, func(a, b Entry) int { return bytes.Compare(a.key[:], b.key[:]) })
	return sorted
}
