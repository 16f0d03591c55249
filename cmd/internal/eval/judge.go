package eval

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"review/cache"
	"review/jobs/answer"
	"review/jobs/evidence"
	"review/jobs/provider"
	"review/report"
	"review/textdiff"
	"review/textdiff/secret"
)

//go:embed judge.md
var judgeInstructions string

const judgeSchema = `{"type":"object","properties":{"pairs":{"type":"array","items":{"type":"object","properties":{` +
	`"pair":{"type":"integer"},"reason":{"type":"string"},"same":{"type":"boolean"}},` +
	`"required":["pair","reason","same"],"additionalProperties":false}}},"required":["pairs"],"additionalProperties":false}`

// maxComment cuts off the code suggestions that end long comments.
const maxComment = 1200

type ruling struct {
	Pair int
	Same bool
}

// judge keeps the pairs that a model finds to say the same thing.
func (e *evaluation) judge(ctx context.Context, findings []report.Finding, labels []Label, pairs []pair) ([]pair, error) {
	var prompt strings.Builder
	comment := func(text string) string { return evidence.OneLine(textdiff.Clip(secret.Redact(text), maxComment)) }
	for i, p := range pairs {
		finding := findings[p.finding]
		fmt.Fprintf(&prompt, "## pair %d %s\nA: %s\nB: %s\n", i+1, comment(finding.Place()), comment(labels[p.label].Note), comment(finding.Message+" Fix: "+finding.Fix))
	}
	request := provider.Request{Job: "judge", System: judgeInstructions, Prompt: prompt.String(), Schema: json.RawMessage(judgeSchema)}
	rulings, err := e.rulings(ctx, request, len(pairs))
	if err != nil {
		return nil, fmt.Errorf("judging: %w", err)
	}
	var same []pair
	for i, p := range pairs {
		if slices.Contains(rulings, ruling{i + 1, true}) {
			same = append(same, p)
		}
	}
	return same, nil
}

// rulings are stored, so that a score is the same when it is taken again.
func (e *evaluation) rulings(ctx context.Context, request provider.Request, pairs int) ([]ruling, error) {
	key := cache.KeyOf(e.model.Identities()[0].Key(), request.System, request.Prompt)
	if stored := cache.Load[[]ruling](e.store, key)[0]; stored != nil && !e.Flags.Fresh {
		return *stored, nil
	}
	ctx, cancel := context.WithTimeout(ctx, e.catalogue.Timeout)
	defer cancel()
	reply, err := e.model.Ask(ctx, request)
	if err != nil {
		return nil, err
	}
	said, err := answer.Read[struct{ Pairs []ruling }](reply.Text, "pairs")
	if err != nil {
		return nil, err
	}
	for number := 1; number <= pairs; number++ {
		if !slices.ContainsFunc(said.Pairs, func(r ruling) bool { return r.Pair == number }) {
			return nil, fmt.Errorf("the answer leaves out pair %d", number)
		}
	}
	e.store.Put(cache.Encode(key, said.Pairs))
	return said.Pairs, nil
}
