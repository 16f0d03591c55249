package gitsrc

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

const (
	// maxBlob is the most that is ever read of one file. Between the review
	// limit and this, a file is still searched for secrets.
	maxBlob = 16 << 20
	// sniffBytes is how far git itself looks for the NUL that marks a binary.
	sniffBytes = 8000
)

// ErrNoObject is returned for an object that this clone lacks.
var ErrNoObject = errors.New("no such object")

// object is a blob, tree or commit. Past the reader's limit, data holds only
// the first sniffBytes of size.
type object struct {
	id   string
	size int
	data []byte
}

func (o object) whole() bool { return len(o.data) == o.size }

func bytesToRead(size, limit int) int {
	if size > limit {
		return min(size, sniffBytes)
	}
	return size
}

// objects is a pool of `git cat-file --batch` processes, with what was read
// through them that is worth keeping.
type objects struct {
	slots    chan struct{}
	mu       sync.Mutex
	idle     []*catFile
	trees    sync.Map // tree id → []Entry
	unstored sync.Map // blob id → unstored
}

// unstored reads a blob that git does not have, such as a file on disk.
type unstored func(limit int) (object, error)

func (o *objects) init(first *catFile) {
	o.slots, o.idle = make(chan struct{}, min(runtime.GOMAXPROCS(0), 8)), []*catFile{first}
}

func (o *objects) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, reader := range o.idle {
		reader.kill()
		go reader.stop() // unmapping its packs takes git a moment
	}
	o.idle = nil
}

// object reads what name (an id or a revision) refers to, up to limit bytes.
func (r *Repo) object(name string, limit int) (object, error) {
	if read, ok := r.objects.unstored.Load(name); ok {
		found, err := read.(unstored)(limit)
		found.id = name
		return found, err
	}
	r.objects.slots <- struct{}{}
	defer func() { <-r.objects.slots }()
	reader, err := r.takeReader()
	if err != nil {
		return object{}, err
	}
	found, err := reader.read(name, limit)
	if err != nil && !errors.Is(err, ErrNoObject) {
		reader.stop()
		return object{}, r.failure(reader.cmd, err, reader.stderr.String())
	}
	if found.size > maxBlob && !found.whole() {
		reader.stop() // cheaper than draining it
		return found, nil
	}
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	r.objects.idle = append(r.objects.idle, reader)
	return found, err
}

func (r *Repo) takeReader() (*catFile, error) {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	if last := len(r.objects.idle) - 1; last >= 0 {
		reader := r.objects.idle[last]
		r.objects.idle = r.objects.idle[:last]
		return reader, nil
	}
	return r.startReader()
}

func (r *Repo) startReader() (*catFile, error) {
	reader := &catFile{cmd: r.command("cat-file", "--batch")}
	reader.cmd.Stderr = &reader.stderr
	stdin, inErr := reader.cmd.StdinPipe()
	stdout, outErr := reader.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, reader.cmd.Start()); err != nil {
		return nil, r.failure(reader.cmd, err, "")
	}
	reader.stdin, reader.stdout = stdin, bufio.NewReaderSize(stdout, 64<<10)
	return reader, nil
}

// remember gives data that git does not hold the id that git would give it.
func (r *Repo) remember(data []byte, size int) string {
	hash := sha1.New()
	if r.sha256 {
		hash = sha256.New()
	}
	hash.Write(fmt.Appendf(nil, "blob %d\x00", size))
	hash.Write(data)
	id := hex.EncodeToString(hash.Sum(nil))
	r.objects.unstored.Store(id, unstored(func(int) (object, error) { return object{size: size, data: data}, nil }))
	return id
}

type catFile struct {
	cmd    *exec.Cmd
	stdin  io.Writer
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func (c *catFile) read(name string, limit int) (object, error) {
	if _, err := io.WriteString(c.stdin, name+"\n"); err != nil {
		return object{}, err
	}
	header, err := c.stdout.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	if strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " ambiguous\n") {
		return object{}, fmt.Errorf("%w: %s", ErrNoObject, name)
	}
	id, _, _ := strings.Cut(header, " ")
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil || size < 0 {
		return object{}, fmt.Errorf("unexpected answer %q", header)
	}
	wanted := bytesToRead(size, limit)
	found := object{id: id, size: size, data: make([]byte, wanted)}
	if _, err = io.ReadFull(c.stdout, found.data); err == nil && (size <= maxBlob || found.whole()) {
		_, err = c.stdout.Discard(size - wanted + 1)
	}
	return found, err
}

// kill cannot usefully fail: git holds nothing, and may have died already.
func (c *catFile) kill() { _ = c.cmd.Process.Kill() }

func (c *catFile) stop() {
	c.kill()
	_ = c.cmd.Wait()
}
