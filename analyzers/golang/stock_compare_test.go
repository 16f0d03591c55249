package golang

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"review/analyzers/workspace"
	"review/cache"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/report"
)

var (
	repositories = flag.String("repos", "", "comma-separated Go repositories whose commits TestSameAsStock replays")
	commits      = flag.Int("commits", 40, "how many commits of each")
)

// TestSameAsStock holds our findings on real commits against those of the go vet
// and staticcheck on the PATH. It shares no code with the product's own use of them.
func TestSameAsStock(t *testing.T) {
	if *repositories == "" {
		t.Skip("needs -repos")
	}
	for source := range strings.SplitSeq(*repositories, ",") {
		t.Run(filepath.Base(source), func(t *testing.T) {
			repo := clone(t, source)
			options := workspace.Options{CacheDir: t.TempDir(), Store: cache.Open(t.TempDir()).Analysis}
			ids := strings.Fields(repo.Git("rev-list", "--no-merges", "-n", fmt.Sprint(*commits), "HEAD", "--", "*.go"))
			compared, agreed := 0, map[string]int{}
			for _, id := range slices.Backward(ids) {
				repo.Git("checkout", "-qf", id)
				// Well-kept projects have few findings under their own settings.
				repo.Stage(gittest.Files{"staticcheck.conf": `checks = ["all"]`})
				repo.Git("commit", "-q", "--amend", "--no-edit")
				t.Run(id[:10], func(t *testing.T) {
					for _, rule := range compareWithStock(t, repo, gitsrc.Spec{Revision: "HEAD"}, options) {
						agreed[rule]++
					}
					compared++
				})
			}
			t.Logf("%d of %d commits compared; findings in common: %v", compared, len(ids), agreed)
		})
	}
}

// compareWithStock fails the test if the findings on the added lines of the
// checked-out change differ, and returns the rules of those in common.
func compareWithStock(t *testing.T, repo *gittest.Repo, spec gitsrc.Spec, options workspace.Options) (agreed []string) {
	t.Helper()
	change := describe(t, repo, spec)
	added := func(file string, line int) bool { return change.File(file) != nil && change.File(file).Adds(line) }
	packages := map[string][]string{} // by module
	for _, file := range change.Files {
		if strings.HasSuffix(file.Path, ".go") && !file.Deleted() && !strings.Contains(file.Path, "testdata/") && file.Path[0] != '_' {
			dir := filepath.Join(repo.Dir, path.Dir(file.Path))
			gomod, _ := runIn(dir, "go", "env", "GOMOD")
			module := filepath.Dir(strings.TrimSpace(string(gomod)))
			if built, _ := runIn(dir, "go", "list", "-test", "-deps", "."); len(built) > 0 {
				packages[module] = append(packages[module], dir)
			}
		}
	}
	if len(packages) == 0 {
		t.Skip("it touches no package that builds")
	}
	theirs := map[string]string{}
	for module, dirs := range packages {
		_, _ = runIn(module, "go", "list", "-e", "-test", "-deps", "./...") // downloads what importers need
		found, err := stockFindings(module, dirs)
		if err != nil {
			t.Skip(err)
		}
		for _, f := range found {
			if file, _ := filepath.Rel(repo.Dir, f.File); added(filepath.ToSlash(file), f.Line) {
				theirs[fmt.Sprintf("%s:%d %s", filepath.ToSlash(file), f.Line, f.Rule)] = f.Rule
			}
		}
	}
	result := Analyze(t.Context(), change, options)
	if len(result.Failed) > 0 {
		t.Error(result.Failed)
	}
	shared, _ := runIn(repo.Dir, "go", "tool", "vet", "help")
	ours := map[string]string{}
	for _, f := range result.Findings {
		if pass, ofVet := strings.CutPrefix(f.Rule, "go-vet/"); !ofVet || bytes.Contains(shared, []byte("\n    "+pass+" ")) {
			ours[fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Rule)] = f.Message
		}
	}
	for _, finding := range slices.Sorted(maps.Keys(ours)) {
		if theirs[finding] == "" {
			t.Errorf("only we report %s: %s", finding, ours[finding])
		}
	}
	for finding, rule := range theirs {
		if _, found := ours[finding]; found {
			agreed = append(agreed, rule)
		} else {
			t.Errorf("we miss %s", finding)
		}
	}
	return agreed
}

func clone(t *testing.T, source string) *gittest.Repo {
	repo := gittest.New(t)
	repo.Git("clone", "-qs", source, "clone")
	repo.Dir = filepath.Join(repo.Dir, "clone")
	return repo
}

func runIn(dir, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %.300s", program, err, stderr.String())
	}
	return out, err
}

func stockFindings(module string, dirs []string) (findings []report.Finding, err error) {
	out, err := runIn(module, "go", append([]string{"vet", "-json"}, dirs...)...)
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var packages map[string]map[string][]struct{ Posn string }
		err = decoder.Decode(&packages)
		for _, byPass := range packages {
			for pass, diagnostics := range byPass {
				for _, diagnostic := range diagnostics {
					f := report.Finding{Rule: "go-vet/" + pass}
					_, _ = fmt.Sscanf(strings.ReplaceAll(diagnostic.Posn, ":", " "), "%s %d", &f.File, &f.Line)
					findings = append(findings, f)
				}
			}
		}
	}
	if err != nil {
		return nil, err
	}
	out, err = runIn(module, "staticcheck", append([]string{"-f", "json", "-fail", "none"}, dirs...)...)
	if len(out) > 0 { // an idle directive sets the status whatever -fail says
		err = nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var diagnostic struct {
			Code     string
			Location report.Finding
		}
		err = decoder.Decode(&diagnostic)
		diagnostic.Location.Rule = "staticcheck/" + strings.Replace(diagnostic.Code, "staticcheck", "directive", 1)
		findings = append(findings, diagnostic.Location)
	}
	return findings, err
}
