package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// writeGitHub writes the workflow commands that GitHub Actions shows as
// annotations.
func writeGitHub(out io.Writer, r *Report, _ Style) error {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	w := bufio.NewWriter(out)
	for _, f := range r.forCI() {
		fmt.Fprintf(w, "::%s ", f.levelName("error", "warning", "notice"))
		if f.File != "" {
			fmt.Fprintf(w, "file=%s,", property.Replace(Inert(f.File)))
		}
		if f.File != "" && f.Line > 0 {
			fmt.Fprintf(w, "line=%d,", f.Line)
		}
		if f.EndLine > 0 {
			fmt.Fprintf(w, "endLine=%d,", f.EndLine)
		}
		fmt.Fprintf(w, "title=%s::%s\n", property.Replace(Inert(f.Rule)), data.Replace(f.plain()))
	}
	return w.Flush()
}
