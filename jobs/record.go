package jobs

import (
	"slices"
	"strconv"
	"strings"

	"review/cache"
	"review/criteria"
	"review/jobs/provider"
	"review/report"
)

// recordFormat changes whenever a stored record would be read differently.
// Nothing else about the binary or the machine is in a key, so a cache folder
// replays anywhere.
const recordFormat = "2"

// record is what is stored for an item.
type record struct {
	// Answered is false while the item only waits in an open ask.
	Answered bool
	// Packet identifies the items that it was asked with. An open ask is
	// collected only by the very same request, so they must stay together.
	Packet   cache.Key
	Findings []placed
	// Dropped holds, in a packet's first item, what could not be placed.
	Dropped []report.Finding
	// RestsOn holds the digests of the packet's other items that the findings
	// name. A fix may be made there, and must then reopen this item too.
	RestsOn [][]byte
	// Named is a digest of the declarations that the findings name, for the same reason.
	Named cache.Key
	// Readings are the tool calls that a deep answer rests on.
	Readings []reading
	// Tokens is the item's share of what its requests cost.
	Tokens int

	// by is the identity that the record is stored under.
	by provider.Identity
}

// placed is a finding tied to lines of its item, wherever they now are.
type placed struct {
	Rule         string
	Severity     criteria.Severity
	At           span
	Message, Fix string
	Verdict      verdict
	Reason       string
}

// verdict is what the verify pass made of a finding.
type verdict uint8

const (
	unasked verdict = iota
	// undecided is final too, or a model that gives no verdicts would be asked
	// at every run.
	undecided
	holds
	falls
)

// digestItems gives each item its criteria and its digest. Twins are told apart
// by their order, so that each keeps its own answer.
func (r *run) digestItems(j job, items []*item) {
	rules := r.Criteria.Of(j.name)
	rulesFor, twins := map[string]*criteria.Set{}, map[cache.Key]int{}
	for _, it := range items {
		if rulesFor[it.Path] == nil {
			rulesFor[it.Path] = rules.For(it.Path)
		}
		it.rules, it.onBehaviour = rulesFor[it.Path], j.onBehaviour
		parts := []string{recordFormat, j.name, r.Templates.find, r.Templates.verify, strings.Join(it.rules.Instructions(), "\n"), it.Render("item", false)}
		if r.explores(j) {
			parts = append(parts, r.Templates.deep)
		}
		for _, excerpt := range it.context {
			parts = append(parts, excerpt.Render("context", false))
		}
		digest := cache.KeyOf(parts...)
		it.digest = string(digest[:]) + strconv.Itoa(twins[digest])
		twins[digest]++
	}
}

func (it *item) key(by provider.Identity) cache.Key { return cache.KeyOf(by.Key(), it.digest) }

// replay gives each item its stored record: the answer of the most preferred
// identity that has one.
func (r *run) replay(items []*item) {
	identities := r.Provider.Identities()
	keys := make([]cache.Key, 0, len(items)*len(identities))
	for _, it := range items {
		for _, identity := range identities {
			keys = append(keys, it.key(identity))
		}
	}
	current := make(map[string]bool, len(items))
	for _, it := range items {
		current[it.digest] = true
	}
	changed := func(digest []byte) bool { return !current[string(digest)] }
	for i, stored := range cache.Load[record](r.Store, keys...) {
		it := items[i/len(identities)]
		if stored != nil && !it.record.Answered && !slices.ContainsFunc(stored.RestsOn, changed) &&
			stored.Named == r.namedDigest(it, stored.Findings) && r.stillReads(stored.Readings) {
			it.record, it.record.by = *stored, identities[i%len(identities)]
		}
	}
}

func (r *run) store(items []*item) {
	entries := make([]cache.Entry, len(items))
	for i, it := range items {
		entries[i] = cache.Encode(it.key(it.record.by), it.record)
	}
	r.Store.Put(entries...)
}
