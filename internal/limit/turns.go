package limit

import (
	"context"
	"net/netip"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Turns lets a few pieces of work run at once, and fewer of any one peer. The rest wait, each
// peer's in a line of its own, so that one who asks for much delays only itself.
type Turns struct {
	trust Trust
	each  int64
	all   *semaphore.Weighted

	mu    sync.Mutex
	lines map[netip.Addr]*line
}

// A line is the work of one peer, running or waiting.
type line struct {
	running *semaphore.Weighted
	length  int
}

// NewTurns returns Turns for so many at once in all, and of each peer outside trust.
func NewTurns(all, each int, trust Trust) *Turns {
	return &Turns{trust: trust, each: int64(each), all: semaphore.NewWeighted(int64(all)), lines: map[netip.Addr]*line{}}
}

// Do waits for a turn of the peer at addr and runs work, unless ctx ends first.
func (t *Turns) Do(ctx context.Context, addr netip.Addr, work func() error) error {
	if t.trust.Contains(addr) {
		return holding(ctx, t.all, work)
	}
	peer := peerOf(addr)
	own := t.join(peer)
	defer t.leave(peer, own)
	return holding(ctx, own.running, func() error { return holding(ctx, t.all, work) })
}

func holding(ctx context.Context, places *semaphore.Weighted, work func() error) error {
	if err := places.Acquire(ctx, 1); err != nil {
		return err
	}
	defer places.Release(1)
	return work()
}

func (t *Turns) join(peer netip.Addr) *line {
	t.mu.Lock()
	defer t.mu.Unlock()
	own, ok := t.lines[peer]
	if !ok {
		own = &line{running: semaphore.NewWeighted(t.each)}
		t.lines[peer] = own
	}
	own.length++
	return own
}

func (t *Turns) leave(peer netip.Addr, own *line) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if own.length--; own.length == 0 {
		delete(t.lines, peer)
	}
}
