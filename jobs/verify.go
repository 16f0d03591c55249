package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"review/criteria"
	"review/jobs/answer"
	"review/jobs/evidence"
	"review/jobs/provider"
	"review/report"
	"review/textdiff/secret"
)

// claim is a finding that awaits a verdict, with its item.
type claim struct {
	*placed

	item *item
}

// unverified returns the findings in a packet that should get a verdict.
func (r *run) unverified(p packet) []claim {
	var claims []claim
	for _, it := range p.items {
		for i := range it.record.Findings {
			if found := &it.record.Findings[i]; !r.NoVerify && found.Verdict == unasked && found.Severity.AtLeast(criteria.Consider) && r.Enabled(found.Rule) {
				claims = append(claims, claim{found, it})
			}
		}
	}
	return claims
}

// verify has a packet's findings read a second time. Whatever goes wrong, they
// stand, unverified.
func (t *task) verify(ctx context.Context, p packet) {
	claims := t.unverified(p)
	if len(claims) == 0 {
		return
	}
	if !p.job.entangled { // a finding can then rest only on its own declaration
		p.items = slices.DeleteFunc(slices.Clone(p.items), func(it *item) bool {
			beside := func(c claim) bool {
				return c.item == it || it.Symbol != "" && nameOf(c.item.Excerpt) == nameOf(it.Excerpt)
			}
			return !slices.ContainsFunc(claims, beside)
		})
	}
	verdicts, _, err := read(t.asking(ctx, t.verifyRequest(p, claims)), orNothing(answer.ReadVerdicts))
	switch smaller := p.smaller(); {
	case err == nil:
		decide(claims, verdicts)
		t.bill(p.items)
		t.store(p.items)
	case errors.As(err, new(*provider.OpenAsk)):
	case errors.Is(err, provider.ErrTooLong) && len(smaller) > 0:
		for _, part := range smaller {
			t.verify(ctx, part)
		}
	case errors.As(err, new(overBudget)):
		gap := report.Gap{Name: "verify", Reason: "some findings stand unverified: " + err.Error()}
		t.mu.Lock()
		defer t.mu.Unlock()
		if !slices.Contains(t.result.Skipped, gap) {
			t.result.Skipped = append(t.result.Skipped, gap)
		}
	default:
		t.fail("verify", fmt.Errorf("some findings stand unverified: %w", cmp.Or(context.Cause(ctx), err)))
	}
}

// decide lets the first verdict on each finding count.
func decide(claims []claim, verdicts []answer.Verdict) {
	for i, c := range claims {
		switch at := slices.IndexFunc(verdicts, func(v answer.Verdict) bool { return v.Finding == i+1 }); {
		case at < 0:
			c.Verdict = undecided
		case verdicts[at].Holds:
			c.Verdict = holds
		default:
			c.Verdict, c.Reason = falls, cmp.Or(wording(verdicts[at].Reason), "refuted on a second reading")
		}
	}
}

func (r *run) verifyRequest(p packet, claims []claim) provider.Request {
	var prompt strings.Builder
	var named []evidence.Excerpt
	for _, c := range claims {
		named = append(named, r.named(c.item, *c.placed)...)
	}
	prompt.WriteString(p.evidence(named...) + r.alsoRead(p) + "## findings\n")
	for i, c := range claims {
		line := c.item.Lines[c.At.First]
		place := report.Finding{File: c.item.Path, Line: line.Number}.Place()
		prompt.WriteString(evidence.OneLine(fmt.Sprintf("%d. [%s] %s `%s`: %s Fix: %s", i+1, c.Rule, secret.Redact(place), strings.TrimSpace(line.Text), c.Message, c.Fix)) + "\n")
	}
	return provider.Request{
		Job:    p.job.name,
		System: secret.Redact(fill(r.Templates.verify, r.citedRules(claims).Instructions())),
		Prompt: prompt.String(),
		Schema: answer.VerdictsSchema(),
	}
}

// citedRules returns the rules that the findings cite, in the criteria's order, and
// the guidance for their files, less the job's own word on how to search.
func (r *run) citedRules(findings []claim) *criteria.Set {
	uncited := func(rule criteria.Rule) bool {
		return !slices.ContainsFunc(findings, func(c claim) bool { return c.Rule == rule.ID })
	}
	unused := func(guidance criteria.Guidance) bool {
		same := func(other criteria.Guidance) bool { return other.Name == guidance.Name }
		return guidance.Name == guidance.Job || !slices.ContainsFunc(findings, func(c claim) bool { return slices.ContainsFunc(c.item.rules.Guidance, same) })
	}
	return &criteria.Set{Rules: slices.DeleteFunc(slices.Clone(r.Criteria.Rules), uncited), Guidance: slices.DeleteFunc(slices.Clone(r.Criteria.Guidance), unused)}
}
