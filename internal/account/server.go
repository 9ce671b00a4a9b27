package account

import (
	"context"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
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

// parseServerAddr reads IP:PORT. The game speaks IPv4 only, and its info port is the next one up.
func parseServerAddr(text string) (netip.AddrPort, bool) {
	addr, err := netip.ParseAddrPort(text)
	return addr, err == nil && addr.Addr().Is4() && addr.Port() > 0 && addr.Port() < math.MaxUint16
}

// addServer makes the master send packets where the asker says, so it must not reach into the host's own network.
// The log names the server by number, since one that never answers may be a player's home.
func (c *call) addServer(ctx context.Context) error {
	addr, ok := parseServerAddr(strings.Join(c.args, ":"))
	if !ok {
		return invalid("a server is an IPv4 address in digits and a game port from 1 to 65534")
	}
	if !isPublic(addr.Addr()) && !c.cfg.Trust.Contains(addr.Addr()) {
		c.advise("give the address that players reach it at; a host can allow its own networks with --trust")
		return forbidden("that is a private or loopback address")
	}
	if c.session != nil && !c.addedServers.Allow(c.session.visitor.Addr(), c.now()) {
		return limited("added servers", c.addedServers.RetryAfter(c.session.visitor.Addr(), c.now()))
	}
	var server model.Server
	err := c.commit(ctx, func(tx *store.Tx) (e model.LogEntry, err error) {
		server, err = tx.AddServer(ctx, addr, c.now())
		return model.LogEntry{Kind: model.LogServer, Text: fmt.Sprintf("asked for server %d to be checked and listed.", server.ID)}, err
	})
	if err == nil {
		c.sayf("that is server %d: it is listed once it passes the check, and the portal's /servers/%d shows how that goes", server.ID, server.ID)
	}
	return err
}

func (c *call) rank(ctx context.Context) error { return c.setRanked(ctx, true, "ranked") }

func (c *call) unrank(ctx context.Context) error { return c.setRanked(ctx, false, "unranked") }

// setRanked also takes a server that is so already, since an admin's word outlasts a change of --trust.
func (c *call) setRanked(ctx context.Context, ranked bool, state string) error {
	var server model.Server
	err := c.commit(ctx, func(tx *store.Tx) (e model.LogEntry, err error) {
		if server, err = findServer(ctx, tx.Queries, c.args[0]); err != nil {
			c.advise("find its number on the portal's /servers page, then type " + c.line(c.command.synopsis()))
			return e, err
		}
		if server.Lobby {
			return e, conflict("server %d is a lobby, and has no matches", server.ID)
		}
		e = model.LogEntry{Kind: model.LogServer, Text: fmt.Sprintf("%s server %d.", state, server.ID)}
		return e, tx.SetServerRanked(ctx, server.ID, ranked, time.Time{})
	})
	switch {
	case err != nil:
		return err
	case server.Ranked == ranked:
		c.sayf("server %d (%s) stays %s", server.ID, server.Addr, state)
	default:
		c.sayf("server %d (%s) is %s, for its past matches too", server.ID, server.Addr, state)
	}
	return nil
}

func findServer(ctx context.Context, q store.Queries, text string) (model.Server, error) {
	if id, ok := parseID(text); ok {
		return q.Server(ctx, id)
	}
	if addr, ok := parseServerAddr(text); ok {
		return q.ServerByAddr(ctx, addr)
	}
	return model.Server{}, invalid("a server is named by its number, or as IP:PORT")
}
