// Package lobby is the game server on which players register, test their keys
// and form clans. It is always locked and has no clock: everyone spectates an
// empty map, chats, and types /servcmd.
//
// The lobby speaks the game's protocol and carries out its challenges. Package
// presence keeps what each visitor has proved, and package command runs what
// they type.
//
// One goroutine owns the list of visitors and never waits for the database or
// a master. Commands and challenges wait on goroutines of their visitor's own.
package lobby

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/command"
	"github.com/sauerworld/sauerworld/internal/enet"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/client"
)

// description names the lobby in the server browser, which shows 25 characters.
const description = "Sauerworld lobby"

// Config is what a lobby needs. All but Trust is required.
type Config struct {
	// Game is the port that players connect to, and Info the one after it.
	// Run closes both.
	Game, Info *net.UDPConn
	// Locate returns the address under which the lobby is listed.
	Locate func(context.Context) (netip.AddrPort, error)

	// Domain is the auth domain of players' everyday keys.
	Domain string
	// Master is the host and port at which those keys are tested.
	Master string
	// GauthMaster is the official master. It is dialled only when a visitor
	// offers a key under the empty domain.
	GauthMaster string

	Room      *presence.Room
	Commands  *command.Lobby
	Directory *account.Directory
	Store     *store.Store
	// Trust names the visitors to whom limits of rate and number do not apply.
	Trust  limit.Trust
	Logger *slog.Logger
}

// Stats are a lobby's counters. All but Visitors count from its start.
type Stats struct {
	Visitors int64
	Joins    int64
	// Refused counts those who were not let in, and Dropped those who were put
	// out for a flood or a malformed packet.
	Refused, Dropped       int64
	KeysPassed, KeysFailed int64
	Commands               int64
}

// Server is a lobby.
type Server struct {
	cfg           Config
	master, gauth *client.Client
	now           func() time.Time

	perAddress *limit.AddrCounter
	joins      *limit.AddrLimiter
	gauthTries *limit.AddrLimiter

	// workers are the visitors' goroutines.
	workers sync.WaitGroup
	count   struct{ visitors, joins, refused, dropped, keysPassed, keysFailed, commands atomic.Int64 }

	// The rest belongs to the goroutine in serve.
	byPeer   map[*enet.Peer]*visitor
	seats    [maxVisitors]*visitor // by client number
	nextSeat int
	admins   []int // the client numbers last shown as admins
	closing  bool
}

// New returns a lobby, which does nothing until [Server.Run] is called.
func New(cfg Config) *Server {
	return &Server{
		cfg:        cfg,
		now:        time.Now,
		master:     client.New(client.Config{Addr: cfg.Master, Logger: cfg.Logger}),
		gauth:      client.New(client.Config{Addr: cfg.GauthMaster, Stock: true, Logger: cfg.Logger}),
		perAddress: limit.NewAddrCounter(maxPerAddress, cfg.Trust),
		joins:      limit.NewAddrLimiter(joinRate, cfg.Trust),
		gauthTries: limit.NewAddrLimiter(gauthRate, cfg.Trust),
		byPeer:     make(map[*enet.Peer]*visitor),
	}
}

// Stats returns the counters as they stand.
func (s *Server) Stats() Stats {
	c := &s.count
	return Stats{
		Visitors: c.visitors.Load(), Joins: c.joins.Load(), Refused: c.refused.Load(), Dropped: c.dropped.Load(),
		KeysPassed: c.keysPassed.Load(), KeysFailed: c.keysFailed.Load(), Commands: c.commands.Load(),
	}
}

// Run serves until ctx ends. It then lets the commands under way finish, says
// goodbye to each visitor, and returns nil. Call it once.
func (s *Server) Run(ctx context.Context) error {
	// What visitors rely on outlives ctx, until the last of them has left.
	open, shut := context.WithCancel(context.WithoutCancel(ctx))
	var helpers sync.WaitGroup
	helpers.Go(func() { _ = s.master.Run(open) }) // these return only nil
	helpers.Go(func() { _ = s.gauth.Run(open) })
	helpers.Go(func() { s.stayListed(open) })
	helpers.Go(func() { _ = s.cfg.Room.Run(open, s.cfg.Logger) })
	helpers.Go(s.answerBrowsers)

	_ = s.cfg.Game.SetReadBuffer(readBuffer) // the system's default also works
	// Spare connections let a full lobby say so, where ENet would stay silent.
	host := enet.NewHost(s.cfg.Game, enet.Config{MaxPeers: 2 * maxVisitors, Logger: s.cfg.Logger})
	s.serve(open, host.Events(), ctx.Done())

	err := errors.Join(host.Close(), s.cfg.Info.Close())
	for _, v := range s.byPeer {
		s.part(v)
	}
	shut()
	s.workers.Wait()
	helpers.Wait()
	return err
}

// serve handles events until stop is closed and all visitors have gone.
func (s *Server) serve(ctx context.Context, events <-chan enet.Event, stop <-chan struct{}) {
	rounds := time.NewTicker(roundEvery)
	defer rounds.Stop()
	var overtime <-chan time.Time
	for !s.closing || len(s.byPeer) > 0 {
		select {
		case event, ok := <-events:
			if !ok {
				return
			}
			s.handle(ctx, event, s.now())
		case <-rounds.C:
			s.makeRound(s.now())
		case <-stop:
			stop, overtime = nil, time.After(closeWithin)
			s.beginClosing()
		case <-overtime:
			return
		}
	}
}
