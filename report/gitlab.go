package report

import (
	"cmp"
	"io"
)

// gitlabIssue is an entry of a Code Quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end,omitempty"`
		} `json:"lines"`
	} `json:"location"`
}

func writeGitLab(w io.Writer, r *Report, style Style) error {
	issues := []gitlabIssue{}
	for _, f := range r.forCI() {
		issue := gitlabIssue{Description: f.plain(), CheckName: Inert(f.Rule), Fingerprint: f.ID, Severity: f.levelName("critical", "minor", "info")}
		issue.Location.Path, issue.Location.Lines.Begin = cmp.Or(f.File, repositoryRoot), max(f.Line, 1)
		issue.Location.Lines.End = f.EndLine
		issues = append(issues, issue)
	}
	return WriteJSON(w, issues, style.Terminal)
}
