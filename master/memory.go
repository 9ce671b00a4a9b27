package master

import (
	"net/netip"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/wire"
)

// Limits on the bytes of records and reports that have begun to arrive and are not answered yet.
const (
	maxHeldByLink = 2 * wire.MaxRecordBytes
	maxHeldByAddr = 32 << 20
	// Ranked servers have a share of their own, which strangers cannot fill.
	maxHeldByRanked, maxHeldByUnranked = 128 << 20, 64 << 20

	// heldOverhead is what the smallest of them takes, with its goroutine.
	heldOverhead = 16 << 10
)

var errNoMemory = model.Errorf(model.Limited, "too many records and reports are under way")

// memory bounds what is in flight. Trusted addresses are spared the limit by address.
type memory struct {
	trust            limit.Trust
	links            *limit.Counter[*link]
	addrs            *limit.Counter[netip.Addr]
	ranked, unranked *limit.Counter[struct{}]
}

func newMemory(trust limit.Trust) *memory {
	return &memory{
		trust: trust, links: limit.NewCounter[*link](maxHeldByLink), addrs: limit.NewCounter[netip.Addr](maxHeldByAddr),
		ranked: limit.NewCounter[struct{}](maxHeldByRanked), unranked: limit.NewCounter[struct{}](maxHeldByUnranked),
	}
}

// A hold is the memory that one record or report takes. The zero value holds none.
type hold struct {
	held  int
	share *limit.Counter[struct{}]
}

// grow raises h to what a record of so many bytes takes, and reports whether there was room.
func (h *hold) grow(l *link, bytes int) bool {
	m, more := l.master.limits.memory, bytes+heldOverhead-h.held
	if h.share == nil {
		if h.share = m.unranked; l.server.Ranked() {
			h.share = m.ranked
		}
	}
	byAddr := !m.trust.Contains(l.peer)
	switch {
	case more <= 0:
		return true
	case !m.links.AcquireN(l, more):
	case !h.share.AcquireN(struct{}{}, more):
		m.links.ReleaseN(l, more)
	case byAddr && !m.addrs.AcquireN(l.peer, more):
		m.links.ReleaseN(l, more)
		h.share.ReleaseN(struct{}{}, more)
	default:
		h.held += more
		return true
	}
	return false
}

func (h *hold) release(l *link) {
	if m := l.master.limits.memory; h.held > 0 {
		m.links.ReleaseN(l, h.held)
		h.share.ReleaseN(struct{}{}, h.held)
		if !m.trust.Contains(l.peer) {
			m.addrs.ReleaseN(l.peer, h.held)
		}
	}
	*h = hold{}
}
