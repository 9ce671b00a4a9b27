package limit

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnePeersWorkDelaysOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, start := NewTurns(3, 2, nil), time.Now()
		second := func() error { time.Sleep(time.Second); return nil }
		var wg sync.WaitGroup
		for i := range 100 {
			// One subscriber has all of these addresses.
			wg.Go(func() { _ = turns.Do(t.Context(), netip.AddrFrom16([16]byte{0x20, 1, 15: byte(i)}), second) })
		}
		synctest.Wait()
		wg.Go(func() {
			if err := turns.Do(t.Context(), netip.MustParseAddr("192.0.2.1"), second); err != nil || time.Since(start) != time.Second {
				t.Errorf("another peer was done after %v (%v)", time.Since(start), err)
			}
		})
		synctest.Wait()

		brief, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if err := turns.Do(brief, netip.MustParseAddr("192.0.2.2"), second); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with all turns taken, got %v", err)
		}
		if wg.Wait(); time.Since(start) != 50*time.Second || len(turns.lines) > 0 {
			t.Errorf("two at a time took %v, and left %d lines", time.Since(start), len(turns.lines))
		}
	})
}

func TestADebtIsPaidOffByWaiting(t *testing.T) {
	limiter, addr, now := NewAddrLimiter(Rate{Every: time.Second, Burst: 10}, nil), netip.MustParseAddr("192.0.2.1"), time.Now()
	limiter.Charge(addr, now, 8)
	limiter.Charge(addr, now, 1000) // counts as one burst
	if wait := limiter.RetryAfter(addr, now); limiter.Allow(addr, now) || wait != 9*time.Second || !limiter.Allow(addr, now.Add(wait)) {
		t.Errorf("8 in debt, the peer is to wait %v", wait)
	}
}
