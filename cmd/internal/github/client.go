package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	// attempts bounds the tries of one request.
	attempts = 4
	// GitHub allows 80 writes a minute, and asks for a second between those of
	// a long series.
	unpacedWrites, writePause = 20, time.Second
	// maxAnswer is above a page of 100 files with the longest patches.
	maxAnswer = 128 << 20
)

// client speaks the few REST calls that posting needs.
type client struct {
	api, token string
	// wait sleeps, or fails if ctx would end first.
	wait   func(ctx context.Context, pause time.Duration) error
	writes int
}

// refusal is an answer other than success.
type refusal struct {
	request string
	status  int
	said    string
	// throttled tells a rate limit from the missing permission that also gives 403.
	throttled bool
}

func (r *refusal) Error() string {
	return fmt.Sprintf("GitHub answered %s with %d: %s", r.request, r.status, r.said)
}

func refusedWith(err error, status int) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.status == status && !refused.throttled
}

func sleep(ctx context.Context, pause time.Duration) error {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < pause {
		return fmt.Errorf("waiting %v would pass the timeout", pause.Round(time.Second))
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(pause):
		return nil
	}
}

func get[T any](ctx context.Context, c *client, path string) (value T, err error) {
	_, err = c.call(ctx, http.MethodGet, c.api+path, nil, &value)
	return value, err
}

// list reads every page.
func list[T any](ctx context.Context, c *client, path string) (all []T, err error) {
	seen := map[string]bool{"": true}
	for address := c.api + path + "?per_page=100"; !seen[address]; {
		if !strings.HasPrefix(address, c.api+"/") { // the token would go there
			return nil, fmt.Errorf("the next page of %s is not under %s", path, c.api)
		}
		var page []T
		header, err := c.call(ctx, http.MethodGet, address, nil, &page)
		if err != nil {
			return nil, err
		}
		all, seen[address] = append(all, page...), true
		address = nextPage(header.Get("Link"))
	}
	return all, nil
}

func nextPage(links string) string {
	for link := range strings.SplitSeq(links, "<") {
		if address, relation, _ := strings.Cut(link, ">"); strings.Contains(relation, `rel="next"`) {
			return address
		}
	}
	return ""
}

func send[T any](ctx context.Context, c *client, method, path string, value T) error {
	body, err := json.Marshal(value)
	if c.writes++; err == nil && c.writes > unpacedWrites {
		err = c.wait(ctx, writePause)
	}
	if err == nil {
		_, err = c.call(ctx, method, c.api+path, body, nil)
	}
	return err
}

// call waits out rate limits. After a server's error it repeats all but a POST,
// which may have taken effect.
func (c *client) call(ctx context.Context, method, address string, body []byte, answer any) (http.Header, error) {
	for attempt := 1; ; attempt++ {
		response, err := c.once(ctx, method, address, body)
		if err != nil {
			return nil, err
		}
		request := method + " " + strings.TrimPrefix(address, c.api)
		if response.StatusCode < http.StatusMultipleChoices {
			if answer != nil && json.Unmarshal(response.body, answer) != nil {
				return nil, fmt.Errorf("the answer to %s is not GitHub's: is %s its API?", request, c.api)
			}
			return response.Header, nil
		}
		refused := &refusal{request: request, status: response.StatusCode, said: response.explanation()}
		pause, throttled := response.throttle(attempt)
		if refused.throttled = throttled; !throttled {
			pause = time.Second << (attempt - 1)
		}
		if attempt == attempts || !throttled && (response.StatusCode < http.StatusInternalServerError || method == http.MethodPost) {
			return nil, refused
		}
		if err := c.wait(ctx, pause); err != nil {
			return nil, fmt.Errorf("%w; %w", refused, err)
		}
	}
}

// reply is a response that has been read.
type reply struct {
	StatusCode int
	Header     http.Header
	body       []byte
}

func (c *client) once(ctx context.Context, method, address string, body []byte) (*reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Accept": {"application/vnd.github+json"}, "X-Github-Api-Version": {"2022-11-28"},
		"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}, "User-Agent": {"review"},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	return &reply{response.StatusCode, response.Header, data}, err
}

func (r *reply) explanation() string {
	var said struct {
		Message string
		Errors  json.RawMessage // strings or objects
	}
	_ = json.Unmarshal(r.body, &said) // a proxy's page explains nothing
	return cmp.Or(strings.TrimSpace(said.Message+" "+string(said.Errors)), http.StatusText(r.StatusCode))
}

// throttle reports whether a rate limit was hit, and how long GitHub's
// documentation says to wait.
func (r *reply) throttle(attempt int) (time.Duration, bool) {
	if r.StatusCode != http.StatusForbidden && r.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.Atoi(r.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(r.Header.Get("X-Ratelimit-Reset"), 10, 64)
	if err == nil && r.Header.Get("X-Ratelimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), 0) + time.Second, true
	}
	return time.Minute << (attempt - 1), r.StatusCode == http.StatusTooManyRequests || strings.Contains(r.explanation(), "rate limit")
}
