package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"review/gitsrc/gittest"
	"review/jobs/provider/providertest"
	"review/report"
)

// findsMean is a model that reports faultyMean wherever it is an item.
func findsMean(request providertest.Request) modelResponse {
	switch {
	case request.Verifies():
		return modelResponse{Text: upheld}
	case strings.Contains(request.System, "nil-or-bounds") && strings.Contains(request.Prompt, "+\treturn total / len(values)"):
		return modelResponse{Text: meanFinding}
	}
	return providertest.Clean(request)
}

// withGo lets the Go analysers use the machine's build cache.
func (p *meanProject) withGo() {
	folder, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		p.t.Fatal(err)
	}
	p.env = append(p.env, "GOPROXY=off", "GOCACHE="+strings.TrimSpace(string(folder)))
}

// whole returns the report of a review by every stage, less what it cost.
func (p *meanProject) whole(args ...string) (got report.Report) {
	p.t.Helper()
	stdout, stderr, status := p.run("", append([]string{"--json", "--provider", "api"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 {
		p.t.Errorf("status %d, %v: %s", status, err, stderr)
	}
	got.Usage = report.Usage{}
	return got
}

func (p *meanProject) start(args ...string) *exec.Cmd {
	cmd := exec.Command("review", append([]string{"--provider", "api"}, args...)...)
	cmd.Dir, cmd.Env = p.Dir, p.env
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	return cmd
}

// contents reads every file in a folder and below it.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestPlantedFaultsAreFoundOnceAndFollowTheirLines(t *testing.T) {
	const body = "(values []int) (sum int) {\n\tfor i, v := range values {\n\t\tif v > 0 && i%2 == 0 {\n\t\t\tsum += v * i\n\t\t} else if v < -10 {\n\t\t\tsum -= v / (i + 1)\n\t\t}\n\t}\n\treturn sum + len(values)\n}\n"
	const old = "package stats\n\nfunc Weigh" + body + "\nfunc Old(a int) int {\n\ta = a\n\treturn a\n}\n"
	planted := gittest.Files{
		"mean.go":      faultyMean,
		"old.go":       old + "\nfunc Score" + body,
		"same.go":      "package stats\n\nfunc Same(a int) bool {\n\ta = a\n\treturn a == a\n}\n",
		"mean_test.go": "package stats\n\nimport \"testing\"\n\nfunc TestMean(t *testing.T) {\n\tif got := Mean(1, []int{1}); got != got {\n\t\tt.Fatal(got)\n\t}\n}\n",
	}
	p := newMeanProject(t)
	p.withGo()
	p.Commit("Start", gittest.Files{"go.mod": "module stats\n\ngo 1.22\n", "old.go": old, "mean.go": ""})
	p.Stage(planted)
	server := p.serve(findsMean)
	first := p.whole()
	var places []string
	for _, f := range first.Findings {
		places = append(places, f.Place()+" "+f.Rule)
	}
	want := []string{"mean.go:4 nil-or-bounds", "mean_test.go:6 assertion-always-true", "old.go:19 duplicate-body", "same.go:4 go-vet/assign", "same.go:5 staticcheck/SA4000"}
	if first.Status != report.Complete || !slices.Equal(places, want) {
		t.Fatalf("%s: %q; failed: %v", first.Status, places, first.Failed)
	}
	asked := len(server.Requests())
	if again := p.whole(); !reflect.DeepEqual(again, first) {
		t.Errorf("again: %+v", again)
	}
	for name, text := range planted {
		planted[name] = strings.Replace(text, "\n", "\n\n\n", 1)
	}
	p.Stage(planted)
	for i := range first.Findings {
		first.Findings[i].Line += 2
	}
	moved := p.whole()
	if !slices.EqualFunc(moved.Findings, first.Findings, func(a, b report.Finding) bool { return a.ID == b.ID && a.Line == b.Line }) {
		t.Errorf("moved: %+v", moved.Findings)
	}
	if len(server.Requests()) != asked {
		t.Errorf("%d requests after the first run", len(server.Requests())-asked)
	}
}

func TestTwentyReviewsShareOneCache(t *testing.T) {
	p := newMeanProject(t)
	server := p.serve(findsMean)
	reports := make([]report.Report, 20)
	var group sync.WaitGroup
	for i := range reports {
		group.Go(func() { reports[i] = p.whole() })
	}
	group.Wait()
	asked := len(server.Requests())
	for _, got := range append(reports, p.whole()) {
		expectMeanFinding(t, got)
	}
	if len(server.Requests()) != asked {
		t.Error("an answer was lost")
	}
}

func TestAKilledReviewSpoilsNothing(t *testing.T) {
	p := newMeanProject(t)
	p.serve(findsMean)
	p.Write(gittest.Files{"untracked.txt": "Not staged.\n"})
	before, started := contents(t, p.Dir), time.Now()
	want := p.whole("--worktree")
	expectMeanFinding(t, want)
	whole, random := time.Since(started), rand.New(rand.NewPCG(1, 1))
	for round := range 12 {
		if round%2 == 0 {
			p.run("", "cache", "clear")
		}
		cmd := p.start("--worktree", "--fresh")
		time.Sleep(time.Duration(random.Float64() * float64(whole)))
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may have ended by itself
		if got := p.whole("--worktree"); !reflect.DeepEqual(got, want) || !maps.Equal(contents(t, p.Dir), before) {
			t.Fatalf("round %d changed the repository or the report: %+v", round, got)
		}
	}
}

func TestAnInterruptKeepsTheAnswersThatArrived(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C there")
	}
	p := newMeanProject(t)
	verifying := make(chan struct{})
	server := p.serve(func(request providertest.Request) modelResponse {
		if request.Number == 2 {
			close(verifying)
			return modelResponse{Delay: time.Hour}
		}
		return findsMean(request)
	})
	cmd := p.start("--only", "defects")
	<-verifying
	_, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() // the status tells
	if status := cmd.ProcessState.ExitCode(); status != exitInterrupted {
		t.Errorf("status %d", status)
	}
	expectMeanFinding(t, p.whole("--only", "defects"))
	if asked := server.Requests(); len(asked) != 3 || !asked[2].Verifies() {
		t.Errorf("%d requests, want the verdict alone to be asked again", len(asked))
	}
}

func TestAWarmCacheAndNoCacheGiveOneReport(t *testing.T) {
	p := newMeanProject(t)
	p.withGo()
	p.serve(findsMean)
	p.Commit("Start", gittest.Files{"go.mod": "module stats\n\ngo 1.22\n"})
	writeBelow(t, p.home, "file", "No folder can be made below a file.")
	uncached := *p
	uncached.env = append(slices.Clone(p.env), "REVIEW_CACHE_DIR="+p.home+"/file/cache")
	texts := []string{
		"package stats\n",
		"package stats\n\nfunc use%d() int { return Mean(1, nil) }\n",
		"package stats\n\nfunc Keep%d(a int) int {\n\ta = a // TODO\n\treturn a\n}\n",
		"package stats\n\nfunc Sum%d(values []int) (sum int) {\n\tfor i, v := range values {\n\t\tif v > 0 && i > 2 {\n\t\t\tsum += v * i\n\t\t} else if v < -10 {\n\t\t\tsum -= v / (i + 1)\n\t\t}\n\t}\n\treturn sum + len(values)\n}\n",
	}
	means := []string{faultyMean, "\n\n" + faultyMean, "package stats\n\nfunc Mean(total int) int { return total }\n"}
	random, found := rand.New(rand.NewPCG(2, 2)), map[string]bool{}
	for round := range 10 {
		files := gittest.Files{"mean.go": means[random.IntN(len(means))]}
		for range 2 {
			n := random.IntN(4)
			files[fmt.Sprintf("f%d.go", n)] = strings.Replace(texts[random.IntN(len(texts))], "%d", fmt.Sprint(n), 1)
		}
		p.Stage(files)
		warm, cold := p.whole(), uncached.whole()
		if !reflect.DeepEqual(warm, cold) {
			t.Fatalf("round %d:\nwarm %+v\ncold %+v", round, warm, cold)
		}
		for _, f := range warm.Findings {
			found[f.Rule] = true
		}
		if random.IntN(2) == 0 {
			p.Commit("Go on", nil)
		}
	}
	if len(found) < 4 {
		t.Errorf("the changes were too tame: %v", found)
	}
}
