package pipeline

import (
	"context"
	"time"

	"review/cmd/internal/telemetry"
	"review/jobs/provider"
	"review/jobs/transcript"
	"review/report"
)

// traceObserver turns the stages that an observer hears of into spans.
type traceObserver struct {
	Observer

	trace *telemetry.Trace
}

func (o traceObserver) Done(stage string, took time.Duration) {
	o.trace.Stage(context.Background(), stage, took)
	o.Observer.Done(stage, took)
}

// startTrace has the request's review traced, if the environment asks for that.
// The function that it returns takes the outcome, or nil.
func (r *Request) startTrace(ctx context.Context) (end func(*Outcome)) {
	warn := func(err error) {
		if err != nil {
			r.Observer.Notice("telemetry: " + err.Error())
		}
	}
	trace, err := telemetry.Start(ctx)
	if warn(err); trace == nil {
		return func(*Outcome) {}
	}
	r.Observer = traceObserver{r.Observer, trace}
	return func(outcome *Outcome) {
		var finished *report.Report
		if outcome != nil {
			finished = outcome.Report
		}
		warn(trace.End(ctx, finished))
	}
}

// recorded has a provider's asks written to the transcript and to any trace.
func (r *run) recorded(model provider.Provider) provider.Provider {
	if observer, ok := r.Observer.(traceObserver); ok {
		model = observer.trace.Wrap(model)
	}
	return transcript.Record(model, r.cache.Transcripts, r.change.Repo.CommonDir)
}
