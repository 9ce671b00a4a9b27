package app

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/command"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/master/client"
)

// operatorOps returns the operations for a command that exits once it has run one.
func (s *services) operatorOps(con *console, trust limit.Trust) *ops.Service {
	return ops.New(ops.Config{Store: s.store, Log: publiclog.NewWriter(s.store, con.log), Directory: s.accounts, Trust: trust, Now: time.Now})
}

// newOps returns the operations for one of the node's roles.
func (n *node) newOps(log *publiclog.Writer) *ops.Service {
	cfg := ops.Config{Store: n.store, Log: log, Directory: n.accounts, Registration: ops.Registration(n.Registration), Trust: n.Trust, Now: time.Now}
	if !n.demo {
		cfg.GauthHas = n.gauthHas
	}
	return ops.New(cfg)
}

// gauthHas asks the official master for a challenge to each name, which it gives only for one that it has.
func (n *node) gauthHas(ctx context.Context, names ...string) (bool, error) {
	const patience = 5 * time.Second // for three names, since that master answers once a second
	ctx, cancel := context.WithTimeout(ctx, patience)
	var linked sync.WaitGroup
	defer linked.Wait()
	defer cancel()
	official := client.New(client.Config{Addr: n.GauthMaster, Stock: true, Logger: n.log})
	linked.Go(func() { _ = official.Run(ctx) }) // It returns only nil.
	for _, name := range names {
		if _, err := official.Challenge(ctx, name); !errors.Is(err, client.ErrRefused) {
			return err == nil, err
		}
	}
	return false, nil
}

// newLobbyCommands returns an empty room, and the commands of its visitors.
func (n *node) newLobbyCommands(log *publiclog.Writer) (*presence.Room, *command.Lobby) {
	operations := n.newOps(log)
	room := presence.NewRoom(presence.Config{Directory: n.accounts, Store: n.store, Log: log, Trust: n.Trust, Now: time.Now})
	return room, command.NewLobby(command.LobbyConfig{
		Ops: operations, Room: room, Directory: n.accounts, Store: n.store, Stats: leagueFigures{n.league}, Domain: n.Domain, Logger: n.log,
		League: n.league, PublicHost: n.PublicHost,
		// The lobby cannot tell at which address a visitor has reached it, so it names the portal only if the settings do.
		Site: n.site, PortalURL: func() string { return n.publicPortalURL(netip.AddrFrom4([4]byte{127, 0, 0, 1})) },
	})
}

// liftBansEvery is how soon after its end a ban is lifted.
const liftBansEvery = 5 * time.Second

// liftEndedBans runs until ctx ends, and then returns nil.
func (n *node) liftEndedBans(ctx context.Context) error {
	outage := retry.Outage{Logger: n.log, Began: "cannot lift the bans that have ended", Ended: "lifting ended bans again"}
	retry.Every(ctx, liftBansEvery, outage, func(ctx context.Context) error { return ops.LiftEndedBans(ctx, n.store, time.Now()) })
	return nil
}

// leagueFigures gives the lobby's stats command the figures of the player's page.
type leagueFigures struct{ league *league.League }

func (l leagueFigures) Figures(ctx context.Context, name string) (command.Figures, error) {
	profile, err := l.league.Player(ctx, name)
	if err != nil {
		return command.Figures{}, err
	}
	figures := command.Figures{Name: profile.Account.Name, Totals: profile.Totals}
	for _, card := range profile.Ladders {
		figures.Standings = append(figures.Standings, card.Standing)
	}
	return figures, nil
}
