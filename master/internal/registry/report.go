package registry

import (
	"context"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A Sender is what a registered link is known to be, without asking the database.
type Sender struct {
	Addr netip.AddrPort
	Key  model.ServerKey
	// Vouched is set if the link is known to be its server's own: it has proved the server's key,
	// a canary's name came back on it, or its address is trusted.
	Vouched bool
}

// A Reporter is the stored server behind a link.
type Reporter struct {
	Sender
	ID     int64
	Ranked bool
	// Neighbour is set if the link is known not to be that of the server at Addr, whose scoreboard then says nothing for it.
	Neighbour bool
}

var (
	errNotRegistered = model.Errorf(model.Forbidden, "the server has not registered on this link")
	errLobby         = model.Errorf(model.Forbidden, "the lobby has no matches")
	errNoDatabase    = model.Errorf(model.Unavailable, "the database is unavailable")
	errNotConfirmed  = model.Errorf(model.Unavailable, "the master's test visit has yet to confirm this server's key")
)

// Sender returns Forbidden unless the link has registered a game server.
func (l *Link) Sender() (Sender, error) {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	return l.sender()
}

func (l *Link) sender() (Sender, error) {
	r := l.registry
	if !l.registered {
		return Sender{}, errNotRegistered
	}
	if e := r.servers[l.claimed]; e != nil && e.Lobby {
		return Sender{}, errLobby
	}
	return Sender{Addr: l.claimed, Key: l.key, Vouched: l.key != "" || l.proven == l.claimed || r.cfg.Trust.Contains(l.ip)}, nil
}

// Ranked reports whether the link speaks for a server that is known to be ranked.
func (l *Link) Ranked() bool {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	return l.server != nil && l.server.ranked
}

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
	sender, err := l.sender()
	switch _, waiting := r.waiting[l]; {
	case err != nil:
		return Reporter{}, nil, err
	case s == nil && waiting:
		return Reporter{}, r.saved, errNotConfirmed
	case s == nil:
		return Reporter{}, r.saved, errNoDatabase
	}
	there := e != nil && e.holder == s
	if there && now.Sub(e.ReportAt) >= reportGrain {
		r.learn(e, model.Server{ReportAt: stamp(now)})
	}
	return Reporter{Sender: sender, ID: s.id, Ranked: s.ranked, Neighbour: !sender.Vouched && (s.link.Confirmed || !there)}, nil, nil
}

// Polls returns what polls have seen at the link's address of a game of that mode and map, oldest first.
func (l *Link) Polls(mode model.Mode, mapName string) []*model.Scoreboard {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	if e := l.registry.servers[l.claimed]; e != nil {
		return e.polls.of(mode, mapName)
	}
	return nil
}
