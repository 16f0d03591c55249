package pipeline

import (
	"context"
	"fmt"
	"path/filepath"

	"review/cache"
	"review/cmd/internal/settings"
	"review/jobs"
	"review/jobs/provider"
	"review/report"
)

var noProvider = report.Gap{Name: Jobs, Reason: "no model provider is named, so only static checks and analysers ran"}

// NewProvider makes the provider that the settings name, without contacting it.
func (c *Catalogue) NewProvider(store *cache.Store, observer Observer) (provider.Provider, error) {
	config := provider.Config{Name: c.Provider, Model: c.Model, Chain: c.Chain, Notice: observer.Notice, Store: store, Fresh: c.Fresh}
	model, err := provider.New(config)
	if c.flags.Provider != "" {
		err = Usage(err)
	}
	return model, err
}

// askModels runs the model jobs.
func (r *run) askModels(ctx context.Context) (report.Result, error) {
	options, err := r.jobOptions()
	switch {
	case err != nil || !r.Enabled(Jobs) || !hasWork(r.change):
		return report.Result{}, err
	case r.Show:
		packets, result := jobs.Packets(r.change, options)
		r.asked.Store(&asked{provider: r.asked.Load().provider, packets: packets})
		if len(packets) > 0 && r.Provider != provider.None {
			result.Truncated = true
			result.Skipped = append(result.Skipped, report.Gap{Name: Jobs, Reason: "--show asks no model"})
		}
		return result, nil
	case r.Provider == "":
		return report.Result{Failed: []report.Gap{noProvider}}, nil
	case options.Provider == nil:
		return report.Result{}, nil
	}
	options.Provider = r.recorded(options.Provider)
	outcome := jobs.Run(ctx, r.change, options)
	r.asked.Store(&asked{provider: outcome.By.Label(), tokens: outcome.Tokens})
	return outcome.Result, nil
}

func (r *run) jobOptions() (options jobs.Options, err error) {
	options = jobs.Options{
		Criteria: r.Criteria, Enabled: r.Enabled, Exclude: r.Exclude, Store: r.cache.Answers,
		Fresh: r.Fresh, ReplayOnly: r.ReplayOnly, NoVerify: r.NoVerify, Deep: r.Deep,
		Budget: r.Budget, Concurrency: r.Concurrency, Notice: r.Observer.Notice,
		Progress: func(done, total int) { r.Observer.Progress(Jobs, fmt.Sprintf("%d of %d packets", done, total)) },
	}
	// Only the user's own folder may reword the prompts, never a repository.
	templates := ""
	if dir := settings.UserDir(); dir != "" {
		templates = filepath.Join(dir, "prompts")
	}
	if options.Templates, err = jobs.LoadTemplates(templates); err == nil && r.Provider != "" {
		options.Provider, err = r.NewProvider(r.cache.Answers, r.Observer)
	}
	return options, err
}
