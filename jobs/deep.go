package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"review/jobs/answer"
	"review/jobs/evidence"
	"review/jobs/provider"
	"review/textdiff/secret"
)

const (
	maxRounds        = 8
	maxCallsPerRound = 6
	// maxDeepTokens ends one packet's exploring, so that others get their turn.
	maxDeepTokens = 80_000
	// keptResultBytes is how much of the results a request carries. With a
	// packet, that fits a context of 32,000 tokens with room to answer.
	keptResultBytes = 40 << 10
	// A change of this many packets is planned first.
	plannedPackets = 3
	maxRisks       = 8
)

const compacted = "(removed to save room; call again if you need it)\n"

func (r *run) explores(j job) bool { return r.Deep && j.entangled }

// explore asks for a packet's findings, and lets the model call tools first.
func (t *task) explore(ctx context.Context, p packet) (answer.Findings, provider.Identity, []reading, error) {
	request := t.findRequest(p)
	request.System += "\n" + t.Templates.deep
	request.Prompt += t.risksIn(p)
	request.Tools = offeredTools()
	var readings []reading
	converse := func() (provider.Reply, error) {
		for {
			request.MustAnswer = len(request.Turns) >= maxRounds || t.unbilled >= maxDeepTokens
			compact(request.Turns, keptResultBytes)
			reply, err := t.ask(ctx, request)
			if (errors.Is(err, provider.ErrTooLong) || errors.As(err, new(overBudget))) && len(request.Turns) > 0 {
				compact(request.Turns, 0)
				request.MustAnswer = true
				reply, err = t.ask(ctx, request)
			}
			switch {
			case err != nil || len(reply.Calls) == 0:
				return reply, err
			case request.MustAnswer:
				return reply, fmt.Errorf("%w: it went on calling tools", provider.ErrNoAnswer)
			}
			request.Turns = append(request.Turns, provider.Turn{Reply: reply, Results: t.answerCalls(reply.Calls, &readings)})
		}
	}
	said, by, err := read(converse, answer.ReadFindings)
	if err == nil && !said.Recovered {
		err = t.requote(ctx, p, said.List)
	}
	return said, by, readings, err
}

func (r *run) answerCalls(calls []provider.ToolCall, readings *[]reading) []string {
	results := make([]string, len(calls))
	for i, asked := range calls {
		c := call{Tool: asked.Name}
		switch {
		case i >= maxCallsPerRound:
			results[i] = fmt.Sprintf("not run: at most %d calls at once", maxCallsPerRound)
		case json.Unmarshal([]byte(secret.Redact(string(asked.Input))), &c.With) != nil:
			results[i] = "not run: the input does not fit the tool's schema"
		default:
			result := r.perform(c)
			results[i] = result.text
			if past := (reading{c, result.digest}); !slices.Contains(*readings, past) {
				*readings = append(*readings, past)
			}
		}
	}
	return results
}

// compact empties the oldest results until the rest fit in limit bytes.
func compact(turns []provider.Turn, limit int) {
	for _, turn := range slices.Backward(turns) {
		for i, result := range turn.Results {
			if limit -= len(result); limit < 0 && len(result) > len(compacted) {
				turn.Results[i] = compacted
			}
		}
	}
}

// alsoRead returns what the finder looked up, so that its findings are verified
// on the same evidence. The latest look-ups come first, and always fit.
func (r *run) alsoRead(p packet) string {
	var text strings.Builder
	for _, past := range slices.Backward(p.items[0].record.Readings) {
		if result := r.perform(past.Call).text; !p.bare && strings.HasPrefix(result, "## ") && text.Len()+len(result) <= keptResultBytes {
			text.WriteString(result)
		}
	}
	return text.String()
}

// risk is something that the plan wants checked in one file.
type risk struct{ File, Check string }

// planChange has a large change looked over as a whole. The plan only directs
// attention, so it is in no item's key, and a review can do without it.
func (r *run) planChange(ctx context.Context, packets []packet) {
	unread := slices.DeleteFunc(slices.Clone(packets), func(p packet) bool { return !r.explores(p.job) || p.answered() })
	if len(unread) < plannedPackets {
		return
	}
	request := provider.Request{
		Job: unread[0].job.name, System: r.Templates.plan,
		Prompt: evidence.List("changed files", summaryOf(r.source.Change)).Render("context", false),
		Schema: listSchema("risks", objectSchema([]string{"file", "check"}, nil)),
	}
	t := &task{run: r, admit: func() {}}
	plan, _, err := read(t.asking(ctx, request), func(text string) (struct{ Risks []risk }, error) {
		return answer.Read[struct{ Risks []risk }](text, "risks")
	})
	if err != nil {
		r.Notice("going on without a plan: " + wording(err.Error()))
	}
	r.risks = plan.Risks[:min(len(plan.Risks), maxRisks)]
}

func (r *run) risksIn(p packet) string {
	var checks []string
	for _, noted := range r.risks {
		if slices.ContainsFunc(p.items, func(it *item) bool { return names(noted.File, it.Path) }) {
			checks = append(checks, wording(noted.File+": "+noted.Check))
		}
	}
	if len(checks) == 0 {
		return ""
	}
	return evidence.List("worth checking", checks).Render("context", false)
}

// requote asks once for the lines of findings that could not be placed, which
// is common when a model has been reading other files.
func (t *task) requote(ctx context.Context, p packet, findings []answer.Finding) error {
	var lost []*answer.Finding
	prompt := p.evidence() + "## findings\n"
	for i := range findings {
		if it, _ := p.locate(findings[i], false); it == nil || !p.shows(findings[i].File) {
			lost = append(lost, &findings[i])
			prompt += evidence.OneLine(wording(fmt.Sprintf("%d. %s `%s`: %s", len(lost), findings[i].File, findings[i].Quote, findings[i].Message))) + "\n"
		}
	}
	if len(lost) == 0 {
		return nil
	}
	request := provider.Request{
		Job: p.job.name, System: t.Templates.place, Prompt: prompt,
		Schema: listSchema("quotes", objectSchema([]string{"file", "quote"}, []string{"finding", "line"})),
	}
	type quote struct {
		Finding, Line int
		File, Quote   string
	}
	said, _, err := read(t.asking(ctx, request), orNothing(func(text string) (struct{ Quotes []quote }, error) {
		return answer.Read[struct{ Quotes []quote }](text, "quotes")
	}))
	if err != nil {
		return fmt.Errorf("placing a finding: %w", err)
	}
	for _, q := range said.Quotes {
		if 1 <= q.Finding && q.Finding <= len(lost) {
			finding := lost[q.Finding-1]
			finding.File, finding.Line, finding.Quote = q.File, q.Line, q.Quote
		}
	}
	return nil
}
