package master

// recent is a map that is sure to keep its newest size keys, and holds at most twice as many.
// It has two generations, and drops the older when the newer is full.
type recent[K comparable, V any] struct {
	size         int
	newer, older map[K]V
}

func (r *recent[K, V]) remember(key K, value V) {
	if len(r.newer) >= r.size {
		clear(r.older)
		r.newer, r.older = r.older, r.newer
	}
	if r.newer == nil {
		r.newer = make(map[K]V)
	}
	r.newer[key] = value
}

func (r *recent[K, V]) forget(key K) {
	delete(r.newer, key)
	delete(r.older, key)
}

// recall returns the value of a key. One that is in use stays among the newest.
func (r *recent[K, V]) recall(key K) (value V, ok bool) {
	if value, ok = r.newer[key]; ok {
		return value, true
	}
	if value, ok = r.older[key]; ok {
		r.remember(key, value)
	}
	return value, ok
}
