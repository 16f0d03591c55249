package checks

import (
	"path"
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff/secret"
)

var secretAdded = &Check{
	Rule: criteria.Rule{
		ID: "secret-added", Severity: criteria.MustFix,
		Summary: "An added line holds a credential.",
		Detail: "Once pushed, it stays in every clone. The rule reads all added text, generated and excluded files too, for private keys, " +
			"tokens in their issuers' formats, and random values under a name such as `password`, in a URL or in an authorization header. " +
			"The value is never printed, cached or sent. Checksums, placeholders and documented example keys are spared. " +
			"In tests and fixtures it is a note, once a file. In documentation and examples, so is anything but an issuer's token.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		for _, file := range in.Change.Change.Files {
			if len(file.Hunks) == 0 {
				continue
			}
			// The whole text is read, as a key's armour may be on an old line.
			reported, noted := 0, false
			for _, match := range secret.Find(file.New.Text) {
				value := file.New.Text[match.Start:match.End]
				if match.Line == reported || !file.Adds(match.Line) || strings.Contains(file.Old.Text, value) {
					continue
				}
				reported = match.Line
				finding := report.Finding{
					File: file.Path, Line: match.Line, Snippet: maskedLine(file.New.Line(match.Line), value),
					Message: "this line adds a credential (" + match.Kind + ")",
					Fix:     "Read it from the environment or a secret store. If it was ever pushed, revoke it.",
				}
				if servesTests(in, file, match.Line) || (match.Guessed || match.Kind == secret.PrivateKey) && isDocumentation(file.Path) {
					if noted { // a file of test vectors is one thing to know
						continue
					}
					finding.Severity, noted = criteria.Note, true
				}
				findings = append(findings, finding)
			}
		}
		return findings
	},
}

func maskedLine(line, value string) string {
	return strings.TrimSpace(secret.Redact(strings.ReplaceAll(line, value, secret.Mask)))
}

// servesTests reports whether a line is in a test or in data for tests.
func servesTests(in *Input, file *gitsrc.File, line int) bool {
	if reviewed := in.File(file.Path); reviewed != nil {
		if decl := reviewed.Outline.At(line); decl != nil && decl.Kind == outline.Test {
			return true
		}
	}
	return outline.IsTest(file.Path) || outline.IsFixture(file.Path) || slices.ContainsFunc(outline.Words(file.Path), func(word string) bool {
		return isListed(" test tests testing testutil spec mock mocks cassettes ", word)
	})
}

func isDocumentation(file string) bool {
	return isListed(" .md .mdx .rst .adoc ", path.Ext(file)) || slices.ContainsFunc(outline.Words(file), func(word string) bool {
		return isListed(" doc docs example examples sample samples ", word)
	}) && outline.Language(file) != "java" && outline.Language(file) != "kotlin" // com/example is a package
}
