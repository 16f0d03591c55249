package telemetry

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"review/jobs/provider"
)

type traced struct {
	provider.Provider

	trace *Trace
}

// Wrap returns a provider that records each request to p.
func (t *Trace) Wrap(p provider.Provider) provider.Provider { return traced{p, t} }

func (p traced) Ask(ctx context.Context, request provider.Request) (provider.Reply, error) {
	started := time.Now()
	span := p.trace.begin(ctx, "ask "+request.Job, trace.WithSpanKind(trace.SpanKindClient))
	defer span.End()
	reply, err := p.Provider.Ask(ctx, request)

	labels := []attribute.KeyValue{
		attribute.String("review.job", request.Job), attribute.String("gen_ai.operation.name", "chat"),
		attribute.String("gen_ai.provider.name", reply.By.Provider), attribute.String("gen_ai.request.model", reply.By.Model),
	}
	if kind := kindOf(err); kind != "" {
		labels = append(labels, attribute.String("error.type", kind))
		span.SetStatus(codes.Error, kind)
	}
	usage, labelled := reply.Usage, metric.WithAttributes(labels...)
	span.SetAttributes(labels...)
	span.SetAttributes(
		attribute.Int("gen_ai.usage.input_tokens", usage.In), attribute.Int("gen_ai.usage.output_tokens", usage.Out),
		attribute.Int("gen_ai.usage.cache_read.input_tokens", usage.Cached),
	)
	p.trace.askTime.Record(ctx, time.Since(started).Seconds(), labelled)
	p.trace.tokens.Record(ctx, int64(usage.In), labelled, metric.WithAttributes(attribute.String("gen_ai.token.type", "input")))
	p.trace.tokens.Record(ctx, int64(usage.Out), labelled, metric.WithAttributes(attribute.String("gen_ai.token.type", "output")))
	p.trace.cost.Add(ctx, usage.USD, labelled)
	return reply, err
}

// kindOf names a failure without its words, which may quote the code.
func kindOf(err error) string {
	switch {
	case err == nil, errors.As(err, new(*provider.OpenAsk)):
		return ""
	case errors.Is(err, provider.ErrUnavailable):
		return "unavailable"
	case errors.Is(err, provider.ErrTooLong):
		return "too_long"
	case errors.Is(err, provider.ErrNoAnswer):
		return "no_answer"
	}
	return "_OTHER"
}
