package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"

	"review/cache"
	"review/criteria"
	"review/gitsrc/index"
	"review/jobs/evidence"
	"review/jobs/provider"
	"review/report"
)

// Options say how to run the jobs.
type Options struct {
	Criteria  *criteria.Set
	Templates Templates
	// Enabled says whether a rule is wanted. A job runs if any of its rules is.
	Enabled func(rule string) bool
	// Exclude are the globs of files that are never shown, even as context.
	Exclude []string

	Provider provider.Provider
	// Store holds the answers. It may be nil.
	Store *cache.Store
	// Fresh asks again, and replaces the stored answers.
	Fresh bool
	// ReplayOnly asks nothing, and names what has no stored answer as unread.
	ReplayOnly bool
	NoVerify   bool
	// Deep lets the defects job call tools, if the provider has them.
	Deep bool
	// Budget caps the tokens sent and received.
	Budget int
	// Concurrency caps the requests under way.
	Concurrency int

	// Progress is told how many packets are done, and Notice what the user
	// should read. Both are called from any goroutine.
	Progress func(done, total int)
	Notice   func(string)
}

// Outcome is what the jobs contribute to a review.
type Outcome struct {
	report.Result

	// By is who answered, or would have been asked first.
	By provider.Identity
	// Tokens is what the answers cost when they were asked, replayed ones too.
	Tokens int
}

// run is the jobs of one review.
type run struct {
	Options

	source *evidence.Source
	budget *budget
	risks  []risk
	// performed maps a call to a function that gives its result.
	performed sync.Map

	mu     sync.Mutex
	result report.Result
	// unavailable is set once no request can succeed.
	unavailable error
}

// plan is a job with its items.
type plan struct {
	job
	items []*item
}

var errNotStored = errors.New("no answer is stored")

// Run reviews a change with every enabled job. When ctx ends it returns what has
// arrived, and names what was left.
func Run(ctx context.Context, change *index.Change, options Options) Outcome {
	r := &run{Options: options, source: evidence.Of(change.WithSketches(), options.Exclude), budget: newBudget(options.Budget)}
	if r.Deep && !r.Provider.CallsTools() {
		r.Deep = false
		r.Notice("--deep has no effect: " + r.Provider.Identities()[0].Provider + " cannot call tools")
	}
	plans := r.plans()
	var everything []*item
	for _, p := range plans {
		everything = append(everything, p.items...)
	}
	if !r.Fresh {
		r.replay(everything)
	}
	var packets []packet
	for _, p := range plans {
		packets = append(packets, r.pending(p)...)
	}
	r.planChange(ctx, packets)
	r.dispatch(ctx, packets)
	r.collect(plans)
	outcome := Outcome{Result: r.result, By: r.Provider.Identities()[0]}
	for _, it := range slices.Backward(everything) {
		if it.record.Answered {
			outcome.By, outcome.Tokens = it.record.by, outcome.Tokens+it.record.Tokens
		}
	}
	return outcome
}

// Packets returns the requests that a first review of the change would send.
// It needs no provider, and the result names any job that could not be planned.
func Packets(change *index.Change, options Options) ([]report.Ask, report.Result) {
	r := &run{Options: options, source: evidence.Of(change.WithSketches(), options.Exclude)}
	var asks []report.Ask
	for _, planned := range r.plans() {
		for _, p := range pack(planned.job, planned.items) {
			request := r.findRequest(p)
			asks = append(asks, report.Ask{Job: p.job.name, Prompt: request.System + "\n\n" + request.Prompt, Schema: request.Schema})
		}
	}
	r.nameUnsent()
	return asks, r.result
}

// plans gathers the items of the enabled jobs, side by side.
func (r *run) plans() []plan {
	var plans []plan
	for _, j := range all() {
		if slices.ContainsFunc(r.Criteria.Of(j.name).Rules, func(rule criteria.Rule) bool { return r.Enabled(rule.ID) }) {
			plans = append(plans, plan{job: j})
		}
	}
	var group sync.WaitGroup
	for i := range plans {
		group.Go(func() {
			p := &plans[i]
			items, err := p.job.items(r.source, r.Criteria.Of(p.name))
			if err != nil {
				r.fail(p.name, err)
			}
			r.digestItems(p.job, items)
			p.items = slices.DeleteFunc(items, func(it *item) bool {
				return len(it.Lines) == 0 || !slices.ContainsFunc(it.rules.Rules, func(rule criteria.Rule) bool { return r.Enabled(rule.ID) })
			})
		})
	}
	group.Wait()
	return plans
}

// pending returns the packets that a job still has to ask or verify. Items that
// were once packed together stay so, and the others are packed afresh.
func (r *run) pending(p plan) []packet {
	var packets []packet
	var loose []*item
	places := map[cache.Key]int{}
	for _, it := range p.items {
		if it.record.Answered {
			r.result.Usage.Replayed++
		}
		switch id := it.record.Packet; {
		case r.ReplayOnly:
			if !it.record.Answered {
				it.left = errNotStored
			}
		case id == cache.Key{}:
			loose = append(loose, it)
		default:
			if _, known := places[id]; !known {
				places[id], packets = len(packets), append(packets, packet{job: p.job})
			}
			packets[places[id]].items = append(packets[places[id]].items, it)
		}
	}
	packets = slices.DeleteFunc(packets, func(p packet) bool { return p.answered() && len(r.unverified(p)) == 0 })
	return append(packets, pack(p.job, loose)...)
}

func (p packet) answered() bool {
	return !slices.ContainsFunc(p.items, func(it *item) bool { return !it.record.Answered })
}

// dispatch works through the packets. Each has taken its share of the budget
// before the next starts, so the budget goes to the most valuable.
func (r *run) dispatch(ctx context.Context, packets []packet) {
	slots := make(chan struct{}, max(r.Concurrency, 1))
	var group sync.WaitGroup
	done := 0
	for _, p := range packets {
		slots <- struct{}{}
		admitted := make(chan struct{})
		t := &task{run: r, admit: sync.OnceFunc(func() { close(admitted) })}
		group.Go(func() {
			t.settle(ctx, p)
			t.admit()
			<-slots
			r.mu.Lock()
			defer r.mu.Unlock()
			done++
			r.Progress(done, len(packets))
		})
		<-admitted
	}
	group.Wait()
}

func (r *run) fail(name string, err error) {
	gap := report.Gap{Name: name, Reason: wording(err.Error())}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.result.Failed, gap) {
		r.result.Failed = append(r.result.Failed, gap)
	}
}
