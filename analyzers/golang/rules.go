package golang

import (
	"review/analyzers/golang/passes"
	"review/criteria"
)

const buildID = "go-build"

// Rules describes the Go analysers. Explain describes each pass beneath them.
func Rules() []criteria.Rule {
	rule := func(id, summary, detail string) criteria.Rule {
		return criteria.Rule{ID: id, Job: criteria.Static, Severity: criteria.MustFix, Summary: summary, Detail: detail}
	}
	return []criteria.Rule{
		rule(buildID, "Go code does not compile.",
			"Syntax and type errors in a touched package or its tests are reported in any file, and so are those in untouched "+
				"packages that use a changed declaration. A dependency that is not downloaded is a failure of the review, not a finding."),
		rule(passes.Vet, "One of Go's vet passes reports an added line.",
			"The passes of `go vet` and nilness are must-fix. atomicalign, deepequalerrors, httpmux, reflectvaluecompare, scannererr, "+
				"shadow, sortslice, sqlrowserr and unusedwrite are consider, and modernize is a note.\n\n"+
				"`review rules go-vet/printf` explains one pass."),
		rule(passes.Staticcheck, "One of staticcheck's checks reports an added line.",
			"SA checks are must-fix, but for deprecation (SA1019), which is consider like S and U1000. ST checks are notes. "+
				"`staticcheck.conf` and `//lint:ignore` are honoured.\n\n"+
				"`review rules staticcheck/SA4006` explains one check."),
	}
}

// Explain describes one pass or check, such as go-vet/printf or staticcheck/SA4006.
func Explain(id string) (criteria.Rule, bool) { return passes.Explain(id) }
