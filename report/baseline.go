package report

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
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

// Compare sets r.Baseline from an earlier report. Checked says whether this
// review looked for an earlier finding at all. Persisting and new ids are r's;
// resolved and unchecked ones are the earlier report's.
func (r *Report) Compare(earlier *Report, checked func(Finding) bool) {
	baseline := &Baseline{Resolved: []string{}, Persisting: []string{}, New: []string{}, Unchecked: []string{}}
	before := map[string][]Finding{}
	for _, f := range earlier.Findings {
		before[Twinless(f.ID)] = append(before[Twinless(f.ID)], f)
	}
	// A twin's number changes when the one above it is fixed, so snippets go first.
	persists := map[string]bool{}
	for _, bySnippet := range []bool{true, false} {
		for _, f := range r.Findings {
			twins := before[Twinless(f.ID)]
			at := slices.IndexFunc(twins, func(twin Finding) bool { return !bySnippet || twin.Snippet == f.Snippet })
			if at >= 0 && !persists[f.ID] {
				persists[f.ID], before[Twinless(f.ID)] = true, slices.Delete(twins, at, at+1)
			}
		}
	}
	for _, f := range r.Findings {
		if persists[f.ID] {
			baseline.Persisting = append(baseline.Persisting, f.ID)
		} else {
			baseline.New = append(baseline.New, f.ID)
		}
	}
	for _, f := range earlier.Findings {
		switch {
		case !slices.Contains(before[Twinless(f.ID)], f):
		case checked(f):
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
