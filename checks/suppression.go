package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

const suppressionID = "suppression-added"

var suppressionAdded = &Check{
	Rule: criteria.Rule{
		ID: suppressionID, Severity: criteria.MustFix,
		Summary: "The change dismisses a finding, or loosens the rules that later changes are judged by.",
		Detail: "Silencing the review is for a person to decide, not for whoever is trying to get past it. " +
			"The rule fires on a new dismissal comment, and when `.review/` or `staticcheck.conf` excludes a path, drops a rule, lowers a severity or loosens a threshold. " +
			"The finding has no file, so no comment can dismiss it: a person accepts it with `--accept` or `REVIEW_ACCEPT`. " +
			"A dismissal that only moved is spared, as are prose and strings that show the syntax.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		for _, found := range slices.Concat(addedDismissals(in), loosenedSettings(in)) {
			place := found.file
			if found.line > 0 {
				place = fmt.Sprintf("%s:%d", found.file, found.line)
			}
			findings = append(findings, report.Finding{
				Distinct: found.file + " " + found.what,
				Message:  fmt.Sprintf("%s %s; a person accepts that with REVIEW_ACCEPT=%s", place, found.what, suppressionID),
				Fix:      "Fix what the review reports, or ask a person whether it may be silenced.",
			})
		}
		return findings
	},
}

// suppression is one way in which a change silences the review.
type suppression struct {
	file string
	line int    // 0 if it is the file as a whole
	what string // completes a sentence that opens with the place
}

func addedDismissals(in *Input) (added []suppression) {
	type wording struct{ rule, reason string }
	wordingOf := func(d report.Dismissal) wording {
		return wording{strings.ToLower(d.Rule), textdiff.SingleSpaced(d.Reason)}
	}
	type placed struct {
		file string
		report.Dismissal
	}
	var kept, written []placed
	for _, file := range in.Files {
		if outline.IsFixture(file.Path) {
			continue
		}
		for _, d := range report.Dismissals(file.Path, file.New.Lines, file.Outline) {
			if file.Adds(d.Line) {
				written = append(written, placed{file.Path, d})
			} else {
				kept = append(kept, placed{file.Path, d})
			}
		}
	}
	if len(kept)+len(written) == 0 {
		return nil
	}
	removed := map[wording]int{}
	for _, file := range in.Files {
		// Counting whole files also finds one that was quoted, and no longer is.
		for _, d := range report.Dismissals(file.Old.Path, file.Old.Lines, file.OldOutline) {
			removed[wordingOf(d)]++
		}
	}
	for _, d := range slices.Concat(kept, written) {
		if removed[wordingOf(d.Dismissal)]--; removed[wordingOf(d.Dismissal)] < 0 {
			added = append(added, suppression{d.file, d.Line, fmt.Sprintf("dismisses %s (%q)", d.Rule, d.Reason)})
		}
	}
	return added
}

// loosenedSettings reads excluded files too, or settings could exclude themselves.
func loosenedSettings(in *Input) (loosened []suppression) {
	note := func(file string, changes []string) {
		for _, what := range changes {
			loosened = append(loosened, suppression{file: file, what: what})
		}
	}
	touched := map[string]bool{}
	for _, file := range in.Change.Change.Files {
		for _, name := range []string{file.Old.Path, file.New.Path} {
			if path.Dir(name) == criteriaFolder {
				name = criteriaFolder
			}
			switch {
			case touched[name]:
			case name == PolicyFile:
				note(name, loosenedPolicy(in))
			case name == criteriaFolder:
				note(name, loosenedCriteria(in))
			case path.Base(name) == staticcheckFile && !outline.IsFixture(name):
				note(name, loosenedStaticcheck(in, path.Dir(name)))
			}
			touched[name] = true
		}
	}
	return loosened
}
