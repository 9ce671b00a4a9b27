package app

import (
	"context"
	"fmt"
	"net"
	"net/netip"

	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/lobby"
)

func (n *node) addLobby(context.Context) error {
	game, info, err := n.listenLobby()
	if err != nil {
		return err
	}
	master := n.LobbyMaster
	if master == "" {
		master = localAddr(*n.bound.master.Load())
	}
	bound := addrPort(game.LocalAddr())
	log := publiclog.NewWriter(n.store, n.log)
	room, commands := n.newLobbyCommands(log)
	l := lobby.New(lobby.Config{
		Game: game, Info: info,
		Locate: func(ctx context.Context) (netip.AddrPort, error) {
			ip, err := n.lobbyIP(ctx, bound.Addr())
			return netip.AddrPortFrom(ip.Unmap(), bound.Port()), err
		},
		Domain: n.Domain, Master: master, GauthMaster: n.GauthMaster,
		Room: room, Commands: commands, Directory: n.accounts, Store: n.store,
		Trust: n.Trust, Logger: n.log.With("role", roleLobby),
	})
	// Added first, so that it is still there to log the last visitors' leaving.
	n.addTask("public log", log.Run)
	n.addTask(roleLobby, l.Run)
	n.addTask("duel news", commands.FollowDuels)

	host, port, _ := net.SplitHostPort(localAddr(bound.String()))
	n.announce(roleLobby, game.LocalAddr(), fmt.Sprintf("in the game, type /connect %s %s", host, port))

	gauge(n, "lobby_visitors", "Visitors in the lobby.", func() int64 { return l.Stats().Visitors })
	counter(n, "lobby_joins_total", "Visitors who joined.", func() int64 { return l.Stats().Joins })
	counter(n, "lobby_refused_total", "Connections turned away by a limit.", func() int64 { return l.Stats().Refused })
	counter(n, "lobby_dropped_total", "Visitors dropped for a flood or a malformed packet.", func() int64 { return l.Stats().Dropped })
	counter(n, "lobby_keys_passed_total", "Keys that passed their test.", func() int64 { return l.Stats().KeysPassed })
	counter(n, "lobby_keys_failed_total", "Keys that failed their test.", func() int64 { return l.Stats().KeysFailed })
	counter(n, "lobby_commands_total", "Commands that visitors typed.", func() int64 { return l.Stats().Commands })
	return nil
}

// lobbyIP returns the address under which the lobby is listed. A master gives
// players its own public host in place of 127.0.0.1, which is right only for a
// lobby beside it.
func (n *node) lobbyIP(ctx context.Context, bound netip.Addr) (netip.Addr, error) {
	switch {
	case n.plays(roleMaster) && (n.PublicHost != "" || bound.IsUnspecified()):
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), nil
	case n.PublicHost != "":
		ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", n.PublicHost)
		if err != nil {
			return netip.Addr{}, err
		}
		return ips[0], nil
	case !bound.IsUnspecified():
		return bound, nil
	}
	// Dialling UDP sends nothing, and shows the address that faces the master.
	route, err := new(net.Dialer).DialContext(ctx, "udp4", n.LobbyMaster)
	if err != nil {
		return netip.Addr{}, err
	}
	defer route.Close()
	return addrPort(route.LocalAddr()).Addr(), nil
}
