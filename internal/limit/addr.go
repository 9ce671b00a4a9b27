package limit

import (
	"net/netip"
	"time"
)

// Trust is the set of networks whose peers are exempt from limits.
// The zero value trusts no one.
type Trust []netip.Prefix

// Contains reports whether addr is in a trusted network.
func (t Trust) Contains(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	for _, network := range t {
		if network.Contains(addr) {
			return true
		}
	}
	return false
}

// peerOf returns the key under which addr is counted. One IPv6 subscriber has
// a whole /64 to choose from, so all of it is one peer.
func peerOf(addr netip.Addr) netip.Addr {
	addr = addr.Unmap()
	if !addr.Is6() {
		return addr
	}
	return netip.PrefixFrom(addr, 64).Masked().Addr()
}

// An AddrLimiter holds each untrusted peer to a Rate.
type AddrLimiter struct {
	trust   Trust
	limiter *Limiter[netip.Addr]
}

// NewAddrLimiter returns an AddrLimiter that exempts the peers in trust.
func NewAddrLimiter(r Rate, trust Trust) *AddrLimiter {
	return &AddrLimiter{trust: trust, limiter: NewLimiter[netip.Addr](r)}
}

// Allow is [Limiter.Allow] for the peer at addr.
func (l *AddrLimiter) Allow(addr netip.Addr, now time.Time) bool {
	return l.trust.Contains(addr) || l.limiter.Allow(peerOf(addr), now)
}

// Charge is [Limiter.Charge] for the peer at addr.
func (l *AddrLimiter) Charge(addr netip.Addr, now time.Time, n int) {
	if !l.trust.Contains(addr) {
		l.limiter.Charge(peerOf(addr), now, n)
	}
}

// RetryAfter is [Limiter.RetryAfter] for the peer at addr.
func (l *AddrLimiter) RetryAfter(addr netip.Addr, now time.Time) time.Duration {
	if l.trust.Contains(addr) {
		return 0
	}
	return l.limiter.RetryAfter(peerOf(addr), now)
}

// An AddrCounter bounds how many things each untrusted peer holds at once.
type AddrCounter struct {
	trust   Trust
	counter *Counter[netip.Addr]
}

// NewAddrCounter returns an AddrCounter that exempts the peers in trust.
func NewAddrCounter(most int, trust Trust) *AddrCounter {
	return &AddrCounter{trust: trust, counter: NewCounter[netip.Addr](most)}
}

// Acquire is [Counter.Acquire] for the peer at addr.
func (c *AddrCounter) Acquire(addr netip.Addr) bool {
	return c.trust.Contains(addr) || c.counter.Acquire(peerOf(addr))
}

// Release is [Counter.Release] for the peer at addr.
func (c *AddrCounter) Release(addr netip.Addr) {
	if !c.trust.Contains(addr) {
		c.counter.Release(peerOf(addr))
	}
}
