// Package limit bounds how often and how much one peer may ask of us.
//
// A [Limiter] bounds a rate and a [Counter] bounds how many things are held at
// once, both by key. [AddrLimiter] and [AddrCounter] are the same by network
// address, and exempt the networks in a [Trust]. [Turns] has work wait
// in place of refusing it. All are safe for concurrent
// use, and none grows without bound however many keys it sees.
package limit

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// maxKeys bounds a Limiter's memory to some megabytes.
	maxKeys = 1 << 16
	// sweepEvery is how often a Limiter in use forgets keys that have rested.
	sweepEvery = time.Minute
)

// A Rate allows Burst events at once, and earns one back after each Every.
type Rate struct {
	Every time.Duration
	Burst int
}

// Per returns the rate of n events a period, all of which may come at once.
func Per(n int, period time.Duration) Rate {
	return Rate{Every: period / time.Duration(n), Burst: n}
}

// Bucket returns a lone token bucket, for an owner that needs no key.
func (r Rate) Bucket() *rate.Limiter {
	return rate.NewLimiter(rate.Every(r.Every), r.Burst)
}

// A Limiter holds each key to a Rate.
type Limiter[K comparable] struct {
	rate Rate

	mu      sync.Mutex
	buckets map[K]*rate.Limiter
	swept   time.Time
}

// NewLimiter returns a Limiter in which every key starts with its full burst.
func NewLimiter[K comparable](r Rate) *Limiter[K] {
	return &Limiter[K]{rate: r, buckets: make(map[K]*rate.Limiter)}
}

// Allow reports whether key may have one more event at now, and if so counts it.
func (l *Limiter[K]) Allow(key K, now time.Time) bool { return l.AllowN(key, now, 1) }

// AllowN is [Limiter.Allow] for n events, all or none.
func (l *Limiter[K]) AllowN(key K, now time.Time, n int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.bucketOf(key, now).AllowN(now, n)
}

// Charge counts n events that have happened already, up to one burst, even if that leaves key in debt.
func (l *Limiter[K]) Charge(key K, now time.Time, n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bucketOf(key, now).ReserveN(now, min(n, l.rate.Burst))
}

func (l *Limiter[K]) bucketOf(key K, now time.Time) *rate.Limiter {
	if now.Sub(l.swept) >= sweepEvery {
		l.sweep(now)
	}
	bucket, ok := l.buckets[key]
	if !ok {
		l.makeRoom()
		bucket = l.rate.Bucket()
		l.buckets[key] = bucket
	}
	return bucket
}

// Has reports whether key could have n events at now. It counts nothing.
func (l *Limiter[K]) Has(key K, now time.Time, n int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if bucket, ok := l.buckets[key]; ok {
		return bucket.TokensAt(now) >= float64(n)
	}
	return n <= l.rate.Burst
}

// RetryAfter returns how long key must wait from now for its next event, or
// zero if it need not wait. It counts nothing, so a caller can check before an
// attempt and call Allow only for one that fails.
func (l *Limiter[K]) RetryAfter(key K, now time.Time) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket, ok := l.buckets[key]
	if !ok {
		return 0
	}
	missing := max(0, 1-bucket.TokensAt(now))
	return time.Duration(missing * float64(l.rate.Every))
}

// sweep forgets the buckets that have refilled, since a new one is no different.
func (l *Limiter[K]) sweep(now time.Time) {
	l.swept = now
	for key, bucket := range l.buckets {
		if bucket.TokensAt(now) >= float64(l.rate.Burst) {
			delete(l.buckets, key)
		}
	}
}

// makeRoom forgets an arbitrary key if the table is full. Refusing new keys
// instead would let a flood of forged addresses lock everyone else out.
func (l *Limiter[K]) makeRoom() {
	if len(l.buckets) < maxKeys {
		return
	}
	for key := range l.buckets {
		delete(l.buckets, key)
		return
	}
}

// A Counter bounds how many things each key holds at once.
type Counter[K comparable] struct {
	most int

	mu   sync.Mutex
	held map[K]int
}

// NewCounter returns a Counter that lets each key hold up to most things.
func NewCounter[K comparable](most int) *Counter[K] {
	return &Counter[K]{most: most, held: make(map[K]int)}
}

// Acquire reports whether key may hold one more thing, and if so counts it.
// Each success must be matched by one Release.
func (c *Counter[K]) Acquire(key K) bool { return c.AcquireN(key, 1) }

// AcquireN is [Counter.Acquire] for n things, all or none.
func (c *Counter[K]) AcquireN(key K, n int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[key]+n > c.most {
		return false
	}
	c.held[key] += n
	return true
}

// Release gives back one thing that key holds.
func (c *Counter[K]) Release(key K) { c.ReleaseN(key, 1) }

// ReleaseN gives back n things that key holds.
func (c *Counter[K]) ReleaseN(key K, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[key] <= n {
		delete(c.held, key)
		return
	}
	c.held[key] -= n
}
