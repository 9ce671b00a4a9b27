package ops

import (
	"context"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// notPublic are the networks off the public internet that netip has no method for.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),     // this host
	netip.MustParsePrefix("100.64.0.0/10"), // carriers' NAT, and some clouds' own services
	netip.MustParsePrefix("192.0.0.0/24"),  // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"), // test labs
	netip.MustParsePrefix("240.0.0.0/4"),   // reserved
}

func isPublic(addr netip.Addr) bool {
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!slices.ContainsFunc(notPublic, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// isGamePort reports whether a game server can be at addr. The game speaks IPv4 only, and its info port is the next one up.
func isGamePort(addr netip.AddrPort) bool {
	return addr.Addr().Is4() && addr.Port() > 0 && addr.Port() < math.MaxUint16
}

// AddServer has the master check and list the server at addr. The master then sends packets there, so the address must
// not be inside the host's own network. The log gives only the server's number, since the address may be a player's home.
// Its refusal is PrivateAddress.
func (s *Service) AddServer(ctx context.Context, actor Actor, addr netip.AddrPort) (server model.Server, err error) {
	if err := actor.may(ToAddServers); err != nil {
		return server, err
	}
	if !isGamePort(addr) {
		return server, model.Errorf(model.Invalid, "a server is an IPv4 address in digits and a game port from 1 to 65534")
	}
	if !isPublic(addr.Addr()) && !s.cfg.Trust.Contains(addr.Addr()) {
		return server, refuse(PrivateAddress, "", model.Forbidden, "that is a private or loopback address")
	}
	if actor.Role != Operator {
		if err := s.checkRate(s.addedServers, actor, "added servers"); err != nil {
			return server, err
		}
		s.addedServers.Allow(actor.Addr, s.cfg.Now())
	}
	err = s.commit(ctx, actor, ToAddServers, func(tx *store.Tx) (e model.LogEntry, err error) {
		server, err = tx.AddServer(ctx, addr, s.cfg.Now())
		return model.LogEntry{Event: model.EventServerAdded, ServerID: server.ID}, err
	})
	return server, err
}

// Ranking is a decision on whether a server's matches count.
type Ranking struct {
	// ServerID names the server. If it is 0, the server is the one that is at Addr, or was the last to be there.
	ServerID int64
	Addr     netip.AddrPort
	Ranked   bool
	// From is the start of the UTC day from which the decision holds. If it is zero, it holds for all past matches too.
	From time.Time
}

// firstYear is the year of the game's first release. An earlier date can only be a slip.
const firstYear = 2004

// SetRanked records the decision, and returns the server as it was before. A server that is in that state already is
// accepted, since an admin's decision outlasts a change of --trust. Totals and ratings may then be due to be recomputed.
// Its refusal is NoSuchServer.
func (s *Service) SetRanked(ctx context.Context, actor Actor, r Ranking) (before model.Server, err error) {
	err = s.commit(ctx, actor, ToChooseWhatCounts, func(tx *store.Tx) (e model.LogEntry, err error) {
		if err := r.checkFrom(s.cfg.Now()); err != nil {
			return e, err
		}
		if before, err = r.server(ctx, tx.Queries); err != nil {
			return e, withReason(err, model.NotFound, NoSuchServer)
		}
		if before.Lobby {
			return e, model.Errorf(model.Conflict, "server %d is a lobby, and has no matches", before.ID)
		}
		if err := tx.SetRankRequest(ctx, before.ID, time.Time{}, ""); err != nil {
			return e, err
		}
		return r.entry(before.ID), tx.SetServerRanked(ctx, before.ID, r.Ranked, r.From)
	})
	return before, err
}

// checkFrom refuses a day to come. That is most often a mistyped year, and would seem to work while it changed nothing.
func (r Ranking) checkFrom(now time.Time) error {
	switch day := r.From.UTC().Format(time.DateOnly); {
	case r.From.After(now):
		return model.Errorf(model.Invalid, "%s has not begun: today is %s in UTC", day, now.UTC().Format(time.DateOnly))
	case !r.From.IsZero() && r.From.Year() < firstYear:
		return model.Errorf(model.Invalid, "%s is before the game existed: for all past matches, give no date", day)
	}
	return nil
}

func (r Ranking) server(ctx context.Context, q store.Queries) (model.Server, error) {
	if r.ServerID != 0 {
		return q.Server(ctx, r.ServerID)
	}
	return q.ServerByAddr(ctx, r.Addr)
}

func (r Ranking) entry(serverID int64) model.LogEntry {
	always, from := model.EventServerUnranked, model.EventServerUnrankedFrom
	if r.Ranked {
		always, from = model.EventServerRanked, model.EventServerRankedFrom
	}
	if r.From.IsZero() {
		return model.LogEntry{Event: always, ServerID: serverID}
	}
	return model.LogEntry{Event: from, ServerID: serverID, Params: []string{r.From.UTC().Format(time.DateOnly)}}
}
