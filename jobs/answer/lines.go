package answer

import (
	"regexp"
	"strings"
	"sync"

	"review/textdiff"
)

// findingLine matches `path:line: severity: [rule] text`, also in a list or
// with Markdown around the place.
var findingLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^\\s*(?:[-*•]\\s+|\\d+[.)]\\s+)?[`*]*([^:`*]+):(\\d+)(?:[-:]\\d+)?[`*]*:[`*]*\\s*([A-Za-z_ -]+):\\s*\\[([^\\]]+)\\]:?\\s*(\\S.*)$")
})

func findingLines(prose string) []Finding {
	var findings []Finding
	for _, line := range textdiff.Lines(prose) {
		if !strings.Contains(line, "]") {
			continue
		}
		if parts := findingLine().FindStringSubmatch(line); parts != nil {
			findings = append(findings, Finding{
				File: strings.TrimSpace(parts[1]), Line: scalar(parts[2]).number(), Severity: severity(parts[3]),
				Rule: ruleID(parts[4]), Message: strings.TrimSpace(parts[5]),
			})
		}
	}
	return findings
}
