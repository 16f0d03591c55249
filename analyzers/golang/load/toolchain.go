package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	gobuild "go/build"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"review/cache"
	"review/gitsrc/child"
	"review/textdiff"
)

// ErrNoGo means that the user has no go command.
var ErrNoGo = errors.New("go is not on the PATH: install it from https://go.dev/dl")

// Toolchain is an installed Go, with the platform that it builds for.
type Toolchain struct {
	GOROOT, GOVERSION, GOOS, GOARCH string
	GOMODCACHE                      string
	Cgo                             bool
	BuildTags                       []string
	ToolTags                        []string
	ReleaseTags                     []string
}

// Key changes with anything that selects other files or another library.
func (t *Toolchain) Key() string {
	return text(cache.KeyOf(cache.Build(), fmt.Sprintf("%q", []any{t.GOROOT, t.GOVERSION, t.GOOS, t.GOARCH, t.GOMODCACHE, fmt.Sprint(t.Cgo), t.BuildTags, t.ToolTags})))
}

func text(key cache.Key) string { return string(key[:]) }

// Language is the newest version of the language that it knows, as "go1.26".
func (t *Toolchain) Language() string { return t.ReleaseTags[len(t.ReleaseTags)-1] }

// TooNew reports whether its library may be written in a language that the
// type checker in this binary does not know.
func (t *Toolchain) TooNew() bool {
	return version.Compare(t.Language(), gobuild.Default.ReleaseTags[len(gobuild.Default.ReleaseTags)-1]) > 0
}

// Installed returns the Go on the PATH.
func (l *Loader) Installed() (*Toolchain, error) { return l.toolchain("local") }

// toolchainFor returns the installed Go or, if that is older than needed, one
// that the go command has already downloaded.
func (l *Loader) toolchainFor(needed, preferred string) (*Toolchain, error) {
	installed, err := l.Installed()
	if err != nil {
		return nil, err
	}
	have, _, _ := strings.Cut(installed.GOVERSION, " ")
	if version.Compare(have, needed) >= 0 || !version.IsValid(have) && version.Compare(installed.Language(), version.Lang(needed)) >= 0 {
		return installed, nil
	}
	for _, name := range []string{preferred, needed, needed + ".0"} {
		if version.Compare(name, needed) < 0 || strings.ContainsAny(name, `/\`) {
			continue
		}
		if downloaded, err := l.toolchain(name); err == nil {
			return downloaded, nil
		}
	}
	return nil, fmt.Errorf("the module needs %s and %s is installed: install a newer Go, or run `go version` in the module to download it", needed, have)
}

// remembered is a toolchain with the state of its files when it was asked.
type remembered struct {
	Toolchain
	Stamp string
}

func (l *Loader) toolchain(name string) (*Toolchain, error) {
	return l.toolchains.Get(name, func() (*Toolchain, error) {
		program, err := exec.LookPath("go")
		if err != nil {
			return nil, ErrNoGo
		}
		key := cache.KeyOf(append(goSettings(), cache.Build(), "go toolchain", name, program, cache.Stamp(program))...)
		if known := cache.Load[remembered](l.Store(), key)[0]; known != nil && known.Stamp == cache.Stamp(known.program()) {
			return &known.Toolchain, nil
		}
		found, err := l.askToolchain(program, name)
		if err != nil {
			return nil, err
		}
		// A version manager's shim may lead to another Go next time.
		if name != "local" || cache.Stamp(program) == cache.Stamp(found.program()) {
			l.Keep(cache.Encode(key, remembered{*found, cache.Stamp(found.program())}))
		}
		return found, nil
	})
}

func (t *Toolchain) program() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(t.GOROOT, "bin", "go.exe")
	}
	return filepath.Join(t.GOROOT, "bin", "go")
}

// goSettings returns what the go command's view of the platform depends on.
func goSettings() []string {
	settings := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !slices.ContainsFunc([]string{"GO", "CGO_", "CC=", "HOME="}, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	slices.Sort(settings)
	folder, _ := os.UserConfigDir()
	compiler, _ := exec.LookPath("gcc") // without one, cgo is off by default
	return append(settings, compiler, cache.Stamp(cmp.Or(os.Getenv("GOENV"), filepath.Join(folder, "go", "env"))))
}

func (l *Loader) askToolchain(program, name string) (*Toolchain, error) {
	const tags = `{{with context}}{{.CgoEnabled}};{{join .BuildTags " "}};{{join .ToolTags " "}};{{join .ReleaseTags " "}}{{end}}`
	answers, err := Each([][]string{
		{"env", "-json", "GOROOT", "GOVERSION", "GOOS", "GOARCH", "GOMODCACHE"},
		{"list", "-mod=", "-f", tags, "unsafe"},
	}, func(args []string) ([]byte, error) {
		cmd := l.offline(program, args...)
		cmd.Dir = filepath.VolumeName(program) + string(filepath.Separator) // outside any module
		cmd.Env = append(cmd.Env, "GOTOOLCHAIN="+name, "GOWORK=off")
		return output(cmd)
	})
	if err != nil {
		return nil, err
	}
	found := &Toolchain{}
	lists := strings.Split(string(answers[1]), ";")
	if json.Unmarshal(answers[0], found) != nil || len(lists) != 4 || !strings.HasPrefix(lists[3], "go1") {
		return nil, fmt.Errorf("%s did not describe itself as Go does", program)
	}
	found.Cgo = lists[0] == "true"
	found.BuildTags, found.ToolTags, found.ReleaseTags = strings.Fields(lists[1]), strings.Fields(lists[2]), strings.Fields(lists[3])
	return found, nil
}

// offline prepares a Go tool that can download neither modules nor toolchains.
func (l *Loader) offline(program string, args ...string) *exec.Cmd {
	cmd := child.Command(l.ctx, program, args...)
	cmd.Env = append(child.WithoutKeys(cmd.Env), "GOPROXY=off", "GONOPROXY=none", "GOVCS=*:off", "GOTOOLCHAIN=local", "GO111MODULE=on")
	return cmd
}

// output runs a go command, and puts what it said in the error.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %s", cmd.Args[1], cmp.Or(textdiff.SingleSpaced(stderr.String()), err.Error()))
	}
	return out, nil
}
