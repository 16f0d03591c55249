package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"review/textdiff"
	"review/textdiff/secret"
)

const (
	// maxRetries rides out a blip in under two seconds. A server that names
	// its own delay is rate limiting and will recover, so it gets maxWaits.
	maxRetries = 2
	maxWaits   = 6
	firstDelay = 500 * time.Millisecond
	// maxReplyBytes is far above any answer, and stops a runaway server.
	maxReplyBytes = 16 << 20
)

// statusError is a server's refusal of a request.
type statusError struct {
	status  int
	message string
	header  http.Header
}

// refusal reads a response that failed. Some servers repeat the key in it.
func refusal(response *http.Response, body, key string) *statusError {
	const shortestKey = 8 // a shorter one is a local server's placeholder
	message := errorMessage(body)
	if len(key) >= shortestKey {
		message = strings.ReplaceAll(message, key, secret.Mask)
	}
	return &statusError{response.StatusCode, brief(message), response.Header}
}

// client follows no redirect, which would take the code to a server that the
// user did not name.
func client() *http.Client {
	return &http.Client{CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		return fail(ErrUnavailable, "the server redirects to %s, and redirects are not followed", next.URL.Host+next.URL.Path)
	}}
}

func (e *statusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", e.status, e.message), ": ")
}

// Unwrap gives the kind of failure that the refusal amounts to, if any.
func (e *statusError) Unwrap() error { return kindOf(e.status, e.message) }

// kindOf classifies a failure by its HTTP status, 0 if unknown, and its words.
func kindOf(status int, message string) error {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusPaymentRequired,
		status == http.StatusForbidden, status == http.StatusNotFound,
		textdiff.HoldsAny(message, "insufficient_quota", "credit balance"),
		status <= http.StatusBadRequest && textdiff.HoldsAny(message, "api key", "api_key", "logged in", "/login", "unauthorized", "authenticat", "auth method"):
		return ErrUnavailable
	case status == http.StatusRequestEntityTooLarge,
		status != http.StatusTooManyRequests && textdiff.HoldsAny(message, "context length", "context_length", "context size", "context_size",
			"context window", "context limit", "prompt is too long", "input is too long", "input token count"):
		return ErrTooLong
	}
	return nil
}

// errorMessage finds the explanation in the body of a refusal.
func errorMessage(body string) string {
	var nested struct {
		Error struct{ Message, Type, Param string }
	}
	// A field of another type is left empty, and the rest are still read.
	_ = json.Unmarshal([]byte(body), &nested)
	message := nested.Error.Message
	if message == "" {
		return body
	}
	for _, detail := range []string{nested.Error.Param, nested.Error.Type} {
		if detail != "" && !strings.Contains(message, detail) {
			message += " (" + detail + ")"
		}
	}
	return message
}

// delay returns how long the server asks to be left alone, if it says.
func (e *statusError) delay() (time.Duration, bool) {
	if delay, err := time.ParseDuration(e.header.Get("Retry-After-Ms") + "ms"); err == nil {
		return delay, true
	}
	after := e.header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(after, 64); err == nil {
		return time.Duration(min(seconds, 1e6) * float64(time.Second)), true
	}
	date, err := http.ParseTime(after)
	return time.Until(date), err == nil
}

func (e *statusError) transient() bool {
	if e.Unwrap() != nil || e.header.Get("X-Should-Retry") == "false" {
		return false
	}
	return e.status >= 500 || slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, e.status)
}

// persist calls send until it succeeds, fails for good, or would have to wait
// past the deadline.
func persist(ctx context.Context, send func() (Reply, error)) (Reply, error) {
	for retries := 0; ; retries++ {
		reply, err := send()
		if err == nil {
			return reply, nil
		}
		if ctx.Err() != nil {
			return reply, context.Cause(ctx)
		}
		limit, delay := maxRetries, time.Duration(float64(firstDelay<<retries)*(1-rand.Float64()/4))
		var refused *statusError
		var broken *url.Error
		var dial *net.OpError
		switch {
		case errors.As(err, &refused) && refused.transient():
			if told, ok := refused.delay(); ok {
				limit, delay = maxWaits, told
			}
		case errors.As(err, &dial) && (dial.Op == "dial" || dial.Op == "proxyconnect"):
			return reply, fail(ErrUnavailable, "cannot reach the server: %v", dial)
		case errors.As(err, &broken) && errors.Is(err, ErrUnavailable):
			return reply, broken.Err
		case errors.As(err, &broken):
			err = broken.Err // the address may hold a credential
		default:
			return reply, err
		}
		if retries >= limit {
			return reply, err
		}
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < delay {
			return reply, fmt.Errorf("%w; a retry in %s would pass the deadline", err, delay.Round(time.Millisecond))
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return reply, context.Cause(ctx)
		}
	}
}

// parameter is an optional part of a request, which a server may not know.
type parameter struct {
	name string
	// clues are the words by which a refusal blames it.
	clues []string
}

// negotiator remembers the parameters that a server has refused.
type negotiator struct {
	config  Config
	mu      sync.Mutex
	refused []*parameter
}

// ask calls send with the wanted parameters, and after each 400 without the
// one that is blamed. A refusal that blames none costs all of them, once.
func (n *negotiator) ask(ctx context.Context, wanted []*parameter, send func(using []*parameter) (Reply, error)) (Reply, error) {
	n.mu.Lock()
	using := without(wanted, n.refused)
	n.mu.Unlock()
	for {
		reply, err := persist(ctx, func() (Reply, error) { return send(using) })
		var refused *statusError
		if !errors.As(err, &refused) {
			if err == nil {
				// Only success shows that the parameters were at fault.
				n.remember(without(wanted, using))
			}
			return reply, err
		}
		invalid := refused.status == http.StatusBadRequest || refused.status == http.StatusUnprocessableEntity
		blamed := slices.IndexFunc(using, func(p *parameter) bool { return textdiff.HoldsAny(refused.message, p.clues...) })
		switch {
		case !invalid, len(using) == 0, errors.Is(err, ErrUnavailable), errors.Is(err, ErrTooLong) && blamed < 0:
			return reply, err
		case blamed >= 0:
			using = slices.Delete(using, blamed, blamed+1)
		default:
			using = nil
		}
	}
}

func (n *negotiator) remember(refused []*parameter) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, parameter := range without(refused, n.refused) {
		n.refused = append(n.refused, parameter)
		n.config.notice("%s: the server refused a request; asking without %s", n.config.Name, parameter.name)
	}
}

func without(all, unwanted []*parameter) []*parameter {
	return slices.DeleteFunc(slices.Clone(all), func(p *parameter) bool { return slices.Contains(unwanted, p) })
}

// endpoint checks a server's address, and returns it without credentials.
func endpoint(variable, address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", fmt.Errorf("%s must be an address that starts with http:// or https://", variable)
	}
	return parsed.Scheme + "://" + parsed.Host + strings.TrimRight(parsed.Path, "/"), nil
}
