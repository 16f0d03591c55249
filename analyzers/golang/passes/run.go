package passes

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis/passes/cgocall"
	"honnef.co/go/tools/analysis/facts/directives"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/config"

	"review/analyzers/golang/load"
	"review/criteria"
	"review/report"
	"review/textdiff"
)

// Request says what to look for in a package.
type Request struct {
	Added Added
	// Ignored are changed files that this platform does not build. Their
	// constraints are still checked.
	Ignored []*load.File
	Vet     bool
	// Settings choose staticcheck's checks. The zero value chooses none.
	Settings config.Config
}

// Key changes with anything in the request.
func (r Request) Key() string {
	key := fmt.Sprintf("%#v %v %#v", r.Added, r.Vet, r.Settings)
	for _, file := range r.Ignored {
		key += file.Name + file.ID
	}
	return key
}

func (r Request) chooses(p pass) bool {
	if p.doc == nil {
		return r.Vet
	}
	return p.rule != Unused && criteria.StaticcheckRuns(r.Settings.Checks, p.Name)
}

// Run returns the findings on added lines of a package that has no errors. It
// leaves the package's syntax unfit for anything else.
func (f *Facts) Run(checked *load.Checked, request Request) ([]report.Finding, error) {
	known, err := f.setFor(checked)
	if err != nil {
		return nil, err
	}
	d := newDriver(checked, known, request.Settings)
	d.ignored = request.Ignored
	touched := request.Added.touched(checked)
	var findings []report.Finding
	if criteria.StaticcheckRuns(request.Settings.Checks, "U1000") && mayBeUnused(checked, request.Added, touched) {
		if findings, err = d.findUnused(); err != nil {
			return nil, err
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(catalogue()), func(p pass) bool {
		// cgocall would look for cgo's input on disk in any importer of runtime/cgo.
		return !request.chooses(p) || p.Analyzer == cgocall.Analyzer && !checked.Package.UsesCgo()
	})
	outcomes, err := d.runNarrowed(analyzersOf(chosen), narrowTo(checked, request.Added, touched))
	if err != nil {
		return nil, err
	}
	for i, outcome := range outcomes {
		for _, diagnostic := range outcome.diagnostics {
			finding := findingAt(checked, diagnostic.Pos, chosen[i].rule, diagnostic.Message)
			if len(diagnostic.SuggestedFixes) > 0 {
				finding.Fix = textdiff.SingleSpaced(diagnostic.SuggestedFixes[0].Message)
			}
			findings = append(findings, finding)
		}
	}
	if len(request.Settings.Checks) > 0 {
		findings = ignore(checked, d.given[directives.Analyzer].result.([]lint.Directive), request.Settings.Checks, findings)
	}
	// A finding with no position cannot be shown to be about old code.
	findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return f.File != "" && !textdiff.Added(request.Added[f.File], f.Line) })
	slices.SortStableFunc(findings, func(a, b report.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings), nil
}

func findingAt(checked *load.Checked, pos token.Pos, rule, message string) report.Finding {
	file, line := checked.Position(pos)
	return Finding(rule, file, line, message)
}

// Finding makes a finding of a diagnostic.
func Finding(rule, file string, line int, message string) report.Finding {
	return report.Finding{Job: criteria.Static, Rule: rule, Severity: Severity(rule), File: file, Line: line, Message: textdiff.SingleSpaced(message)}
}
