package pipeline

import (
	"cmp"

	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff/secret"
)

// sources holds the reviewed content of the files that findings are in.
type sources struct {
	change *index.Change
	files  map[string]*source
}

type source struct {
	gitsrc.Side
	outline    *outline.Outline
	dismissals []report.Dismissal
}

func newSources(change *index.Change) sources { return sources{change, map[string]*source{}} }

// of also reads files outside the change, where a compile error may be.
func (s sources) of(path string) *source {
	if known := s.files[path]; known != nil {
		return known
	}
	read := &source{}
	if file := s.change.File(path); file != nil {
		read.Side, read.outline = file.New, file.Outline
	} else if path != "" {
		read.Lines, read.outline = s.change.After.Lines(path), s.change.After.Outline(path)
	}
	read.dismissals = report.Dismissals(path, read.Lines, read.outline)
	s.files[path] = read
	return read
}

// locate fills in a finding's symbol and snippet.
func (s sources) locate(f *report.Finding) {
	source := s.of(f.File)
	f.Symbol = cmp.Or(f.Symbol, source.outline.SymbolAt(f.Line))
	f.Snippet = cmp.Or(f.Snippet, source.Line(f.Line))
}

// dismissal returns the reason that a comment gives to dismiss a finding, or "".
func (s sources) dismissal(f report.Finding) string {
	for _, dismissal := range s.of(f.File).dismissals {
		if dismissal.Covers(f) {
			return secret.Redact(dismissal.Reason)
		}
	}
	return ""
}
