package workspace

import (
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

	changed []*gitsrc.File
}

// For returns the options for reviewing one change.
func (o Options) For(change *gitsrc.Change) Options {
	o.changed = change.Files
	return o
}

// cacheDirFor returns "" if a changed file that the tool reads holds a
// credential. The copy and the tool's cache then end with the run.
func (o Options) cacheDirFor(need Need) string {
	for _, file := range o.changed {
		if need.Selects(file.Path) && len(secret.Find(file.New.Text))+len(secret.Find(file.Old.Text)) > 0 {
			return ""
		}
	}
	return o.CacheDir
}

// Wants reports whether the analyser with that id is to run.
func (o Options) Wants(id string) bool { return o.Enabled == nil || o.Enabled(id) }
