package jobs

import (
	"context"
	"slices"

	"review/jobs/answer"
	"review/jobs/evidence"
	"review/jobs/provider"
)

// An agent answers between two runs, and may edit between them too.

// keepTogether notes which items an open ask holds.
func (t *task) keepTogether(p packet, ask string) {
	waiting := record{Packet: p.id(), Ask: ask, by: t.Provider.Identities()[0]}
	for _, it := range p.items {
		waiting.AskedAt = it.lineNumbers()
		it.record = waiting
	}
	t.store(p.items)
}

// askToFind takes an agent's answer to an earlier ask that held these items, if
// it is clear which findings are theirs. The rest were edited since, and are asked again.
func (t *task) askToFind(ctx context.Context, p packet) (answer.Findings, provider.Identity, error) {
	request, waiting := t.findRequest(p), p.items[0].record
	request.OpenAs = waiting.Ask
	said, by, err := read(t.asking(ctx, request), answer.ReadFindings)
	intact, moved := waiting.Packet == p.id(), func(it *item) bool { return it.lineNumbers() != it.record.AskedAt }
	if err != nil || waiting.Ask == "" || intact && !slices.ContainsFunc(p.items, moved) {
		return said, by, err
	}
	var theirs []answer.Finding
	for _, finding := range said.List {
		switch it, _ := p.locate(finding, false); {
		case it == nil || finding.File != "" && !names(finding.File, it.Path):
			if intact {
				theirs = append(theirs, finding)
			}
		case finding.Line < it.record.AskedAt.First || finding.Line > it.record.AskedAt.Last:
			request.OpenAs = ""
			return read(t.asking(ctx, request), answer.ReadFindings)
		default:
			finding.Line += it.lineNumbers().First - it.record.AskedAt.First
			theirs = append(theirs, finding)
		}
	}
	return answer.Findings{List: theirs}, by, nil
}

func (it *item) lineNumbers() span {
	last := slices.MaxFunc(it.Lines, func(a, b evidence.Line) int { return a.Number - b.Number })
	return span{it.Lines[0].Number, last.Number}
}
