package checks

import (
	"slices"
	"strings"
	"sync"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
	"review/textdiff/secret"
)

var secretAdded = &Check{
	Rule: criteria.Rule{
		ID: "secret-added", Severity: criteria.MustFix,
		Summary: "An added line holds a credential.",
		Detail: "Once pushed, it stays in every clone. The rule reads all added text, generated and excluded files too, for private keys, " +
			"tokens in their issuers' formats, and random values under a name such as `password`, in a URL or in an authorization header. " +
			"The value is never printed, cached or sent. Checksums, placeholders and documented example keys are spared. " +
			"In tests and fixtures it is a note, once a file. In documentation and examples, so is anything but an issuer's token. " +
			"So are a Firebase app's key and an Algolia search key, which every user is sent. " +
			"Where it would be a note, a token with a typed run such as 123456 is spared. Text in base64 is judged by what it says.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		for file := range in.textFiles() {
			findings = append(findings, secretsIn(in, file)...)
		}
		return findings
	},
}

func secretsIn(in *Input, file *gitsrc.File) (findings []report.Finding) {
	const armourLines = 4 // a key's opening line and headers, which may be old
	old := sync.OnceValue(func() map[string]bool {
		text, values := in.Whole(file.Old).Text, map[string]bool{}
		for _, match := range secret.Find(text) {
			values[text[match.Start:match.End]] = true
		}
		return values
	})
	isFirebase := sync.OnceValue(func() bool {
		return textdiff.HoldsAny(file.New.Text, ".firebaseapp.com", "mobilesdk_app_id", "google_app_id", "messagingsenderid")
	})
	reported, noted := 0, false
	start, passed := 0, 0 // bytes and lines, to slice the text and spare a copy
	for _, hunk := range file.Hunks {
		above := max(0, hunk.NewStart-1-armourLines)
		start, passed = start+bytesIn(file.New.Lines[passed:above]), above
		text := file.New.Text[start : start+max(0, bytesIn(file.New.Lines[above:hunk.NewEnd()-1])-1)]
		for _, match := range secret.Find(text) {
			line, value := above+match.Line, text[match.Start:match.End]
			if line < hunk.NewStart || line == reported || old()[value] {
				continue
			}
			reported = line
			severity := criteria.MustFix
			if servesTests(in, file, line) || isForShow(in, file, line, match, isFirebase) {
				// A file of test vectors is one thing to know.
				if noted || secret.IsTyped(value) {
					continue
				}
				severity, noted = criteria.Note, true
			}
			findings = append(findings, report.Finding{
				File: file.Path, Line: line, Severity: severity, Snippet: maskedLine(file.New.Line(line), value),
				Message: "this line adds a credential (" + match.Kind + ")",
				Fix:     "Read it from the environment or a secret store. If it was ever pushed, revoke it.",
			})
		}
	}
	return findings
}

// bytesIn counts a line end for each line.
func bytesIn(lines []string) (size int) {
	for _, line := range lines {
		size += len(line) + 1
	}
	return size
}

func maskedLine(line, value string) string {
	return strings.TrimSpace(secret.Redact(strings.ReplaceAll(line, value, secret.Mask)))
}

// servesTests reports whether a line is in a test or in data for tests.
func servesTests(in *Input, file *gitsrc.File, line int) bool {
	if reviewed := in.File(file.Path); reviewed != nil {
		if decl := reviewed.Outline.At(line); decl != nil && decl.Testing {
			return true
		}
	}
	return outline.IsTest(file.Path) || outline.IsFixture(file.Path) || slices.ContainsFunc(outline.Words(file.Path), func(word string) bool {
		return isListed(" test tests testing testutil spec mock mocks cassettes ", word)
	})
}

// isForShow reports whether a credential illustrates something, or is published by design.
func isForShow(in *Input, file *gitsrc.File, line int, match secret.Match, isFirebase func() bool) bool {
	if match.Kind == secret.GoogleKey {
		return isFirebase()
	}
	if text := file.New.Line(line); match.Guessed && textdiff.HoldsAny(text, "apikey", "search") && !textdiff.HoldsAny(text, "admin", "write") {
		const reach = 5
		if textdiff.HoldsAny(strings.Join(file.New.Lines[max(0, line-1-reach):line], "\n"), "algolia", "docsearch") {
			return true
		}
	}
	if reviewed := in.File(file.Path); match.Guessed && reviewed != nil && reviewed.Outline != nil {
		if around := outline.CommentsWithin(reviewed.Outline.Comments, line, line); len(around) > 0 && around[0].Start < line && isDocComment(source{file.Path, file.New.Lines}, around[0]) {
			return true
		}
	}
	return (match.Guessed || match.Kind == secret.PrivateKey) && isDocumentation(file.Path)
}

func isDocumentation(file string) bool {
	return outline.IsDocument(file) ||
		hasWord(file, " doc docs example examples sample samples ") && outline.Language(file) != "java" && outline.Language(file) != "kotlin" // com/example is a package
}
