package cache

import "sync"

// Memo computes each key's value once in a run. The zero Memo is ready for use.
type Memo[K comparable, V any] struct{ computed sync.Map }

// Get returns the value of key, and computes it if nobody has.
func (m *Memo[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	once, ok := m.computed.Load(key)
	if !ok {
		once, _ = m.computed.LoadOrStore(key, sync.OnceValues(compute))
	}
	return once.(func() (V, error))()
}

// Value is Get for what cannot fail.
func (m *Memo[K, V]) Value(key K, compute func() V) V {
	value, _ := m.Get(key, func() (V, error) { return compute(), nil })
	return value
}
