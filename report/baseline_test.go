package report

import "testing"

func FuzzBaseline(f *testing.F) {
	f.Add([]byte("\ufeff" + `{"version": 1, "findings": [{"id": "a", "snippet": "x"}, {"id": "a-2"}, {"id": "b"}]}` + "\r\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		earlier, err := Parse(raw)
		if err != nil {
			return
		}
		var now Report
		now.Compare(earlier, func(Finding) bool { return true })
		if len(now.Baseline.Resolved) != len(earlier.Findings) {
			t.Errorf("%d of %d findings are resolved by a clean report", len(now.Baseline.Resolved), len(earlier.Findings))
		}
		if earlier.Compare(earlier, func(Finding) bool { return true }); len(earlier.Baseline.New) > 0 {
			t.Errorf("%v are new beside themselves", earlier.Baseline.New)
		}
	})
}
