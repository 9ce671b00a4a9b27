package app

import (
	"context"
	"fmt"
	"net"
	"net/netip"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/portal"
)

// addPortal sets up the portal role. The ports that its pages give to players
// come from the flags, since the lobby and the master may run on other nodes.
func (n *node) addPortal(ctx context.Context) error {
	lobbyPort, err := portOf(ctx, "--lobby-addr", n.LobbyAddr)
	if err != nil {
		return err
	}
	masterPort, err := portOf(ctx, "--master-addr", n.MasterAddr)
	if err != nil {
		return err
	}
	listener, err := n.listenTCP(ctx, "--http-addr", n.HTTPAddr)
	if err != nil {
		return err
	}
	n.bound.portal.Store(new(listener.Addr().String()))
	secure, err := n.portalTLS(ctx)
	if err != nil {
		return err
	}
	operations := n.newOps(publiclog.NewWriter(n.store, n.log))
	p := portal.New(portal.Config{
		League: n.league, Ops: operations, Site: n.site, Logger: n.log, TLS: secure,
		Domain: n.Domain, PublicHost: n.PublicHost, LobbyPort: lobbyPort, MasterPort: masterPort,
		OpenRegistration: ops.Registration(n.Registration) == ops.Open, Demo: n.demo, DemoUsers: n.demoUsers(operations),
		Trust: n.Trust, Proxies: n.TrustedProxy,
	}, listener)
	n.addTask(rolePortal, p.Run)
	address := n.portalURL(listener.Addr().String())
	if n.HTTPS != "" {
		address = n.publicPortalURL(netip.Addr{})
	}
	n.announce(rolePortal, listener.Addr(), "open "+address+"/ in a browser")

	counter(n, "portal_requests_total", "HTTP requests.", func() int64 { return p.Stats().Requests })
	counter(n, "portal_refusals_total", "Requests and connections turned away for being over a limit.", func() int64 { return p.Stats().Limited })
	counter(n, "portal_unavailable_total", "Requests that failed for want of the database.", func() int64 { return p.Stats().Unavailable })
	counter(n, "portal_faults_total", "Requests that failed by an internal error.", func() int64 { return p.Stats().Faults })
	return nil
}

func portOf(ctx context.Context, flag, addr string) (uint16, error) {
	var port int
	_, service, err := net.SplitHostPort(addr)
	if err == nil {
		port, err = net.DefaultResolver.LookupPort(ctx, "tcp", service)
	}
	if err != nil {
		return 0, fmt.Errorf("%s must be HOST:PORT or :PORT: %w", flag, err)
	}
	return uint16(port), nil
}
