package gittest

import (
	"fmt"
	"strings"

	"review/gitsrc/child"
)

// Import adds a commit for each message on top of main, with one git process,
// and checks the last one out.
func (r *Repo) Import(messages []string, files func(i int) Files) {
	r.t.Helper()
	var stream strings.Builder
	for i, message := range messages {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter test <test@example.com> now\ndata %d\n%s\n", len(message), message)
		if i == 0 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		for name, text := range files(i) {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(text), text)
		}
	}
	cmd := child.Command(r.t.Context(), "git", "fast-import", "--quiet", "--date-format=now")
	cmd.Dir, cmd.Stdin = r.Dir, strings.NewReader(stream.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("git fast-import: %v\n%s", err, out)
	}
	r.Git("reset", "-q", "--hard")
}
