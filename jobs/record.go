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
	// Packet identifies the items that it was asked with, which stay together.
	Packet cache.Key
	// Ask is the id of the open ask, and AskedAt the line numbers that the item has there.
	Ask      string
	AskedAt  span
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

func (it *item) key(by provider.Identity) cache.Key {
	return cache.KeyOf(by.Key(), it.digest+it.reopened[by.Key()])
}

// replay gives each item its stored record: the answer of the most preferred
// identity that has one.
func (r *run) replay(items []*item) {
	current := make(map[string]bool, len(items))
	for _, it := range items {
		current[it.digest] = true
	}
	for _, by := range r.Provider.Identities() {
		open := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.record.Answered })
		for len(open) > 0 {
			open = r.load(open, by, current)
		}
	}
}

// load gives the items their records, and returns those whose record rests on
// something that has changed. Their keys move on to cover that change, so that
// the next answer holds only while it lasts, and undoing it brings back this one.
func (r *run) load(items []*item, by provider.Identity, current map[string]bool) (reopened []*item) {
	keys := make([]cache.Key, len(items))
	for i, it := range items {
		keys[i] = it.key(by)
	}
	for i, stored := range cache.Load[record](r.Store, keys...) {
		if stored == nil {
			continue
		}
		it := items[i]
		changes := r.changesUnder(it, stored, current)
		if changes == "" {
			it.record, it.record.by = *stored, by
			continue
		}
		if it.reopened == nil {
			it.reopened = map[string]string{}
		}
		it.reopened[by.Key()] += changes
		reopened = append(reopened, it)
	}
	return reopened
}

// changesUnder spells out what a record rests on and is no longer so.
func (r *run) changesUnder(it *item, stored *record, current map[string]bool) string {
	var changes []byte
	for _, digest := range stored.RestsOn {
		if !current[string(digest)] {
			changes = append(changes, digest...)
		}
	}
	if now := r.namedDigest(it, stored.Findings); now != stored.Named {
		changes = append(changes, now[:]...)
	}
	for _, past := range stored.Readings {
		if now := r.perform(past.Call).digest; now != past.Digest {
			changes = append(changes, now[:]...)
		}
	}
	return string(changes)
}

func (r *run) store(items []*item) {
	entries := make([]cache.Entry, len(items))
	for i, it := range items {
		entries[i] = cache.Encode(it.key(it.record.by), it.record)
	}
	r.Store.Put(entries...)
}
