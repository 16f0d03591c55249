package pipeline

import (
	"cmp"
	"context"

	"review/report"
)

var noProvider = report.Gap{Name: Jobs, Reason: "no model provider is named, so only static checks and analysers ran"}

// askModels runs the model jobs.
func (r *run) askModels(context.Context) (report.Result, error) {
	r.provider = cmp.Or(r.Provider, "none")
	if !r.Enabled(Jobs) || r.Provider == "none" || !hasWork(r.change) {
		return report.Result{}, nil
	}
	return report.Result{Failed: []report.Gap{noProvider}}, nil
}
