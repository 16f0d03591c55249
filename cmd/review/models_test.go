package main

import (
	"testing"

	"review/report"
)

// A change with one fault, and what a model that sees it would say.
const (
	faultyMean  = "package stats\n\nfunc Mean(total int, values []int) int {\n\treturn total / len(values)\n}\n"
	meanFinding = `{"findings": [{"rule": "nil-or-bounds", "severity": "must-fix", "file": "mean.go", "line": 1,` +
		` "quote": "return total / len(values)", "message": "No values make it divide by zero.", "fix": "Return early."}]}`
	upheld = `{"verdicts": [{"finding": 1, "reason": "Nothing guards it.", "holds": true}]}`
)

func expectMeanFinding(t *testing.T, got report.Report) {
	t.Helper()
	if got.Status != report.Complete || len(got.Findings) != 1 || got.Findings[0].Place() != "mean.go:4" || !got.Findings[0].Verified {
		t.Fatalf("got %+v", got)
	}
}
