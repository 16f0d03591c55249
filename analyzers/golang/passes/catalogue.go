// Package passes runs vet's and staticcheck's analysers on a checked package.
//
// It is a go/analysis driver of its own because the usual ones need the source
// of every dependency at each run. Here their facts come from the cache, and the
// analysers see only the function bodies that can bear on an added line.
package passes

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/atomicalign"
	"golang.org/x/tools/go/analysis/passes/deepequalerrors"
	"golang.org/x/tools/go/analysis/passes/httpmux"
	"golang.org/x/tools/go/analysis/passes/modernize"
	"golang.org/x/tools/go/analysis/passes/nilness"
	"golang.org/x/tools/go/analysis/passes/reflectvaluecompare"
	"golang.org/x/tools/go/analysis/passes/scannererr"
	"golang.org/x/tools/go/analysis/passes/sortslice"
	"golang.org/x/tools/go/analysis/passes/sqlrowserr"
	"golang.org/x/tools/go/analysis/passes/unusedwrite"
	"golang.org/x/tools/go/analysis/suite/vet"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/simple"
	"honnef.co/go/tools/staticcheck"
	"honnef.co/go/tools/stylecheck"
	"honnef.co/go/tools/unused"

	"review/criteria"
	"review/textdiff"
)

// The ids of the analysers, and of rules beneath them that are handled apart.
const (
	Vet         = "go-vet"
	Staticcheck = "staticcheck"
	// Unused holds only if the package's tests do not use the declaration either.
	Unused = Staticcheck + "/U1000"
	// Directive is a //lint:ignore that is malformed or matches nothing.
	Directive = Staticcheck + "/directive"

	modernizeID = Vet + "/modernize"
)

// pass is an analyser with the rule that it reports under.
type pass struct {
	*analysis.Analyzer
	rule     string
	severity criteria.Severity
	// doc is nil for vet's passes.
	doc *lint.RawDocumentation
}

var catalogue = sync.OnceValue(func() (all []pass) {
	add := func(severity criteria.Severity, analyzers ...*analysis.Analyzer) {
		for _, a := range analyzers {
			if !slices.ContainsFunc(all, func(p pass) bool { return p.Analyzer == a }) {
				all = append(all, pass{Analyzer: a, rule: Vet + "/" + a.Name, severity: severity})
			}
		}
	}
	add(criteria.Consider, atomicalign.Analyzer, deepequalerrors.Analyzer, httpmux.Analyzer, reflectvaluecompare.Analyzer,
		scannererr.Analyzer, quietShadow(), sortslice.Analyzer, sqlrowserr.Analyzer, unusedwrite.Analyzer)
	add(criteria.MustFix, vet.Suite...)
	add(criteria.MustFix, nilness.Analyzer)
	for _, a := range modernize.Suite {
		all = append(all, pass{Analyzer: a, rule: modernizeID, severity: criteria.Note})
	}
	for _, a := range slices.Concat(staticcheck.Analyzers, simple.Analyzers, stylecheck.Analyzers, []*lint.Analyzer{unused.Analyzer}) {
		all = append(all, pass{a.Analyzer, Staticcheck + "/" + a.Analyzer.Name, severityOfCheck(a.Analyzer.Name), a.Doc})
	}
	return all
})

func analyzersOf(passes []pass) (analyzers []*analysis.Analyzer) {
	for _, p := range passes {
		analyzers = append(analyzers, p.Analyzer)
	}
	return analyzers
}

func withPrerequisites(analyzers []*analysis.Analyzer) []*analysis.Analyzer {
	all := slices.Clone(analyzers)
	for i := 0; i < len(all); i++ {
		for _, required := range all[i].Requires {
			if !slices.Contains(all, required) {
				all = append(all, required)
			}
		}
	}
	return all
}

func severityOfCheck(code string) criteria.Severity {
	switch {
	case strings.HasPrefix(code, "SA") && code != "SA1019": // what is deprecated still works
		return criteria.MustFix
	case strings.HasPrefix(code, "ST"):
		return criteria.Note
	}
	return criteria.Consider
}

// Severity returns the severity of a rule, which may be newer than we are.
func Severity(rule string) criteria.Severity {
	if at := slices.IndexFunc(catalogue(), func(p pass) bool { return p.rule == rule }); at >= 0 {
		return catalogue()[at].severity
	}
	if code, ok := strings.CutPrefix(rule, Staticcheck+"/"); ok {
		return severityOfCheck(code)
	}
	return criteria.MustFix
}

// Explain describes one pass or check, named in any letter case, in the words
// of its own documentation.
func Explain(id string) (rule criteria.Rule, found bool) {
	rule.Job = criteria.Static
	if strings.EqualFold(id, Directive) {
		rule.ID, rule.Severity = Directive, Severity(Directive)
		rule.Summary = "A //lint:ignore comment gives no reason, or matches no finding."
		rule.Detail = "Write `//lint:ignore CODE reason` on the line above the finding, and remove it when the finding is gone."
		return rule, true
	}
	for _, p := range catalogue() {
		if !strings.EqualFold(id, p.rule) {
			continue
		}
		rule.ID, rule.Severity, found = p.rule, p.severity, true
		summary, detail, _ := strings.Cut(p.Doc, "\n\n")
		switch {
		case p.rule == modernizeID:
			rule.Detail += "- " + p.Name + ": " + textdiff.SingleSpaced(summary) + "\n"
			summary = "a newer feature of the language or the library says this more simply"
		case p.doc != nil:
			doc := p.doc.Compile()
			summary = doc.Title
			_, detail, _ = strings.Cut(doc.FormatMarkdown(false), "\n\n")
			fallthrough
		default:
			rule.Detail = strings.TrimSpace(detail)
		}
		rule.Summary = strings.ToUpper(summary[:1]) + strings.TrimSuffix(textdiff.SingleSpaced(summary)[1:], ".") + "."
	}
	return rule, found
}
