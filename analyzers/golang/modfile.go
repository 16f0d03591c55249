package golang

import (
	"errors"
	"path"

	"golang.org/x/mod/modfile"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/report"
)

func isModFile(file *gitsrc.File) bool {
	return path.Base(file.Path) == "go.mod" && !file.Deleted() && file.Skipped == "" && !outline.IsFixture(file.Path)
}

// modFileErrors returns what keeps the changed go.mod files from being read. It
// allows unknown directives, which may only be newer than we are.
func modFileErrors(change *gitsrc.Change) (findings []report.Finding) {
	for _, file := range change.Files {
		if !isModFile(file) {
			continue
		}
		_, err := modfile.ParseLax(file.Path, []byte(file.New.Text), nil)
		faults, _ := errors.AsType[modfile.ErrorList](err)
		for _, fault := range faults {
			findings = append(findings, report.Finding{
				Job: criteria.Static, Rule: buildID, Severity: criteria.MustFix, File: file.Path, Line: fault.Pos.Line, Message: fault.Err.Error(),
			})
		}
	}
	return findings
}
