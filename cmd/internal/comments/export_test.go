package comments

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"pgregory.net/rapid"

	"review/report"
)

func TestNoTextChangesTheExportsStructure(t *testing.T) {
	pieces := []string{"`", "```", "````", "~~~", "\n", "\n\n", "\r", "# Title", "<!--", "<pre>", "===", "    ", "x", "\x1b[2J"}
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "text"), "")
		thread := Thread{
			Comment{Post: Post{Author: text, Body: text}, Type: Bug, Anchor: Anchor{Line: 1, Snippet: text}},
			Place{File: "a." + text, Line: 1},
		}
		findings := &report.Report{Result: report.Result{Findings: []report.Finding{{File: text, Rule: text, Message: text, Snippet: text}}}}
		exported := Export(Target{Selection: Selection{Branch: text}}, Notes{Summary: text, Threads: []Thread{thread}}, findings)
		var shape []string
		for block := range parser.New().Parse([]byte(exported)).Children() {
			shape = append(shape, block.Kind().String())
			if code, ok := block.(*ast.CodeBlock); ok && code.Value.Str([]byte(exported)) != report.InertLines(text)+"\n" {
				t.Fatalf("a snippet was altered:\n%s", exported)
			}
		}
		const want = "Heading Paragraph Heading Blockquote Heading Heading CodeBlock Paragraph Blockquote Heading Paragraph Heading CodeBlock Blockquote"
		if strings.Join(shape, " ") != want || strings.ContainsAny(exported, "\r\x1b") {
			t.Fatalf("blocks %v in:\n%s", shape, exported)
		}
	})
}

func TestExportMasksSecrets(t *testing.T) {
	token := "ghp_" + "8fK2mQx7Lp0Zr4Tn9VbW3cYd6HsJ1aEuGo5i"
	thread := Thread{Comment: Comment{Post: Post{Body: "Remove " + token}, Anchor: Anchor{Snippet: `key := "` + token + `"`}}}
	if exported := Export(Target{}, Notes{Threads: []Thread{thread}}, &report.Report{}); strings.Contains(exported, token) {
		t.Error(exported)
	}
}
