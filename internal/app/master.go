package app

import (
	"context"
	"net"
	"net/netip"
	"os"

	"github.com/sauerworld/sauerworld/master"
)

// addMaster sets up the master role.
func (n *node) addMaster(ctx context.Context) error {
	listener, err := n.listenMaster(ctx)
	if err != nil {
		return err
	}
	// Pings leave from the address that servers reach us at, if the flag names one.
	var source *net.UDPAddr
	if ip := addrPort(listener.Addr()).Addr(); ip.Is4() {
		source = &net.UDPAddr{IP: ip.AsSlice()}
	}
	infoConn, err := net.ListenUDP("udp4", source)
	if err != nil {
		return listenError("UDP", "--master-addr", n.MasterAddr, err)
	}
	n.sockets = append(n.sockets, infoConn)

	hostname, _ := os.Hostname() // Nodes that share a name only poll the same servers twice.
	m, err := master.New(ctx, master.Config{
		Listener: listener, InfoConn: infoConn,
		Store: n.store, Accounts: n.accounts, Matches: n.stats, Events: n.referee,
		Node: hostname + " " + listener.Addr().String(), Domain: n.Domain, PublicHost: n.PublicHost,
		PortalURL: n.publicPortalURL, Trust: n.Trust, Logger: n.log,
	})
	if err != nil {
		return err
	}
	n.addTask(roleMaster, m.Run)
	n.announce(roleMaster, listener.Addr(), "for game servers, and for the game's mastername")

	gauge(n, "master_links", "Open TCP links.", func() int64 { return m.Stats().Links })
	gauge(n, "master_servers_online", "Game servers whose info port answers.", func() int { return m.Stats().ServersOnline })
	gauge(n, "master_servers_listed", "Game servers in the list.", func() int { return m.Stats().ServersListed })
	counter(n, "master_lists_total", "Server lists handed out.", func() int64 { return m.Stats().Lists })
	counter(n, "master_logins_total", "Logins confirmed.", func() int64 { return m.Stats().Logins })
	counter(n, "master_failed_logins_total", "Logins refused or expired.", func() int64 { return m.Stats().FailedLogins })
	counter(n, "master_rows_total", "Reported rows acknowledged.", func() int64 { return m.Stats().Rows })
	counter(n, "master_failed_rows_total", "Reported rows refused.", func() int64 { return m.Stats().FailedRows })
	counter(n, "master_records_total", "Match records acknowledged.", func() int64 { return m.Stats().Records })
	counter(n, "master_failed_records_total", "Match records refused for good.", func() int64 { return m.Stats().FailedRecords })
	counter(n, "master_deferred_records_total", "Match records that their server is to send again.", func() int64 { return m.Stats().DeferredRecords })
	counter(n, "master_polls_total", "Polls of servers' info ports.", func() int64 { return m.Stats().Polls })
	counter(n, "master_canary_visits_total", "Visits of the canary.", func() int64 { return m.Stats().CanaryVisits })
	counter(n, "master_refusals_total", "Links and requests turned away for being over a limit.", func() int64 { return m.Stats().Refusals })
	return nil
}

// publicPortalURL returns the portal's address for the players of a game server that has reached
// us at the given address, or "" if the settings do not tell.
func (n *node) publicPortalURL(reached netip.Addr) string {
	listening := n.HTTPAddr
	if bound := n.bound.portal.Load(); bound != nil {
		listening = *bound
	}
	return n.publicURL(listening, reached)
}
