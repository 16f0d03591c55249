package analyzers

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"sync"
	"time"

	"review/analyzers/workspace"
	"review/gitsrc"
)

// Status says whether an analyser can run here.
type Status struct {
	ID     string
	Usable bool
	// Detail is its version and place, or how to make it usable.
	Detail string
}

// goCommand stands in the survey for the analysers that run in this process.
var goCommand = tool{id: "go", program: "go", versionFlag: "version", install: "get it from https://go.dev/dl"}

// Survey looks for every analyser as a review of the tree would. Outside a
// repository, repo and tree are nil.
func Survey(ctx context.Context, repo *gitsrc.Repo, tree *gitsrc.Tree, trusted bool) []Status {
	const patience = 20 * time.Second // Python starts slowly on a cold disk
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("it did not print its version in time"))
	defer cancel()
	all := append([]*tool{&goCommand}, tools...)
	statuses := make([]Status, len(all))
	var group sync.WaitGroup
	for i, t := range all {
		group.Go(func() {
			call := &invocation{ctx: ctx, unit: unit{Dir: "."}, tool: t, repo: repo, tree: tree, trusted: trusted}
			detail, err := call.describe()
			if statuses[i] = (Status{t.id, true, detail}); err != nil {
				statuses[i] = Status{t.id, false, err.Error()}
			}
		})
	}
	group.Wait()
	return statuses
}

// describe asks the program for its version, away from any project's settings.
func (c *invocation) describe() (string, error) {
	if err := c.permit(); err != nil {
		return "", err
	}
	empty, err := os.MkdirTemp("", "review-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(empty)
	c.folder = &workspace.Folder{Dir: empty}
	out, err := c.exec(cmp.Or(c.tool.versionFlag, "--version"))
	version := regexp.MustCompile(`\d+[.-]\d[\w.-]*`).FindString(out.stdout)
	if err == nil && (out.status != 0 || version == "") {
		err = c.crash(out)
	}
	return version + " at " + c.program, err
}
