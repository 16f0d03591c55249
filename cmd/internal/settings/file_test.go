package settings

import (
	"strings"
	"testing"

	"review/checks"
	"review/criteria"
)

func FuzzProjectFile(f *testing.F) {
	f.Add("\ufeffexclude = [' docs/ ']\r\nskip = ['Namer']\r\n[severity]\r\nrace = 'HIGH'\r\n[thresholds.a]\r\nlines = 1\r\n")
	f.Add("command = 'x'\n[a.b]\nc = 1")
	f.Add("exclude = ['../a']")
	f.Fuzz(func(t *testing.T, text string) {
		var read policy
		s := Settings{Severity: map[string]criteria.Severity{}, Thresholds: checks.Thresholds{}}
		err := decode(ProjectFile, []byte(text), &read, policyKeys)
		if err == nil {
			err = s.adopt(read, ProjectFile)
		}
		if err != nil && !strings.HasPrefix(err.Error(), ProjectFile) {
			t.Errorf("the error does not name the file: %v", err)
		}
		for _, glob := range s.Exclude {
			if strings.Contains("/"+glob+"/", "/../") {
				t.Errorf("%q leaves the repository", glob)
			}
		}
	})
}
