package report

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"review/textdiff"
)

// Read loads a report that `review --json` wrote.
func Read(file string) (*Report, error) {
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	saved, err := Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return saved, nil
}

// Parse reads a report that `review --json` wrote.
func Parse(raw []byte) (*Report, error) {
	var saved Report
	switch err := json.Unmarshal([]byte(textdiff.Decode(raw)), &saved); {
	case err != nil:
		return nil, fmt.Errorf("not a report from `review --json`: %w", err)
	case saved.Version > Version:
		return nil, fmt.Errorf("a version %d report needs a newer review", saved.Version)
	case saved.Version < 1 || saved.Findings == nil:
		return nil, fmt.Errorf("not a report from `review --json`: it has no %q or no %q", "version", "findings")
	}
	return &saved, nil
}

// Compare sets r.Baseline from the earlier report that r's findings were identified
// with. Checked says whether this review looked for an earlier finding at all.
func (r *Report) Compare(earlier *Report, checked func(Finding) bool) {
	baseline := &Baseline{Resolved: []string{}, Persisting: []string{}, New: []string{}, Unchecked: []string{}}
	before, now := map[string]bool{}, map[string]bool{}
	for _, f := range earlier.Findings {
		before[f.ID] = true
	}
	for _, f := range r.Findings {
		if now[f.ID] = true; before[f.ID] {
			baseline.Persisting = append(baseline.Persisting, f.ID)
		} else {
			baseline.New = append(baseline.New, f.ID)
		}
	}
	// What was reported again and dropped, as a repeat or for its quote, is not shown to be gone.
	type kind struct{ rule, file, symbol string }
	dropped := map[kind]bool{}
	for _, f := range r.Dropped {
		dropped[kind{f.Rule, f.File, f.Symbol}] = true
	}
	for _, f := range earlier.Findings {
		switch {
		case now[f.ID]:
		case checked(f) && !dropped[kind{f.Rule, f.File, f.Symbol}] && !dropped[kind{f.Rule, f.File, ""}]:
			baseline.Resolved = append(baseline.Resolved, f.ID)
		default:
			baseline.Unchecked = append(baseline.Unchecked, f.ID)
		}
	}
	r.Baseline = baseline
}

// Twinless returns an id without the number that tells twins apart.
func Twinless(id string) string {
	id, _, _ = strings.Cut(id, "-")
	return id
}
