// Package eval scores a provider on changes whose faults are known. Each case
// goes through the same pipeline as any other review.
package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"review/cache"
	"review/cmd/internal/pipeline"
	"review/cmd/internal/settings"
	"review/gitsrc"
	"review/jobs"
	"review/jobs/provider"
	"review/report"
)

// Request says what to score, and how.
type Request struct {
	// Cases is a path for Load.
	Cases string
	// Clones is the folder that holds the repositories of pull requests.
	Clones string
	// Judge has a model confirm each match by location.
	Judge bool
	// AskDir, if set, is where open asks are written and their answers read.
	AskDir   string
	Flags    settings.Flags
	Observer pipeline.Observer
}

// Result is a provider's score.
type Result struct {
	Provider string `json:"provider"`
	Judged   bool   `json:"judged"`
	// Unscored counts the cases that failed or wait for an answer.
	Unscored int   `json:"unscored"`
	Total    Score `json:"total"`
	// MeanTokens is over the scored cases.
	MeanTokens int `json:"mean_tokens"`
	// Jobs and Rules leave out missed labels that name no rule.
	Jobs  map[string]Score `json:"jobs"`
	Rules map[string]Score `json:"rules"`
	Cases []*Outcome       `json:"cases"`
	Asks  []report.Ask     `json:"asks,omitempty"`
}

type evaluation struct {
	Request

	catalogue *pipeline.Catalogue
	model     provider.Provider
	store     *cache.Store
}

// casesAtOnce hides the wait for a small case's one or two requests.
const casesAtOnce = 4

// Run reviews every case and scores the findings.
func Run(ctx context.Context, request Request) (*Result, error) {
	e, err := prepare(request)
	if err != nil {
		return nil, err
	}
	cases, err := Load(request.Cases, e.catalogue.Criteria)
	if err != nil {
		return nil, err
	}
	cases = slices.DeleteFunc(cases, func(c *Case) bool { return !slices.ContainsFunc(c.Jobs, e.catalogue.Enabled) })
	if len(cases) == 0 {
		return nil, pipeline.Usage(fmt.Errorf("no case in %s is for the jobs that are switched on", request.Cases))
	}
	if at := slices.IndexFunc(cases, func(c *Case) bool { return slices.ContainsFunc(c.Labels, Label.isAnywhere) }); at >= 0 && !e.Judge {
		return nil, pipeline.Usage(fmt.Errorf("%s has a label with no path, which only --judge can match", cases[at].Name))
	}
	outcomes := make([]*Outcome, len(cases))
	var group errgroup.Group
	var done atomic.Int64
	atOnce := min(casesAtOnce, e.catalogue.Concurrency)
	e.Flags.Concurrency = e.catalogue.Concurrency / atOnce
	group.SetLimit(atOnce)
	for i, c := range cases {
		group.Go(func() error {
			for refused := (map[string]bool{}); outcomes[i] == nil || e.takeAnswers(outcomes[i].asks, refused); {
				outcomes[i] = &Outcome{Name: c.Name}
				if err := e.score(ctx, c, outcomes[i]); err != nil {
					outcomes[i].Unscored = err.Error()
				}
			}
			e.Observer.Progress("eval", fmt.Sprintf("%d of %d cases", done.Add(1), len(cases)))
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	result := e.sum(outcomes)
	return result, e.writeAsks(result.Asks)
}

func prepare(request Request) (*evaluation, error) {
	catalogue, err := pipeline.NewCatalogue(request.Flags, nil)
	if err != nil {
		return nil, err
	}
	if catalogue.Provider == "" || catalogue.Provider == provider.None {
		return nil, pipeline.Usage(errors.New("name the provider to score with --provider"))
	}
	dir, err := settings.CacheDir()
	if err != nil {
		return nil, err
	}
	e := &evaluation{Request: request, catalogue: catalogue, store: cache.Open(dir).Answers}
	e.model, err = catalogue.NewProvider(e.store, request.Observer)
	return e, err
}

var errWaiting = errors.New("waits for an answer")

func (e *evaluation) score(ctx context.Context, c *Case, outcome *Outcome) error {
	reviewed, err := e.review(ctx, c)
	if err != nil {
		return err
	}
	r := reviewed.Report
	switch outcome.Tokens, outcome.asks = reviewed.Tokens, r.Asks; {
	case len(r.Failed) > 0:
		return fmt.Errorf("%s: %s", r.Failed[0].Name, r.Failed[0].Reason)
	case len(r.Asks) > 0:
		return errWaiting
	}
	for _, gap := range r.Skipped {
		if gap.Name == "verify" || strings.HasPrefix(gap.Reason, jobs.LeftUnread) {
			return fmt.Errorf("%s: %s", gap.Name, gap.Reason)
		}
	}
	findings := slices.Concat(r.Findings, r.Retracted)
	pairs := colocated(findings, c.Labels)
	if e.Judge && len(pairs) > 0 {
		pairs, err = e.judge(ctx, findings, c.Labels, pairs)
	}
	if open, waiting := errors.AsType[*provider.OpenAsk](err); waiting {
		outcome.asks, err = []report.Ask{open.Ask}, errWaiting
	}
	if err == nil {
		outcome.tally(findings, len(r.Findings), c.Labels, pairs)
	}
	return err
}

func (e *evaluation) review(ctx context.Context, c *Case) (reviewed *pipeline.Outcome, err error) {
	request := pipeline.Request{Change: gitsrc.Spec{Revision: c.revision}, Flags: e.Flags}
	request.Flags.Only = nil
	for _, rule := range e.catalogue.Criteria.Rules {
		if slices.Contains(c.Jobs, rule.Job) && e.catalogue.Enabled(rule.ID) {
			request.Flags.Only = append(request.Flags.Only, rule.ID)
		}
	}
	if c.repository != "" {
		request.Dir, err = c.clone(e.Clones)
	} else if request.Dir, err = os.MkdirTemp("", "review-eval-"); err == nil {
		defer os.RemoveAll(request.Dir)
		err = gitsrc.Scratch(ctx, request.Dir, c.drafts)
	}
	if err != nil {
		return nil, err
	}
	return pipeline.Review(ctx, request)
}

func (e *evaluation) sum(outcomes []*Outcome) *Result {
	result := &Result{Provider: e.model.Identities()[0].Label(), Judged: e.Judge, Jobs: map[string]Score{}, Rules: map[string]Score{}, Cases: outcomes}
	tokens := 0
	for _, outcome := range outcomes {
		for _, ask := range outcome.asks {
			if !slices.ContainsFunc(result.Asks, func(other report.Ask) bool { return other.ID == ask.ID }) {
				result.Asks = append(result.Asks, ask)
			}
		}
		if outcome.Unscored != "" {
			result.Unscored++
			continue
		}
		result.Total, tokens = result.Total.plus(outcome.Score), tokens+outcome.Tokens
		for id, score := range outcome.byRule {
			if rule, known := e.catalogue.Criteria.Rule(id); known {
				result.Rules[id], result.Jobs[rule.Job] = result.Rules[id].plus(score), result.Jobs[rule.Job].plus(score)
			}
		}
	}
	result.MeanTokens = tokens / max(len(outcomes)-result.Unscored, 1)
	return result
}
