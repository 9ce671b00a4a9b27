package portal

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
)

// silentProxyMemory is how long after its last request a proxy that names no client is taken to be still there.
const silentProxyMemory = time.Hour

// clientAddr returns who is asking. Each proxy appends its own peer to X-Forwarded-For, so the
// client is the last address that is not a proxy's; whatever stands before that is the client's own
// claim. A trusted peer is believed too, or a proxy on this machine that nobody has named would lend
// its exemption to every visitor. All whom a proxy does not name share the zero address.
func (p *Portal) clientAddr(c *fiber.Ctx) netip.Addr {
	addr := ipOf(c.Context().RemoteAddr().String())
	isProxy := p.cfg.Proxies.Contains(addr)
	if !isProxy && !p.cfg.Trust.Contains(addr) {
		return addr
	}
	var hops []string
	for _, line := range c.Request().Header.PeekAll(fiber.HeaderXForwardedFor) {
		hops = append(hops, strings.Split(string(line), ",")...)
	}
	if isProxy && len(hops) == 0 || !isProxy && addr.IsLoopback() && p.behindSilentProxy(c, len(hops) > 0) {
		return netip.Addr{}
	}
	for _, hop := range slices.Backward(hops) {
		if addr = ipOf(strings.TrimSpace(hop)); !p.cfg.Proxies.Contains(addr) {
			break
		}
	}
	return addr
}

// behindSilentProxy reports whether a proxy on this machine has lately passed on a request without
// naming its client. Such a proxy also passes on whatever a visitor writes in Host and
// X-Forwarded-For, so from then on no request from this machine is taken at its word.
func (p *Portal) behindSilentProxy(c *fiber.Ctx, namesClient bool) bool {
	now := time.Now()
	known := now.Sub(time.Unix(p.silentProxyAt.Load(), 0)) < silentProxyMemory
	if namesClient || staysOnOneMachine(c) {
		return known
	}
	if p.silentProxyAt.Store(now.Unix()); !known {
		p.cfg.Logger.Warn("a proxy on this machine names no client, so all its visitors share one address's limits: " +
			"have it set X-Forwarded-For, and give --trusted-proxy")
	}
	return true
}

// ipOf reads an address with or without a port. For anything else it returns
// the zero address, which no one trusts.
func ipOf(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	addr, _ := netip.ParseAddr(text)
	return addr.Unmap()
}
