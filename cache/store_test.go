package cache

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// noise does not compress, so that sizes are predictable.
func noise(seed, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data) // cannot fail
	return data
}

func key(n int) Key { return KeyOf(fmt.Sprint(n)) }

func TestValuesComeBack(t *testing.T) {
	c := Open(t.TempDir())
	type record struct{ Name string }
	c.Index.Put(NewEntry(key(1), nil), Encode(key(2), record{"old"}))
	c.Index.Put(Encode(key(2), record{"caf\xe9"}))
	if got := c.Index.Get(key(0), key(1)); got[0] != nil || got[1] == nil {
		t.Errorf("a miss and an empty value read as %v", got)
	}
	if got := Load[record](c.Index, key(2))[0]; got == nil || got.Name != "caf\xe9" {
		t.Errorf("got %v", got)
	}
	c.Tally()
	if got := c.Usage()[1]; got.Entries != 2 || got.Hits != 2 || got.Misses != 1 {
		t.Errorf("usage is %+v", got)
	}
	if KeyOf("a", "bc") == KeyOf("ab", "c") {
		t.Error("parts run together")
	}
}

func TestOldestLeaveFirst(t *testing.T) {
	s := &Store{path: filepath.Join(t.TempDir(), "s.db"), limit: 10_500}
	for n := range 30 {
		s.Put(NewEntry(key(n), noise(n, 1000)))
	}
	for n := range 30 {
		if kept := s.Get(key(n))[0] != nil; kept != (n >= 20) {
			t.Errorf("entry %d: kept is %v", n, kept)
		}
	}
}

func TestADamagedFileIsReplaced(t *testing.T) {
	const page = 4096
	damages := map[string]func([]byte) []byte{
		"emptied":        func([]byte) []byte { return nil },
		"cut to a page":  func(b []byte) []byte { return b[:page] },
		"cut after meta": func(b []byte) []byte { return b[:3*page] },
		"zeroed":         func(b []byte) []byte { return make([]byte, len(b)) },
		"zeroed body":    func(b []byte) []byte { clear(b[2*page:]); return b },
		"noisy body":     func(b []byte) []byte { copy(b[2*page:], noise(0, len(b))); return b },
	}
	for name, damage := range damages {
		for _, readFirst := range []bool{true, false} {
			s := Open(t.TempDir()).Answers
			var entries []Entry
			for n := range 50 {
				entries = append(entries, NewEntry(key(n), noise(n, 1000)))
			}
			s.Put(entries...)
			data, err := os.ReadFile(s.path)
			if err != nil || os.WriteFile(s.path, damage(data), 0o600) != nil {
				t.Fatal(err)
			}
			if readFirst && s.Get(key(7))[0] != nil {
				t.Errorf("%s: a damaged value was read", name)
			}
			s.Put(NewEntry(key(99), []byte("new")))
			if got := s.Get(key(99))[0]; string(got) != "new" {
				t.Errorf("%s: after the damage, got %q", name, got)
			}
		}
	}
}

func TestAnUnwritableFolderOnlyMisses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, s := range []*Store{Open(filepath.Join(file, "below")).Answers, nil} {
		if s.Put(NewEntry(key(1), []byte("a"))); s.Get(key(1))[0] != nil {
			t.Error("a value came from nowhere")
		}
	}
}

func TestTwentyRunsLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for n := range 20 {
		group.Go(func() {
			s := Open(dir).Answers // shares only the file lock
			s.Get(key(n))
			s.Put(NewEntry(key(n), noise(n, 100)))
		})
	}
	group.Wait()
	for n := range 20 {
		if !bytes.Equal(Open(dir).Answers.Get(key(n))[0], noise(n, 100)) {
			t.Errorf("entry %d is lost", n)
		}
	}
}

func TestClearLeavesOthersFiles(t *testing.T) {
	dir := t.TempDir()
	c := Open(dir)
	c.Answers.Put(NewEntry(key(1), []byte("a")))
	if err := os.WriteFile(filepath.Join(dir, "theirs"), []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := c.Clear(); err != nil || DiskBytes(dir) != 3 {
		t.Errorf("%d bytes are left, error %v", DiskBytes(dir), err)
	}
}
