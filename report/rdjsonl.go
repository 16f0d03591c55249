package report

import "io"

// rdDiagnostic is reviewdog's Diagnostic message.
type rdDiagnostic struct {
	Message  string `json:"message"`
	Location struct {
		Path  string `json:"path,omitempty"`
		Range struct {
			Start rdPosition `json:"start"`
			End   rdPosition `json:"end,omitzero"`
		} `json:"range,omitzero"`
	} `json:"location"`
	Severity string `json:"severity"`
	Source   struct {
		Name string `json:"name"`
	} `json:"source"`
	Code struct {
		Value string `json:"value"`
	} `json:"code"`
}

type rdPosition struct {
	Line int `json:"line"`
}

func writeRDJSONL(w io.Writer, r *Report, _ Style) error {
	for _, f := range r.forCI() {
		d := rdDiagnostic{Message: f.plain(), Severity: f.levelName("ERROR", "WARNING", "INFO")}
		d.Location.Path, d.Location.Range.Start.Line, d.Location.Range.End.Line = f.File, f.Line, f.EndLine
		d.Source.Name, d.Code.Value = "review", Inert(f.Rule)
		if err := WriteJSON(w, d, false); err != nil {
			return err
		}
	}
	return nil
}
