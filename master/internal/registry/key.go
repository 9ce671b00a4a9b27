package registry

import (
	"context"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
)

// newKeyRate bounds the rows that one address can add with fresh keys.
var newKeyRate = limit.Rate{Every: time.Hour, Burst: 2 * maxOnlinePerAddr}

// twinTimeout is how long a server that has moved waits for its old address to stay silent.
const twinTimeout = time.Second

// UseKey notes the key that the link has proved. If the key later registers at another address
// while this one is silent, evict is called.
func (l *Link) UseKey(key model.ServerKey, evict func()) error {
	l.registry.mu.Lock()
	defer l.registry.mu.Unlock()
	if l.key != key && (l.key != "" || l.registered || l.attempts > 0) {
		return model.Errorf(model.Conflict, "a link proves one key, before its first regserv")
	}
	l.key, l.evict = key, evict
	return nil
}

// findTwin returns the id of a server that runs under the link's key at another address, as one
// does whose folder was copied, or else 0. The first keeps the key until it stops.
func (l *Link) findTwin(ctx context.Context, addr netip.AddrPort) (id int64) {
	r := l.registry
	var other netip.AddrPort
	r.mu.Lock()
	if s := r.keys[l.key]; s != nil && s.addr != addr && r.linked(s) {
		id, other = s.id, s.addr
	}
	r.mu.Unlock()
	if id == 0 {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, twinTimeout)
	defer cancel()
	if board, _ := r.cfg.Network.Ping(ctx, other); board == nil {
		return 0
	}
	return id
}

// checkKey returns why the link's key cannot register the claimed port, which shows board.
func (l *Link) checkKey(board *model.Scoreboard, twin int64, now time.Time) error {
	switch r, e := l.registry, l.registry.servers[l.claimed]; {
	case l.key == "":
	case twin != 0:
		return model.Errorf(model.Conflict, "server %d is running with this key: if this is a copy of it, delete the copy's key file", twin)
	case e != nil && e.sighting(board, now).Lobby:
		return model.Errorf(model.Conflict, "port %d is the lobby's", l.claimed.Port())
	case r.keys[l.key] == nil && !l.registered && !r.newKeys.Allow(l.ip, now):
		return model.Errorf(model.Limited, "too many new keys from this address: keep the key file from one start to the next")
	}
	return nil
}
