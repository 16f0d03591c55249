package pipeline

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"review/report"
)

func TestAStageThatWillNotStopIsLeftBehindAndNamed(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("time ran out"))
	deaf := stage{Checks, func(context.Context) (report.Result, error) {
		<-t.Context().Done()
		return report.Result{}, nil
	}}
	if got, err := deaf.within(ctx, 0); err != nil || !slices.Equal(got.Failed, []report.Gap{{Name: Checks, Reason: "time ran out"}}) {
		t.Errorf("got %+v, %v", got, err)
	}
	late := stage{Jobs, func(context.Context) (report.Result, error) { return report.Result{Truncated: true}, nil }}
	if got, err := late.within(ctx, time.Hour); err != nil || !got.Truncated {
		t.Errorf("what a stage had found was lost: %+v, %v", got, err)
	}
}
