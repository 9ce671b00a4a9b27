package master

import (
	"context"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/internal/registry"
)

// What the unranked servers of one address may store, over all its ports and keys. A dozen
// servers that are always full bring some 2,000 rows and 2 MiB in an hour.
var (
	storedRows  = limit.Rate{Every: time.Second / 2, Burst: 10_000}
	storedBytes = limit.Rate{Every: time.Second / (2 << 10), Burst: 8 << 20}
	// newMaps has room for all maps of the game.
	newMaps = limit.Rate{Every: 10 * time.Minute, Burst: 400}
)

const (
	// keptMaps is how many names are remembered as stored already.
	keptMaps = 4096
	// rowBytes is about what a row or a line of a scoreboard takes in the database.
	rowBytes = 100
)

// storage bounds how fast strangers can fill the database.
type storage struct {
	trust limit.Trust

	mu                sync.Mutex
	rows, bytes, maps *limit.Limiter[source]
	knownMaps         recent[string, struct{}]
}

func newStorage(trust limit.Trust) *storage {
	return &storage{
		trust: trust, knownMaps: recent[string, struct{}]{size: keptMaps},
		rows: limit.NewLimiter[source](storedRows), bytes: limit.NewLimiter[source](storedBytes), maps: limit.NewLimiter[source](newMaps),
	}
}

// exempt reports whether the server may store without a limit by address.
func (s *storage) exempt(server registry.Reporter) bool {
	return server.Ranked && server.Vouched || s.trust.Contains(server.Addr.Addr())
}

// allow counts a match of so many rows, and of so many bytes beside them, or returns Limited and counts nothing.
func (s *storage) allow(server registry.Reporter, mapName string, rows, bytes int, now time.Time) error {
	if s.exempt(server) {
		return nil
	}
	// A ranked server's link that nothing has confirmed yet has an allowance which the address's other servers cannot use up.
	who := source{server.Addr.Addr(), server.Ranked && !server.Neighbour}
	rows++ // the match's own
	bytes += rows * rowBytes

	s.mu.Lock()
	defer s.mu.Unlock()
	_, known := s.knownMaps.recall(mapName)
	switch {
	case !s.rows.Has(who, now, rows), !s.bytes.Has(who, now, bytes):
		return model.Errorf(model.Limited, "the unranked servers at this address have stored all that they may for now")
	case !known && !s.maps.Allow(who, now):
		return model.Errorf(model.Limited, "the unranked servers at this address have named too many new maps for now")
	}
	s.rows.AllowN(who, now, rows)
	s.bytes.AllowN(who, now, bytes)
	s.knownMaps.remember(mapName, struct{}{})
	return nil
}

// observe stores a game that is known only from the scoreboard of a server that sends no reports.
func (m *Master) observe(ctx context.Context, server registry.Reporter, board *model.Scoreboard) error {
	if m.limits.storage.allow(server, board.Map, len(board.Players), 0, time.Now()) != nil {
		m.counters.refusals.Add(1)
		return nil //nolint:nilerr // Nobody waits for an answer, and a log line for each would be a flood of its own.
	}
	return m.cfg.Matches.Observe(ctx, server.ID, board)
}
