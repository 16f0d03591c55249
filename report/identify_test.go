package report

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func identified(findings ...Finding) *Report {
	result := Result{Findings: slices.Clone(findings)}
	result.Identify()
	return New("none", true, result)
}

func TestIDsSurviveLineShiftsAndRewording(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		few := rapid.SampledFrom([]string{"", "a", "b"})
		var before, after []Finding
		shift := 0
		for line := range rapid.IntRange(1, 20).Draw(t, "findings") {
			f := Finding{Rule: few.Draw(t, "rule"), File: few.Draw(t, "file"), Symbol: few.Draw(t, "symbol"), Snippet: few.Draw(t, "snippet"), Line: line + 1}
			before = append(before, f)
			shift += rapid.IntRange(0, 50).Draw(t, "inserted")
			f.Line, f.Message, f.Snippet = f.Line+shift, fmt.Sprint("reworded ", shift), "\t"+f.Snippet
			after = append(after, f)
		}
		was, now := identified(before...).IDsAtLeast(""), identified(rapid.Permutation(after).Draw(t, "order")...).IDsAtLeast("")
		if !slices.Equal(was, now) || len(slices.Compact(slices.Sorted(slices.Values(was)))) != len(before) || !IsID(was[0]) {
			t.Fatalf("ids %v became %v", was, now)
		}
	})
}

func TestBaselineTellsTwinsApartBySnippet(t *testing.T) {
	twin := func(line int, snippet string) Finding {
		return Finding{Rule: "r", File: "a", Symbol: "f", Line: line, Snippet: snippet}
	}
	elsewhere, fresh := Finding{Rule: "unrun", File: "b"}, Finding{Rule: "r", File: "c"}
	earlier, now := identified(twin(1, "first"), twin(2, "second"), elsewhere), identified(twin(1, "second"), fresh)
	now.Identify(earlier.Findings...)
	now.Compare(earlier, func(f Finding) bool { return f.Rule != "unrun" })
	want := Baseline{
		Resolved: []string{earlier.Findings[0].ID}, Persisting: []string{earlier.Findings[1].ID},
		New: []string{now.Findings[1].ID}, Unchecked: []string{earlier.Findings[2].ID},
	}
	if fmt.Sprint(*now.Baseline) != fmt.Sprint(want) {
		t.Errorf("got %+v, want %+v", *now.Baseline, want)
	}
}

func TestATwinWhoseSnippetChangesIsToldByItsLine(t *testing.T) {
	earlier := identified(Finding{Symbol: "f", Line: 2, Snippet: "first"}, Finding{Symbol: "f", Line: 9, Snippet: "second"})
	now := identified(Finding{Symbol: "f", Line: 8, Snippet: "wider"})
	if now.Identify(earlier.Findings...); now.Findings[0].ID != earlier.Findings[1].ID {
		t.Errorf("it is %s, and was %s", now.Findings[0].ID, earlier.Findings[1].ID)
	}
}

func TestADroppedFindingIsNotResolved(t *testing.T) {
	earlier, now := identified(Finding{Rule: "r", File: "a", Symbol: "f"}), identified()
	now.Dropped = []Finding{{Rule: "r", File: "a", Reason: "its quote is in no item"}}
	if now.Compare(earlier, func(Finding) bool { return true }); len(now.Baseline.Unchecked) != 1 {
		t.Errorf("got %+v", *now.Baseline)
	}
}

func TestIdenticalTwinsKeepTheirIDsWhicheverWasDismissed(t *testing.T) {
	first, second := Finding{Symbol: "f", Line: 4, Snippet: "pass"}, Finding{Symbol: "f", Line: 16, Snippet: "pass"}
	earlier, now := identified(first, second), identified(first, second)
	if now.Identify(earlier.Findings[1], earlier.Findings[0]); now.Findings[0].ID != earlier.Findings[0].ID {
		t.Errorf("the first is now %s", now.Findings[0].ID)
	}
}
