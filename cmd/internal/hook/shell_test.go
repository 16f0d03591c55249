package hook

import (
	"fmt"
	"strings"
	"testing"
)

func summary(commits []plannedCommit) string {
	var parts []string
	for _, c := range commits {
		parts = append(parts, c.dir)
		for name, value := range [...]any{c.Add, c.Update, c.Remove, c.Only, c.Amend, c.accept} {
			if text := fmt.Sprint(value); text != "[]" && text != "false" && text != "" {
				parts = append(parts, []string{"add", "update", "remove", "only", "amend", "accept"}[name]+"="+text)
			}
		}
		if c.Message != nil {
			parts = append(parts, fmt.Sprintf("%q", c.Message.Text()))
		}
	}
	return strings.Join(parts, " ")
}

var commandLines = map[string]string{
	`ls -l`:                                   ``,
	`echo "git commit -m x"`:                  ``,
	`git log --grep commit`:                   ``,
	`git commit --dry-run`:                    ``,
	`git commit -m "unclosed`:                 ``,
	`git status && git commit -m 'Add a'`:     `/r "Add a"`,
	`git -c a.b=c -C sub commit -qm One -m 2`: `/r/sub "One\n\n2"`,
	`git add -A; git commit --message=x`:      `/r add=[:/] "x"`,
	`git add -u && git commit -nmx`:           `/r update=[:/] "x"`,
	`git commit -am x --amend`:                `/r update=[:/] amend=true "x"`,
	`git commit -m x -- a.go`:                 `/r update=[/r/a.go] only=true "x"`,
	`git rm -r old && git commit -C HEAD`:     `/r remove=[/r/old]`,

	`(cd a && git add '*.go' "b c") && /usr/bin/git commit -m "$(date)"`:  `/r add=[/r/a/*.go /r/a/b c]`,
	`git add $(ls) && git commit -m $NO_SUCH_VARIABLE`:                    `/r add=[:/]`,
	"git commit -m \"$(cat <<'EOF'\nUse `x` for $y\n\nWhy.\nEOF\n)\"":     "/r \"Use `x` for $y\\n\\nWhy.\"",
	"git commit -F - <<EOF\nFrom stdin\nEOF":                              `/r "From stdin"`,
	`bash -c 'cd /s && env REVIEW_ACCEPT=a,b git commit -m x'`:            `/s accept=a,b "x"`,
	`REVIEW_ACCEPT=test-deleted git commit --no-verify --author a -m "x"`: `/r accept=test-deleted "x"`,
}

func TestCommitsInCommandLines(t *testing.T) {
	for line, want := range commandLines {
		if got := summary(commitsIn(line, "/r")); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func FuzzCommitsIn(f *testing.F) {
	for line := range commandLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if got := summary(commitsIn(strings.ReplaceAll(line, "\x00", ""), "/r")); strings.Contains(got, unknown) {
			t.Errorf("an unknown word reached the plan: %q", got)
		}
	})
}
