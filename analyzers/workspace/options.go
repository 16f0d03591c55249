package workspace

import (
	"slices"
	"time"

	"review/cache"
	"review/gitsrc"
	"review/textdiff/secret"
)

// Options are what every analyser is given besides the change.
type Options struct {
	// Store keeps results and facts. It may be nil.
	Store *cache.Store
	// CacheDir is the user's cache folder, where copies of the reviewed content
	// and the tools' own caches go. Without one they last for a single run.
	CacheDir string
	// Trusted says whether analysers may execute the repository's code. It is
	// asked only when an outside tool applies, and nil means no.
	Trusted func() bool
	// Fresh runs outside tools again even if their results are stored.
	Fresh bool
	// Enabled is asked with an analyser's id, such as "ruff", whether any of its
	// rules is wanted. Nil enables all.
	Enabled func(id string) bool
	// SemgrepRuleset names rules in semgrep's registry, such as "p/default". As
	// they are fetched over the network, only the user's own settings may set it.
	SemgrepRuleset string
	// Finished, if set, is called as each analyser ends, from its goroutine.
	Finished func(name string, took time.Duration)

	change *gitsrc.Change
}

// For returns the options for reviewing one change.
func (o Options) For(change *gitsrc.Change) Options {
	o.change = change
	return o
}

// cacheDirFor returns "" if a changed file that the tool reads holds a
// credential. The copy and the tool's cache then end with the run.
func (o Options) cacheDirFor(need Need) string {
	mayHoldOne := func(side gitsrc.Side) bool {
		side, err := o.change.Repo.Unshelve(side)
		return err != nil || len(secret.Find(side.Text)) > 0
	}
	if o.change != nil && slices.ContainsFunc(o.change.Files, func(file *gitsrc.File) bool {
		return need.Selects(file.Path) && (mayHoldOne(file.New) || mayHoldOne(file.Old))
	}) {
		return ""
	}
	return o.CacheDir
}

// Wants reports whether the analyser with that id is to run.
func (o Options) Wants(id string) bool { return o.Enabled == nil || o.Enabled(id) }
