package gitsrc

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"review/gitsrc/child"
)

// Draft is a commit that Scratch makes.
type Draft struct {
	Message string
	// Files maps paths to their new text. An empty text removes a file.
	Files map[string]string
}

// Scratch makes a bare repository of the commits in the empty folder dir. The
// same drafts always give the same commits.
func Scratch(ctx context.Context, dir string, drafts []Draft) error {
	var stream strings.Builder
	data := func(text string) { fmt.Fprintf(&stream, "data %d\n%s\n", len(text), text) }
	for i, draft := range drafts {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter review <review@example.com> %d +0000\n", 1_000_000_000+i)
		data(draft.Message)
		for _, file := range slices.Sorted(maps.Keys(draft.Files)) {
			if draft.Files[file] == "" {
				fmt.Fprintf(&stream, "D %s\n", strconv.Quote(file))
				continue
			}
			fmt.Fprintf(&stream, "M 100644 inline %s\n", strconv.Quote(file))
			data(draft.Files[file])
		}
	}
	for _, args := range [][]string{{"init", "--quiet", "--bare", "--template=", "--initial-branch=main"}, {"--git-dir=.", "fast-import", "--quiet"}} {
		cmd := child.Command(ctx, "git", args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(stream.String())
		if said, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("making a repository: %w: %s", err, strings.TrimSpace(string(said)))
		}
	}
	return nil
}
