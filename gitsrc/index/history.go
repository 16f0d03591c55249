package index

import (
	"sync"

	"review/cache"
	"review/gitsrc"
)

// history is the part of a Library that knows earlier commits.
type history struct {
	mu       sync.Mutex
	log      *gitsrc.Log
	expected []string
}

// History returns up to gitsrc.HistoryDepth commits before the change, newest
// first and without merges. It does no work until it is called. If history cannot
// be read, it is empty and Library.Err is set. Callers must not change it.
func (c *Change) History() []*gitsrc.Past {
	c.historyOnce.Do(func() {
		var err error
		c.history, err = c.Library.historyFrom(c.Base)
		c.Library.fail(err)
	})
	return c.history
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

// ExpectHistory names commits whose history may be asked for, so that the first
// call of History reads all of it at once.
func (l *Library) ExpectHistory(commits []string) {
	l.history.mu.Lock()
	defer l.history.mu.Unlock()
	l.history.expected = append(l.history.expected, commits...)
}

func (l *Library) historyFrom(tip string) (past []*gitsrc.Past, err error) {
	h := &l.history
	h.mu.Lock()
	defer h.mu.Unlock()
	if tip == "" {
		return nil, nil
	}
	if h.log == nil {
		if h.log, err = l.Repo.NewLog(l.storedHistory(tip)); err != nil {
			return nil, err
		}
	}
	if past, whole := h.log.From(tip); whole {
		return past, nil
	}
	known, err := h.log.Learn(append(h.expected, tip))
	if err != nil {
		return nil, err
	}
	h.expected = nil
	l.Keep(cache.Encode(historyKey(tip), known), cache.NewEntry(l.latestHistoryKey(), []byte(tip)))
	past, _ = h.log.From(tip)
	return past, nil
}

// storedHistory returns what was stored for a tip or, failing that, for the tip
// that this repository stored last, which is usually its parent.
func (l *Library) storedHistory(tip string) []*gitsrc.Past {
	stored := cache.Load[[]*gitsrc.Past](l.Store, historyKey(tip))[0]
	if stored == nil {
		stored = cache.Load[[]*gitsrc.Past](l.Store, historyKey(string(l.Store.Get(l.latestHistoryKey())[0])))[0]
	}
	if stored == nil {
		return nil
	}
	return *stored
}

func historyKey(tip string) cache.Key { return cache.KeyOf(cache.Build(), "history", tip) }

func (l *Library) latestHistoryKey() cache.Key {
	return cache.KeyOf(cache.Build(), "latest history", l.Repo.CommonDir)
}
