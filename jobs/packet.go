package jobs

import (
	"slices"
	"strings"

	"review/cache"
	"review/jobs/answer"
	"review/jobs/evidence"
	"review/jobs/provider"
	"review/textdiff/secret"
)

// packetBytes is the evidence that one request aims for: enough to spread the
// cost of the criteria, little enough to be read closely and answered soon.
const packetBytes = 16 << 10

// packetSlack lets a packet grow to keep a file together, or to take in what is
// too little to pay for the criteria again.
const packetSlack = packetBytes / 4

// packet is the items of one request.
type packet struct {
	job   job
	items []*item
	// bare leaves the context out, for a model that cannot take it in.
	bare bool
}

// pack divides items into packets, keeping their order.
func pack(j job, items []*item) []packet {
	var packets []packet
	var held map[string]bool
	size := 0
	for i, it := range items {
		limit := packetBytes
		if i > 0 && (items[i-1].Path == it.Path || size < packetSlack || i == len(items)-1) {
			limit += packetSlack
		}
		if len(packets) == 0 || size+it.sizeBeside(held) > limit {
			packets, held, size = append(packets, packet{job: j}), map[string]bool{}, 0
		}
		size += it.sizeBeside(held)
		for _, excerpt := range append([]evidence.Excerpt{it.Excerpt}, it.context...) {
			held[nameOf(excerpt)] = true
		}
		last := &packets[len(packets)-1]
		last.items = append(last.items, it)
	}
	return packets
}

// sizeBeside is what an item adds to a packet that holds some excerpts already.
func (it *item) sizeBeside(held map[string]bool) int {
	size := it.Size()
	for _, excerpt := range it.context {
		if !held[nameOf(excerpt)] {
			size += excerpt.Size()
		}
	}
	return size
}

func nameOf(excerpt evidence.Excerpt) string {
	if excerpt.Symbol == "" {
		return excerpt.Render("", false)
	}
	return excerpt.Path + "\x00" + excerpt.Symbol + "\x00" + excerpt.Role
}

// id is the same for the same items, wherever their lines have moved.
func (p packet) id() cache.Key {
	digests := make([]string, len(p.items))
	for i, it := range p.items {
		digests[i] = it.digest
	}
	return cache.KeyOf(digests...)
}

// halves splits a packet. It returns nothing for a single item.
func (p packet) halves() []packet {
	if len(p.items) < 2 {
		return nil
	}
	half := len(p.items) / 2
	return []packet{{job: p.job, items: p.items[:half]}, {job: p.job, items: p.items[half:]}}
}

// smaller returns packets that may fit where this one was too long.
func (p packet) smaller() []packet {
	if len(p.items) == 1 && !p.bare && len(p.items[0].context) > 0 {
		p.bare = true
		return []packet{p}
	}
	return p.halves()
}

// evidence writes each item with its context. Context that the packet shows
// elsewhere, as an item or for another one, is not repeated. Named declarations
// come last, the least seen first, as far as they are new and fit.
func (p packet) evidence(named ...evidence.Excerpt) string {
	type line struct {
		path   string
		number int
	}
	shown, listed := map[line]bool{}, map[string]bool{}
	show := func(excerpt evidence.Excerpt) (news bool) {
		for _, l := range excerpt.Lines {
			switch at := (line{excerpt.Path, l.Number}); l.Mark {
			case evidence.Removed:
				news = news || excerpt.Role != "" // a predecessor, which no item shows
			case evidence.Kept, evidence.Added:
				news = news || l.Number == 0 || !shown[at]
				shown[at] = true
			}
		}
		return news
	}
	for _, it := range p.items {
		show(it.Excerpt)
	}
	var text strings.Builder
	for _, it := range p.items {
		text.WriteString(it.Render("item", true))
		for _, excerpt := range it.context {
			// Only entangled jobs show both from one side, where line numbers agree.
			if rendered := excerpt.Render("context", false); !p.bare && !listed[rendered] && (show(excerpt) || !p.job.entangled) {
				listed[rendered] = true
				text.WriteString(rendered)
			}
		}
	}
	seenLines := func(excerpt evidence.Excerpt) int {
		return len(slices.DeleteFunc(slices.Clone(excerpt.Lines), func(l evidence.Line) bool { return !shown[line{excerpt.Path, l.Number}] }))
	}
	room := namedBytes
	for _, excerpt := range slices.SortedStableFunc(slices.Values(named), func(a, b evidence.Excerpt) int { return seenLines(a) - seenLines(b) }) {
		if !p.bare && excerpt.Size() <= room && show(excerpt) {
			room -= excerpt.Size()
			text.WriteString(excerpt.Render("context", false))
		}
	}
	return text.String()
}

// findRequest asks for a packet's findings. What holds for every path is in the
// system text, which a provider can cache, and the rest heads the prompt.
func (r *run) findRequest(p packet) provider.Request {
	general := r.Criteria.Of(p.job.name).For("").Instructions()
	var particular []string
	for _, it := range p.items {
		for _, instruction := range it.rules.Instructions() {
			if !slices.Contains(general, instruction) && !slices.Contains(particular, instruction) {
				particular = append(particular, instruction)
			}
		}
	}
	return provider.Request{
		Job:    p.job.name,
		System: secret.Redact(fill(r.Templates.find, general)),
		Prompt: secret.Redact(strings.Join(append(particular, ""), "\n")) + p.evidence(),
		Schema: answer.FindingsSchema(ruleIDs(p)...),
	}
}

func ruleIDs(p packet) []string {
	var ids []string
	for _, it := range p.items {
		for _, rule := range it.rules.Rules {
			if !slices.Contains(ids, rule.ID) {
				ids = append(ids, rule.ID)
			}
		}
	}
	return ids
}
