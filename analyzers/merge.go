package analyzers

import (
	"slices"
	"strings"

	"review/criteria"
	"review/report"
)

// synonyms are rules of different tools that report the same fault.
var synonyms = [][]string{
	{"go-vet/appends", "staticcheck/SA4021"},
	{"go-vet/assign", "staticcheck/SA4018"},
	{"go-vet/bools", "staticcheck/SA4000"},
	{"go-vet/httpresponse", "staticcheck/SA5001"},
	{"go-vet/ifaceassert", "staticcheck/SA5010"},
	{"go-vet/nilness", "staticcheck/SA5011", "staticcheck/SA4031", "staticcheck/SA5000"},
	{"go-vet/printf", "staticcheck/SA5009", "staticcheck/SA1006"},
	{"go-vet/sigchanyzer", "staticcheck/SA1017"},
	{"go-vet/sortslice", "staticcheck/SA1028"},
	{"go-vet/structtag", "staticcheck/SA5008"},
	{"go-vet/testinggoroutine", "staticcheck/SA2002"},
	{"go-vet/unmarshal", "staticcheck/SA1014"},
	{"go-vet/unusedresult", "staticcheck/SA4017"},
	{"go-vet/unusedwrite", "staticcheck/SA4005"},
	{"go-vet/waitgroup", "staticcheck/SA2000"},
	{"mypy/name-defined", "mypy/used-before-def", "ruff/F821", "ruff/F823"},
	{"mypy/no-redef", "ruff/F811"},
	{"mypy/syntax", "ruff/invalid-syntax", "ruff/E999"},
	{"mypy/str-format", "ruff/F501", "ruff/F505", "ruff/F507", "ruff/F509", "ruff/F521", "ruff/F523", "ruff/F524"},
	{"mypy/no-untyped-def", "ruff/ANN001", "ruff/ANN201", "ruff/ANN202"},
}

// maxOfARuleOnALine is reached by minified code, where more would tell nothing.
const maxOfARuleOnALine = 20

// merge keeps the firmest of the findings that say the same of one line.
func merge(findings []report.Finding) []report.Finding {
	type place struct {
		file string
		line int
	}
	var merged []report.Finding
	kept := map[place][]int{}
	type repeat struct {
		place
		rule     string
		severity criteria.Severity
	}
	repeats := map[repeat]int{}
	for _, finding := range findings {
		here := place{finding.File, finding.Line}
		again := repeat{here, finding.Rule, finding.Severity}
		if repeats[again]++; repeats[again] > maxOfARuleOnALine {
			continue
		}
		at := slices.IndexFunc(kept[here], func(i int) bool { return sayTheSame(merged[i], finding) })
		if at < 0 {
			kept[here] = append(kept[here], len(merged))
			merged = append(merged, finding)
		} else if twin := &merged[kept[here][at]]; !twin.Severity.AtLeast(finding.Severity) {
			*twin = finding
		}
	}
	return merged
}

func sayTheSame(a, b report.Finding) bool {
	toolA, _, _ := strings.Cut(a.Rule, "/")
	toolB, _, _ := strings.Cut(b.Rule, "/")
	return strings.EqualFold(a.Message, b.Message) || toolA != toolB && slices.ContainsFunc(synonyms, func(rules []string) bool {
		return slices.Contains(rules, a.Rule) && slices.Contains(rules, b.Rule)
	})
}
