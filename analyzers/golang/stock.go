package golang

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"review/analyzers/golang/load"
	"review/analyzers/golang/passes"
	"review/report"
	"review/textdiff"
)

// placed matches "file:line:column: message", with the prefix that vet gives
// to a type error.
var placed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:vet: )?(.+?\.(?:go|s)):(\d+)(?::\d+)?(?:: (.*))?$`)
})

// stock runs the user's own go vet and staticcheck on some folders of one module.
type stock struct {
	targets []*target
	added   passes.Added
	// dir is where the tools run, and root the copy of the tree that holds it.
	dir, root string
}

// runStock serves a Go that is newer than the one this binary was built with.
func (r *review) runStock(targets []*target) (result report.Result) {
	if len(targets) == 0 {
		return result
	}
	r.loader.MarkUnstable() // staticcheck may be installed or replaced
	byModule := map[string]*stock{}
	for _, t := range targets {
		if len(t.Variants()) == 0 {
			continue
		}
		s := cmp.Or(byModule[t.Module.Dir], &stock{added: passes.Added{}})
		byModule[t.Module.Dir], s.targets = s, append(s.targets, t)
		maps.Copy(s.added, t.addedTo(t.Files))
	}
	result.Skipped = append(result.Skipped, report.Gap{Name: passes.Vet, Reason: targets[0].Toolchain().GOVERSION +
		" is newer than review's own analysers, so the stock tools ran instead, without the passes that go vet lacks: build review with that Go to get them back"})
	for _, dir := range slices.Sorted(maps.Keys(byModule)) {
		s := byModule[dir]
		found, err := s.vet()
		compiles := !slices.ContainsFunc(found, func(f report.Finding) bool { return f.Rule == buildID })
		if err != nil {
			result.Add(r.stopped(err))
		} else if r.options.Wants(passes.Staticcheck) && compiles {
			more, err := s.staticcheck()
			if found = append(found, more...); errors.Is(err, exec.ErrNotFound) {
				result.Skipped = append(result.Skipped, report.Gap{Name: passes.Staticcheck, Reason: "not on the PATH: run `go install honnef.co/go/tools/cmd/staticcheck@latest`"})
			} else if err != nil {
				result.Failed = append(result.Failed, report.Gap{Name: passes.Staticcheck, Reason: err.Error()})
			}
		}
		for _, finding := range found {
			analyser, _, _ := strings.Cut(finding.Rule, "/")
			if r.options.Wants(analyser) && (analyser == buildID || finding.File == "" || textdiff.Added(s.added[finding.File], finding.Line)) {
				result.Findings = append(result.Findings, finding)
			}
		}
	}
	slices.SortStableFunc(result.Findings, func(a, b report.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule))
	})
	return result
}

// run returns a tool's two streams, and as its error how it ended.
func (s *stock) run(program string, args ...string) (stdout, stderr []byte, err error) {
	first := s.targets[0]
	for _, t := range s.targets {
		below, _ := filepath.Rel(first.Module.Dir, t.Dir) // both are relative to the root
		args = append(args, "./"+filepath.ToSlash(below))
	}
	cmd, root, err := first.Command(program, args...)
	if err != nil {
		return nil, nil, err
	}
	var said bytes.Buffer
	s.dir, s.root, cmd.Stderr = cmd.Dir, root, &said
	stdout, err = cmd.Output()
	return stdout, said.Bytes(), err
}

// inTree returns the path in the repository of a file that a tool names.
func (s *stock) inTree(file string) string {
	if file == "" {
		return ""
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(s.dir, file)
	}
	return path.Clean(filepath.ToSlash(strings.TrimPrefix(file, s.root+string(filepath.Separator))))
}

// vet returns vet's diagnostics and the compiler's errors.
func (s *stock) vet() (findings []report.Finding, err error) {
	// Vet stops at a package's first type error, and the compiler lists them all.
	_, stderr, err := s.run("go", "list", "-export", "-test", "-f", "{{/* only errors matter */}}")
	if err != nil {
		return s.compileErrors(string(stderr), err)
	}
	stdout, stderr, err := s.run("go", "vet", "-json")
	if err != nil {
		return s.compileErrors(string(stderr), err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		var packages map[string]map[string][]struct{ Posn, Message string }
		if err := decoder.Decode(&packages); err != nil {
			return nil, fmt.Errorf("go vet's output cannot be read: %w", err)
		}
		for _, byPass := range packages {
			for name, diagnostics := range byPass {
				for _, diagnostic := range diagnostics {
					at, _ := s.parse(diagnostic.Posn)
					findings = append(findings, passes.Finding(passes.Vet+"/"+name, at.File, at.Line, diagnostic.Message))
				}
			}
		}
	}
	return findings, nil
}

func (s *stock) parse(line string) (load.Error, bool) {
	match := placed().FindStringSubmatch(line)
	if match == nil {
		return load.Error{}, false
	}
	number, _ := strconv.Atoi(match[2]) // it is all digits
	return load.Error{File: s.inTree(match[1]), Line: number, Message: match[3]}, true
}

// compileErrors tells the faults of the code from those of the machine.
func (s *stock) compileErrors(said string, ended error) (findings []report.Finding, err error) {
	for line := range strings.Lines(said) {
		for _, sign := range []string{"GOPROXY=off", "go.sum", "no required module", "-mod="} {
			if strings.Contains(line, sign) {
				return nil, load.Missing(line)
			}
		}
		if failure, ok := s.parse(strings.TrimSpace(line)); ok && line[0] != '\t' && filepath.IsLocal(failure.File) {
			findings = append(findings, compileError(failure))
		}
	}
	if len(findings) == 0 {
		return nil, fmt.Errorf("go vet: %s", cmp.Or(textdiff.SingleSpaced(said), ended.Error()))
	}
	return findings, nil
}

func (s *stock) staticcheck() (findings []report.Finding, err error) {
	stdout, stderr, err := s.run("staticcheck", "-f", "json", "-fail", "none")
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		var diagnostic struct {
			Code, Message string
			Location      struct {
				File string
				Line int
			}
		}
		if err := decoder.Decode(&diagnostic); err != nil {
			return nil, fmt.Errorf("its output cannot be read: %w", err)
		}
		rule := passes.Staticcheck + "/" + diagnostic.Code
		if diagnostic.Code == passes.Staticcheck || strings.HasPrefix(diagnostic.Message, "malformed linter directive") {
			rule = passes.Directive
		} else if diagnostic.Code == "compile" || diagnostic.Code == "config" {
			// The code compiles, so the fault is in the tool's age or its settings.
			return nil, fmt.Errorf("%s: update staticcheck, or mend staticcheck.conf", diagnostic.Message)
		}
		findings = append(findings, passes.Finding(rule, s.inTree(diagnostic.Location.File), diagnostic.Location.Line, diagnostic.Message))
	}
	if err == nil || len(findings) > 0 && len(stderr) == 0 {
		return findings, nil
	}
	said, _, _ := strings.Cut(string(stderr), "\n")
	return nil, fmt.Errorf("%w: %s", err, said)
}
