package index

import (
	"sync"

	"review/cache"
	"review/gitsrc"
)

// history is the part of a Library that knows earlier commits.
type history struct {
	mu     sync.Mutex
	log    *gitsrc.Log
	learnt map[string]bool
	// Every check of one change asks for the same tip in turn.
	tip  string
	past []*gitsrc.Past
}

// History returns up to gitsrc.HistoryDepth commits before the change, newest
// first and without merges. It does no work until it is called. If history cannot
// be read, it is empty and Library.Err is set. Callers must not change it.
func (c *Change) History() []*gitsrc.Past {
	h := &c.Library.history
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.tip != c.Base {
		if !h.learnt[c.Base] {
			c.Library.learn(append([]string{c.Base}, c.siblingBases...))
		}
		if h.tip, h.past = c.Base, nil; h.log != nil {
			h.past = h.log.From(c.Base)
		}
	}
	return h.past
}

// RecentMessages returns the last n commits of History whose authors wrote
// their messages.
func (c *Change) RecentMessages(n int) []*gitsrc.Past {
	var recent []*gitsrc.Past
	for _, commit := range c.History() {
		if !commit.Automatic && len(recent) < n {
			recent = append(recent, commit)
		}
	}
	return recent
}

// LearnHistory reads the history of many commits at once, for a caller that will
// go on to describe a change on top of each.
func (l *Library) LearnHistory(tips []string) {
	l.history.mu.Lock()
	defer l.history.mu.Unlock()
	if len(tips) > 0 {
		l.learn(tips)
	}
}

// learn starts from what was stored for the first tip or, failing that, for the
// tip that this repository stored last, which is usually its parent.
func (l *Library) learn(tips []string) {
	h := &l.history
	keyOf := func(tip string) cache.Key { return cache.KeyOf(cache.Build(), "history", tip) }
	latestKey := cache.KeyOf(cache.Build(), "latest history", l.Repo.CommonDir)
	if h.log == nil {
		stored := cache.Load[[]*gitsrc.Past](l.Store, keyOf(tips[0]))[0]
		if stored == nil {
			stored = cache.Load[[]*gitsrc.Past](l.Store, keyOf(string(l.Store.Get(latestKey)[0])))[0]
		}
		if stored == nil {
			stored = new([]*gitsrc.Past)
		}
		log, err := l.Repo.NewLog(*stored)
		if err != nil {
			l.fail(err)
			return
		}
		h.log, h.learnt = log, map[string]bool{}
	}
	worthKeeping, err := h.log.Learn(tips...)
	l.fail(err)
	for _, tip := range tips {
		h.learnt[tip] = true
	}
	if worthKeeping != nil {
		l.Keep(cache.Encode(keyOf(tips[0]), worthKeeping), cache.NewEntry(latestKey, []byte(tips[0])))
	}
}
