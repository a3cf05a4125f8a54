package parallel

import "sync"

// A Memo computes the value of each key once, for any number of goroutines. The zero value is ready to use.
type Memo[K comparable, V any] struct{ values sync.Map }

// Get returns what the first compute for this key returned.
func (m *Memo[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (V, error))()
}
