package criteria

import (
	"slices"
	"strings"
	"unicode"
)

// StaticcheckRuns reports whether the list of checks in a staticcheck.conf
// switches on a check, or all that a pattern such as SA1* stands for. The last
// entry that selects it decides.
func StaticcheckRuns(checks []string, check string) bool {
	for _, entry := range slices.Backward(checks) {
		pattern, off := strings.CutPrefix(strings.ToUpper(entry), "-")
		prefix, isGlob := strings.CutSuffix(pattern, "*")
		rest, opens := strings.CutPrefix(check, prefix)
		// S* selects S1000 but not SA1000.
		if pattern == "ALL" || pattern == "*" || pattern == check || isGlob && opens && !strings.ContainsFunc(rest, unicode.IsLetter) {
			return !off
		}
	}
	return false
}
