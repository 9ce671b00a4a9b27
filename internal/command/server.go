package command

import (
	"context"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/ops"
)

func (c *call) addServer(ctx context.Context) error {
	// Text that is no address gives the zero one, for which the operation says what is wanted.
	addr, _ := netip.ParseAddrPort(strings.Join(c.args, ":"))
	server, err := c.ops.AddServer(ctx, c.actor, addr)
	if err == nil {
		c.sayf("that is server %d: it is listed once it passes the check, and the portal's /servers/%d shows how that goes", server.ID, server.ID)
	}
	return c.adviseOn(err, ops.PrivateAddress, "give the address that players reach it at; a host can allow its own networks with --trust")
}

func (c *call) rank(ctx context.Context) error { return c.setRanked(ctx, true, "ranked") }

func (c *call) unrank(ctx context.Context) error { return c.setRanked(ctx, false, "unranked") }

func (c *call) setRanked(ctx context.Context, ranked bool, state string) (err error) {
	r, findIt := ops.Ranking{Ranked: ranked}, "find its number on the portal's /servers page, then type "+c.line(c.command.synopsis())
	var numbered bool
	if r.ServerID, numbered = parseID(c.args[0]); !numbered {
		if r.Addr, err = netip.ParseAddrPort(c.args[0]); err != nil {
			c.advise(findIt)
			return invalid("a server is named by its number, or as IP:PORT")
		}
	}
	if len(c.args) == 2 {
		// The zero time would pass for no date at all.
		if r.From, err = time.Parse(time.DateOnly, c.args[1]); err != nil || r.From.IsZero() {
			return invalid("%s is no date: give a UTC day as year-month-day, such as 2026-12-31", c.args[1])
		}
	}
	server, err := c.ops.SetRanked(ctx, c.actor, r)
	switch {
	case err != nil:
		return c.adviseOn(err, ops.NoSuchServer, findIt)
	case !r.From.IsZero():
		c.sayf("server %d (%s) is %s from %s on; its earlier matches stay as they were", server.ID, server.Addr, state, c.args[1])
	case server.Ranked == ranked:
		c.sayf("server %d (%s) stays %s, for its past matches too", server.ID, server.Addr, state)
	default:
		c.sayf("server %d (%s) is %s, for its past matches too", server.ID, server.Addr, state)
	}
	return nil
}

func (c *call) void(ctx context.Context) error {
	id, ok := parseID(c.args[0])
	if !ok {
		return invalid("a match is named by its number, which ends the address of its page")
	}
	err := c.ops.VoidMatch(ctx, c.actor, id)
	if err == nil {
		c.sayf("match %d is void, and will count in no total or rating", id)
		c.sayEventGame(ctx, id)
	}
	return err
}

func (c *call) recompute(ctx context.Context) error {
	err := c.ops.Recompute(ctx, c.actor)
	if err == nil {
		c.say("totals and ratings are being recomputed; pages show the old ones until that is done")
	}
	return err
}

// parseID reads a number above 0, with or without a # before it. For other text it returns 0 and false.
func parseID(text string) (int64, bool) {
	id, err := strconv.ParseInt(strings.TrimPrefix(text, "#"), 10, 64)
	if err != nil || id <= 0 {
		return 0, false
	}
	return id, true
}
