// Package telemetry exports a review's stages and asks as OpenTelemetry spans
// and metrics. It exports names and figures only: never code, paths, prompts,
// answers or the words of an error.
package telemetry

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"review/report"
)

const (
	service = "review"
	// flushTimeout is the longest that a slow collector holds up a commit.
	flushTimeout = 2 * time.Second
)

// Trace is the telemetry of one review.
type Trace struct {
	spans   *sdktrace.TracerProvider
	metrics *sdkmetric.MeterProvider
	root    trace.Span

	stageTime, askTime metric.Float64Histogram
	tokens             metric.Int64Histogram
	cost               metric.Float64Counter
	findings, replayed metric.Int64Counter
}

// wanted reports whether the environment names a collector for a signal.
func wanted(signal string) (bool, error) {
	setting := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	if setting("ENDPOINT") == "" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || os.Getenv("OTEL_"+signal+"_EXPORTER") == "none" {
		return false, nil
	}
	if setting("PROTOCOL") == "grpc" {
		return false, errors.New("gRPC is not supported; set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf and the collector's HTTP endpoint")
	}
	return true, nil
}

// Start begins a review's trace. It returns nil, having done nothing, unless
// the environment names a collector.
func Start(ctx context.Context) (*Trace, error) {
	traces, tracesErr := wanted("TRACES")
	metrics, metricsErr := wanted("METRICS")
	if err := cmp.Or(tracesErr, metricsErr); err != nil || !traces && !metrics {
		return nil, err
	}
	described, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", service)), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	spanOptions := []sdktrace.TracerProviderOption{sdktrace.WithResource(described)}
	if traces {
		exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithRetry(otlptracehttp.RetryConfig{}))
		if err != nil {
			return nil, err
		}
		spanOptions = append(spanOptions, sdktrace.WithBatcher(exporter))
	}
	metricOptions := []sdkmetric.Option{sdkmetric.WithResource(described)}
	if metrics {
		exporter, err := otlpmetrichttp.New(ctx, otlpmetrichttp.WithRetry(otlpmetrichttp.RetryConfig{}))
		if err != nil {
			return nil, err
		}
		metricOptions = append(metricOptions, sdkmetric.WithReader(sdkmetric.NewPeriodicReader(exporter)))
	}
	t := &Trace{spans: sdktrace.NewTracerProvider(spanOptions...), metrics: sdkmetric.NewMeterProvider(metricOptions...)}
	// A CI job or an agent passes its own span down in the environment.
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": os.Getenv("TRACEPARENT")})
	_, t.root = t.spans.Tracer(service).Start(ctx, service)
	return t, t.makeInstruments()
}

func (t *Trace) makeInstruments() error {
	meter, seconds := t.metrics.Meter(service), metric.WithExplicitBucketBoundaries(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)
	var errs [6]error
	t.stageTime, errs[0] = meter.Float64Histogram("review.stage.duration", metric.WithUnit("s"), seconds)
	t.askTime, errs[1] = meter.Float64Histogram("gen_ai.client.operation.duration", metric.WithUnit("s"), seconds)
	t.tokens, errs[2] = meter.Int64Histogram("gen_ai.client.token.usage", metric.WithUnit("{token}"))
	t.cost, errs[3] = meter.Float64Counter("review.cost", metric.WithUnit("USD"))
	t.findings, errs[4] = meter.Int64Counter("review.findings", metric.WithUnit("{finding}"))
	t.replayed, errs[5] = meter.Int64Counter("review.replayed", metric.WithUnit("{item}"))
	return errors.Join(errs[:]...)
}

// begin starts a span beneath the review's.
func (t *Trace) begin(ctx context.Context, name string, options ...trace.SpanStartOption) trace.Span {
	_, span := t.spans.Tracer(service).Start(trace.ContextWithSpan(ctx, t.root), name, options...)
	return span
}

// Stage records a stage that has just ended.
func (t *Trace) Stage(ctx context.Context, name string, took time.Duration) {
	t.begin(ctx, name, trace.WithTimestamp(time.Now().Add(-took))).End()
	t.stageTime.Record(ctx, took.Seconds(), metric.WithAttributes(attribute.String("review.stage", name)))
}

// End sends everything, even after an interrupt. The report is nil if the
// review could not run.
func (t *Trace) End(ctx context.Context, finished *report.Report) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
	defer cancel()
	if finished == nil {
		t.root.SetStatus(codes.Error, "the review could not run")
	} else {
		t.root.SetAttributes(attribute.String("review.status", string(finished.Status)), attribute.Int("review.findings", len(finished.Findings)))
		t.replayed.Add(ctx, int64(finished.Usage.Replayed))
		for _, finding := range finished.Findings {
			t.findings.Add(ctx, 1, metric.WithAttributes(attribute.String("review.rule", finding.Rule), attribute.String("review.severity", string(finding.Severity))))
		}
	}
	t.root.End()
	return cmp.Or(t.spans.ForceFlush(ctx), t.spans.Shutdown(ctx), t.metrics.Shutdown(ctx))
}
