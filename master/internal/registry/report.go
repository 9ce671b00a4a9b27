package registry

import (
	"context"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A Reporter is the server behind a link that sends a report or a record.
type Reporter struct {
	ID     int64
	Addr   netip.AddrPort
	Ranked bool
	// Vouched is set if the link is known to be the server's own: it has proved the server's key,
	// a canary's name came back on it, or its address is trusted.
	Vouched bool
	// Neighbour is set if it is known not to be, so that the scoreboard at Addr says nothing for it.
	Neighbour bool
}

var (
	errNotRegistered = model.Errorf(model.Forbidden, "the server has not registered on this link")
	errLobby         = model.Errorf(model.Forbidden, "the lobby has no matches")
	errNoDatabase    = model.Errorf(model.Unavailable, "the database is unavailable")
	errNotConfirmed  = model.Errorf(model.Unavailable, "the master's test visit has yet to confirm this server's key")
)

// Reporting notes that the link has sent a report, and says whose it is. If
// that is not known yet, it waits until ctx ends, and then returns Unavailable.
func (l *Link) Reporting(ctx context.Context, now time.Time) (Reporter, error) {
	for {
		reporter, saved, err := l.reporting(now)
		if model.CodeOf(err) != model.Unavailable {
			return reporter, err
		}
		select {
		case <-saved:
		case <-ctx.Done():
			return reporter, err
		}
	}
}

func (l *Link) reporting(now time.Time) (_ Reporter, saved <-chan struct{}, err error) {
	r := l.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	s, e := l.server, r.servers[l.claimed]
	switch _, waiting := r.waiting[l]; {
	case !l.registered:
		return Reporter{}, nil, errNotRegistered
	case e != nil && e.Lobby:
		return Reporter{}, nil, errLobby
	case s == nil && waiting:
		return Reporter{}, r.saved, errNotConfirmed
	case s == nil:
		return Reporter{}, r.saved, errNoDatabase
	}
	there := e != nil && e.holder == s
	if there && now.Sub(e.ReportAt) >= reportGrain {
		r.learn(e, model.Server{ReportAt: stamp(now)})
	}
	vouched := l.key != "" || l.proven == l.claimed || r.cfg.Trust.Contains(l.ip)
	return Reporter{
		ID: s.id, Addr: l.claimed, Ranked: s.ranked,
		Vouched: vouched, Neighbour: !vouched && (s.link.Confirmed || !there),
	}, nil, nil
}

// Polls returns the link's address, and what polls have seen there of a game of that mode and map, oldest first.
func (l *Link) Polls(mode model.Mode, mapName string) (netip.AddrPort, []*model.Scoreboard) {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	if e := l.registry.servers[l.claimed]; e != nil {
		return l.claimed, e.polls.of(mode, mapName)
	}
	return l.claimed, nil
}
