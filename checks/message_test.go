package checks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

// repoWithMessages has a commit for each message, and a staged change.
func repoWithMessages(t *testing.T, messages []string) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	repo.Commit("Start the project\n\nIt has to start somewhere.", gittest.Files{
		"lexer.go":           "package p\n\nfunc ScanToken() {}\n",
		"docs/old_design.md": "The build writes out/report.json.\n",
	})
	repo.Import(messages, func(i int) gittest.Files { return gittest.Files{"count.txt": fmt.Sprint(i)} })
	repo.Stage(gittest.Files{"parser.go": "package p\n\nfunc parseHeader() {}\n" + strings.Repeat("\n", 60)})
	return repo
}

// expectOfMessages runs a rule on messages that it must catch and must spare.
func expectOfMessages(t *testing.T, rule string, repo *gittest.Repo, caught, spared []string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "message")
	for i, message := range slices.Concat(caught, spared) {
		if err := os.WriteFile(file, []byte(message), 0o600); err != nil {
			t.Fatal(err)
		}
		if found := findingsOf(t, rule, repo, gitsrc.Spec{MessageFile: file}); len(found) == 1 != (i < len(caught)) {
			t.Errorf("%q: got %v", message, found)
		}
	}
}

func times(n int, messages ...string) []string { return slices.Repeat(messages, n) }

func TestMessageLowEntropy(t *testing.T) {
	expectOfMessages(t, "message-low-entropy", repoWithMessages(t, nil), []string{
		strings.Repeat("asdf", 12), strings.Repeat(".", 50), "wip\n\n" + strings.Repeat("wip ", 20),
	}, []string{
		"aaaa", "Read the header before the body is parsed", "Исправить обработку ошибок при открытии базы", "修复解析器在读取空文件时崩溃的问题",
		"Speed up the parser\n\n" + strings.Repeat("=", 200) + "\nbefore" + strings.Repeat(" ", 200) + "after",
		"fixup! " + strings.Repeat("asdf", 12),
	})
}

func TestMessageBoilerplate(t *testing.T) {
	var updates strings.Builder
	for i := range 40 {
		fmt.Fprintf(&updates, "- Update example.com/module%d from 1.2.%d to 1.3.0\n", i, i)
	}
	expectOfMessages(t, "message-boilerplate", repoWithMessages(t, nil), []string{
		"Improve things\n\n" + strings.Repeat("This commit improves the quality of the code.\n", 20),
	}, []string{
		"Improve things\n\n" + strings.Repeat("Much better.\n", 5),
		"Update the modules\n\n" + updates.String(),
		"Update the translations (#7)" + strings.Repeat("\n\n* New translations for the guide", 40),
		"Stop the recursion\n\n```\n" + strings.Repeat("at Parser.parse(Parser.java)\n", 40) + "```",
	})
}

func TestMessageCommonWords(t *testing.T) {
	past := times(34, "Fix the parser", "Update the lexer", "Tidy up")
	expectOfMessages(t, "message-common-words", repoWithMessages(t, past),
		[]string{"fix", "Fix fix.", "update\n\nSigned-off-by: A <a@example.com>"},
		[]string{"Fix the parser", "Fix overflow", "Fix 12", "Fix\n\nThe count was wrong.", "修复崩溃"})
	expectOfMessages(t, "message-common-words", repoWithMessages(t, past[:50]), nil, []string{"fix"})
}

func TestMessageFrustration(t *testing.T) {
	expectOfMessages(t, "message-frustration", repoWithMessages(t, nil),
		[]string{"oops", "Whoops!", "damn it, again", "parser: oops, forgot the file", "fix this damn thing", "ARGH", "Oops (#12)", "ugh, I messed up :("},
		[]string{"Fix kernel oops", `Reword the "oops" page`, "Rename oops_handler", "Add `damn` to the filter", "Unroll loops", "oops fix latex expression", "Enforce the column limit. Grr.",
			"Oops, restore the bounds check when reading headers", "fix tokenizer omg", "oops. quick gemspec fix"})
}

func TestMessageNotImperative(t *testing.T) {
	expectOfMessages(t, "message-not-imperative", repoWithMessages(t, times(10, "Count on")),
		[]string{"Added a parser", "parser: fixing the header", "fix(api)!: made it faster", "[core] We need a parser", "I broke it", "🐛 Fixed it", "fix: adding a parser"},
		[]string{"Add a parser", "Embed the table", "Speed up parsing", "Bring back the lexer", "logging: add levels", "fix(ui): pricing display", "fix: Rotated arrows overlap", "feat: rounded corners", "String keys are allowed", "NewThing returns nil", "添加解析器"})
	expectOfMessages(t, "message-not-imperative", repoWithMessages(t, times(5, "Counted on", "Adds one", "Count on")), nil, []string{"Added a parser"})
	expectOfMessages(t, "message-not-imperative", repoWithMessages(t, times(5, "docs updated", "Count on")), nil, []string{"Added a parser"})
}

func TestMessageNoBody(t *testing.T) {
	repo := repoWithMessages(t, times(10, "Count on\n\nIt was too low."))
	expectOfMessages(t, "message-no-body", repo,
		[]string{"Add a parser", "Add a parser\n\nSigned-off-by: A <a@example.com>"}, []string{"Add a parser\n\nHeaders need one."})
	repo.Stage(gittest.Files{"parser.go": "package p\n", "go.sum": strings.Repeat("line\n", 100)})
	expectOfMessages(t, "message-no-body", repo, nil, []string{"Add a parser"})
	expectOfMessages(t, "message-no-body", repoWithMessages(t, times(10, "Count on")), nil, []string{"Add a parser"})
}

func TestMessageLongBody(t *testing.T) {
	words := strings.Repeat("word ", 160)
	expectOfMessages(t, "message-long-body", repoWithMessages(t, times(10, "Count on")),
		[]string{"Add a parser\n\n" + words}, []string{"Add a parser\n\n" + words[:700], "Add a parser\n\nIt printed:\n\n    " + words})
	expectOfMessages(t, "message-long-body", repoWithMessages(t, times(5, "Count on", "Count\n\n"+words)), nil, []string{"Add a parser\n\n" + words})
}

func TestMessageNamesUnknown(t *testing.T) {
	expectOfMessages(t, "message-names-unknown", repoWithMessages(t, []string{"Remove readFooter"}), []string{
		"Add parseHeaders2", "Add parse_footer", "Call flush() first", "Add `frobnicate`", "Add src/footer.go", "Add ParseFooter", "Call parseFooter(text)", "lexer: parse_footer: stop early", "Add it\n\nIt calls p.skipBlanks.",
		"Add it\n\nreadAll is gone.", "Add it\n\nAll the work is done by parseHeder.", "Speed up parseFooter", "Add it\n\nThe new helper, parse_footer, does the work.",
		"Add it\n\n* Add parse_footer\n\n* Tidy", "Add it (#7)\n\n* Add parse_footer\n* Tidy", "Add parse_footer (#7)\n\n* Start\n\n* Tidy",
	}, []string{
		"Add parseHeader", "Call scanToken()", "Follow docs/old_design.md", "Fill out/report.json", "Replace readFooter", "Split lexer.go",
		"Support gRPC on macOS, macOS11, GitHub, x86_64 and Node.js", "Read and/or write", "Add it\n\nSee https://example.com/some_page/a.md by @some_one.",
		"Add it\n\n    panic in runtime.goPanic()", "Add it\n\nThe kernel has a bug where posix_spawn hangs.", "Add the NewXxx functions",
		"Follow Old-Design.md", "Fill build/report.json", "Add it\n\nIt is a field, instead of adding pre_merge.",
		"Fix a ZeroDivisionError", "Enable disallow_untyped_calls", "Use Mock(<some_handler>)",
		"Add -DSTATIC_BUILD", "Ignore .tool/run_state.lock", "Silence the unused_result warning", "Add it\n\nIt now respects NO_COLOR.",
		"Add it (#7)\n\n* Add parse_footer\n\n* Inline it", "Log the `buffers` branch", "Use `CRLF`", "Rename the getXYZ tests", "Call someRule()",
		":nail_care:", "Update fr_FR", "Drop branch more_tests", "Allow parseHeader(list, 'account_id')", "Test the isType functions", "Apply a fix from DoDoEnt", "Add readFixed... helpers",
		"Add a ?column_contains= filter", "Run apiDump", "Add a tutorial [kubeCon]", "Match the style of ReadBuf", "Put names in `backticks`", "Add WithXFromContext",
		"Add parse_header", "Add it\n\nIt avoids having yet again to add parseHeader2.", "Add it\n\n**Next steps**\n\n- Add parse_footer",
		"Add it\n\nThe height is bottom - container_top.", "Add it\n\n```md\n```py\nparse_footer()\n```", "Add it\n\n<!-- stack_entry_end -->", "fix(thread): restart with SpringContext", "Add it\n\nBenchmark_Parse 119 107", "Add it\n\nAdded a rule (proto_share).",
	})
}
