package limit

import (
	"net/netip"
	"testing"
	"time"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestLimiterSpendsItsBurstAndEarnsItBack(t *testing.T) {
	l := NewLimiter[string](Per(3, 30*time.Second))
	for i := range 3 {
		if wait := l.RetryAfter("pix", start); wait != 0 || !l.Allow("pix", start) {
			t.Fatalf("event %d of the burst was refused (wait %v)", i+1, wait)
		}
	}
	if l.Allow("pix", start) {
		t.Error("an event past the burst was allowed")
	}
	if !l.Allow("miu", start) {
		t.Error("one key's burst was charged to another")
	}
	if wait := l.RetryAfter("pix", start.Add(4*time.Second)).Round(time.Millisecond); wait != 6*time.Second {
		t.Errorf("RetryAfter = %v, want 6s", wait)
	}
	if !l.Allow("pix", start.Add(10*time.Second)) {
		t.Error("an event that was earned back was refused")
	}
}

func TestLimiterStaysBounded(t *testing.T) {
	l := NewLimiter[int](Per(1, time.Second))
	for key := range maxKeys + 100 {
		if !l.Allow(key, start) {
			t.Fatalf("new key %d was refused", key)
		}
	}
	if len(l.buckets) != maxKeys {
		t.Errorf("holds %d keys after a flood, want %d", len(l.buckets), maxKeys)
	}
	l.Allow(0, start.Add(sweepEvery))
	if len(l.buckets) != 1 {
		t.Errorf("holds %d keys after a rest, want 1", len(l.buckets))
	}
}

func TestSweepKeepsDebts(t *testing.T) {
	l := NewLimiter[int](Per(1, time.Hour))
	l.Allow(1, start)
	if l.Allow(1, start.Add(2*sweepEvery)) {
		t.Error("a sweep forgave a spent burst")
	}
}

func TestAddressesThatAreOnePeer(t *testing.T) {
	trust := Trust{netip.MustParsePrefix("127.0.0.1/32")}
	for _, tt := range []struct {
		first, second string
		allowed       bool
	}{
		{"192.0.2.1", "192.0.2.1", false},
		{"192.0.2.1", "192.0.2.2", true},
		{"192.0.2.1", "::ffff:192.0.2.1", false},
		{"2001:db8::1", "2001:db8::2", false},
		{"2001:db8::1", "2001:db8:0:1::1", true},
		{"127.0.0.1", "127.0.0.1", true},
		{"::ffff:127.0.0.1", "::ffff:127.0.0.1", true},
		{"127.0.0.2", "127.0.0.2", false},
	} {
		first, second := netip.MustParseAddr(tt.first), netip.MustParseAddr(tt.second)

		l := NewAddrLimiter(Per(1, time.Hour), trust)
		l.Allow(first, start)
		if free := l.RetryAfter(second, start) == 0; free != tt.allowed || l.Allow(second, start) != tt.allowed {
			t.Errorf("limiter: %s after %s: want allowed = %v", second, first, tt.allowed)
		}

		c := NewAddrCounter(1, trust)
		c.Acquire(first)
		if got := c.Acquire(second); got != tt.allowed {
			t.Errorf("counter: %s after %s: allowed = %v, want %v", second, first, got, tt.allowed)
		}
	}
}

func TestCounterForgetsWhatIsReleased(t *testing.T) {
	addr := netip.MustParseAddr("192.0.2.1")
	c := NewAddrCounter(2, nil)
	for range 2 {
		c.Acquire(addr)
	}
	c.Release(addr)
	if !c.Acquire(addr) {
		t.Fatal("a released place could not be taken")
	}
	if c.Acquire(addr) {
		t.Fatal("one release freed two places")
	}
	c.Release(addr)
	c.Release(addr)
	if n := len(c.counter.held); n != 0 {
		t.Errorf("holds %d keys with nothing acquired", n)
	}
}

func TestSeveralAtOnceAreAllOrNone(t *testing.T) {
	now := time.Now()
	limiter, counter := NewLimiter[int](Rate{Every: time.Second, Burst: 10}), NewCounter[int](10)
	for _, step := range []struct {
		n    int
		want bool
	}{{11, false}, {7, true}, {4, false}, {3, true}, {1, false}} {
		has, allowed, acquired := limiter.Has(0, now, step.n), limiter.AllowN(0, now, step.n), counter.AcquireN(0, step.n)
		if has != step.want || allowed != step.want || acquired != step.want {
			t.Errorf("%d more: got %v, %v and %v, want %v", step.n, has, allowed, acquired, step.want)
		}
	}
	if counter.ReleaseN(0, 4); counter.AcquireN(0, 5) || !counter.AcquireN(0, 4) {
		t.Error("giving back four did not make room for exactly four")
	}
}
