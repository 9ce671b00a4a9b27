package master

import (
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/wire"
)

// Limits on the bytes of records and reports that have begun to arrive and are not answered yet.
// Ranked and unranked servers are counted apart, so that neither neighbours nor strangers can use up the former's.
const (
	maxHeldByLink = 2 * wire.MaxRecordBytes
	maxHeldByAddr = 32 << 20
	maxHeldInAll  = 128 << 20

	// heldOverhead is what the smallest of them takes, with its goroutine.
	heldOverhead = 16 << 10
)

var errNoMemory = model.Errorf(model.Limited, "too many records and reports are under way")

// memory bounds what is in flight.
type memory struct {
	links *limit.Counter[*link]
	addrs *limit.Counter[source]
	// all is by whether the server is ranked.
	all *limit.Counter[bool]
}

func newMemory() memory {
	return memory{limit.NewCounter[*link](maxHeldByLink), limit.NewCounter[source](maxHeldByAddr), limit.NewCounter[bool](maxHeldInAll)}
}

// A hold is the memory that one record or report takes. The zero value holds none.
type hold struct {
	held int
	from source
}

// grow raises h to what a record of so many bytes takes, and reports whether there was room.
func (h *hold) grow(l *link, bytes int) bool {
	if h.held == 0 {
		h.from = source{l.peer, l.server.Ranked()}
	}
	switch m, more := l.master.limits.memory, bytes+heldOverhead-h.held; {
	case more <= 0:
		return true
	case !m.links.AcquireN(l, more):
	case !m.all.AcquireN(h.from.ranked, more):
		m.links.ReleaseN(l, more)
	case !l.master.cfg.Trust.Contains(l.peer) && !m.addrs.AcquireN(h.from, more):
		m.links.ReleaseN(l, more)
		m.all.ReleaseN(h.from.ranked, more)
	default:
		h.held += more
		return true
	}
	return false
}

func (h *hold) release(l *link) {
	if m := l.master.limits.memory; h.held > 0 {
		m.links.ReleaseN(l, h.held)
		m.all.ReleaseN(h.from.ranked, h.held)
		m.addrs.ReleaseN(h.from, h.held)
	}
	*h = hold{}
}
