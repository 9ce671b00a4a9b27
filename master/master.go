// Package master is the TCP service that game servers and players talk to. It
// registers servers, hands out their list, checks players' keys and takes the
// reports and records of matches. docs/protocol.md and docs/record.md describe it
// from the outside.
//
// Each connection is a link with one reader, which takes lines and answers
// logins in place. What has to wait, a ping or a commit, goes to a goroutine of
// the same link. Nothing shared ever writes to a link, so a peer that does not
// read holds up no one else.
package master

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/cube/info"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/internal/registry"
	"github.com/sauerworld/sauerworld/master/record"
)

// Matches stores finished games.
type Matches interface {
	// Record returns once the report is durable.
	Record(ctx context.Context, report model.Report) (matchID int64, err error)
	// AddRecord returns once the final record is durable. A repeat returns the match that is stored.
	AddRecord(ctx context.Context, serverID int64, endedAt time.Time, rec *record.Record) (model.JudgedMatch, error)
	// Preview judges a record so far, and stores nothing.
	Preview(ctx context.Context, serverID int64, rec *record.Record) (model.JudgedMatch, error)
	// Lineup says who is there at the end of a record so far.
	Lineup(ctx context.Context, serverID int64, rec *record.Record) (*model.Lineup, error)
	// Observe stores a game that is known only from the server's scoreboard.
	Observe(ctx context.Context, serverID int64, board *model.Scoreboard) error
}

// Config sets up a Master. Only PublicHost, PortalURL and Trust may be left out.
type Config struct {
	// Listener takes links, and InfoConn asks servers' info ports. Run closes both.
	Listener net.Listener
	InfoConn *net.UDPConn

	Store    *store.Store
	Accounts *account.Directory
	Matches  Matches
	// Events may be left out, and players are then told nothing of events.
	Events Events

	// Node tells this master from others on the same database. If it stays the
	// same over a restart, the node takes up its share of the servers at once.
	Node string
	// Domain is the auth domain that a listed server must pass on to us.
	Domain string
	// PublicHost is listed in place of 127.0.0.1. By default that is the address which the asker reached.
	PublicHost string
	// PortalURL returns the portal's address for players, without a last slash, or "" if that is not
	// known. It is given the address at which their game server has reached us.
	PortalURL func(reached netip.Addr) string
	// Trust holds the addresses whose servers are ranked while they are there, and that are exempt from limits by address.
	Trust  limit.Trust
	Logger *slog.Logger
}

// A Master serves links until it is stopped.
type Master struct {
	cfg      Config
	network  registry.Network
	registry *registry.Registry
	verifier auth.Verifier
	tickets  tickets
	pacer    pacer
	limits   limits
	counters counters

	// links are those that are open. Run waits for them.
	links sync.WaitGroup

	toldSignIns  *limit.Limiter[toldSignIn]
	proxyWarning sync.Once
}

// Stats are a Master's counters since its start, and its numbers of links and servers.
type Stats struct {
	Links                int64
	ServersOnline        int
	ServersListed        int
	Lists                int64
	Logins, FailedLogins int64
	Rows, FailedRows     int64
	// Records counts the final records that were taken, and the others those that were refused or put off.
	Records, FailedRecords, DeferredRecords int64
	Polls, CanaryVisits                     int64
	// Refusals counts the requests and links that were turned away for being over a limit.
	Refusals int64
}

type counters struct {
	links, lists, logins, failedLogins, refusals              atomic.Int64
	rows, failedRows, records, failedRecords, deferredRecords atomic.Int64
}

// gamePorts is the real [registry.Network].
type gamePorts struct{ *info.Client }

func (gamePorts) Visit(ctx context.Context, game netip.AddrPort, tries ...canary.Try) error {
	return canary.Visit(ctx, game, tries...)
}

// New returns a master that has the stored servers in its list.
func New(ctx context.Context, cfg Config) (*Master, error) {
	client := info.NewClient(cfg.InfoConn)
	m := newMaster(cfg, gamePorts{client})
	if err := m.load(ctx); err != nil {
		_ = client.Close()
		return nil, err
	}
	return m, nil
}

// load reads all that logins and lists need, so that they go on without the database.
func (m *Master) load(ctx context.Context) (err error) {
	if m.tickets.secret, err = m.cfg.Store.TicketSecret(ctx); err != nil {
		return fmt.Errorf("read the secret of tickets: %w", err)
	}
	if err := m.registry.Load(ctx); err != nil {
		return fmt.Errorf("read the servers: %w", err)
	}
	return nil
}

func newMaster(cfg Config, network registry.Network) *Master {
	m := &Master{cfg: cfg, network: network, limits: newLimits(cfg.Trust), pacer: newPacer()}
	m.toldSignIns = limit.NewLimiter[toldSignIn](limit.Per(1, signInNewsFor))
	m.registry = registry.New(registry.Config{
		Store: cfg.Store, Network: network, Observe: m.observe,
		Node: cfg.Node, Domain: cfg.Domain, PublicHost: cfg.PublicHost, Trust: cfg.Trust, Logger: cfg.Logger,
	})
	return m
}

// Run serves until ctx ends. It then takes no more links, answers the logins
// and reports that are in flight, saves the servers and returns nil.
func (m *Master) Run(ctx context.Context) error {
	defer m.cfg.InfoConn.Close()

	// The registry outlives the links, whose last reports need it.
	lasting, stopRegistry := context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	background.Go(func() { m.registry.Run(lasting) })
	defer background.Wait()
	defer stopRegistry()

	ctx, stopLinks := context.WithCancel(ctx)
	defer m.links.Wait()
	defer stopLinks()
	defer m.cfg.Listener.Close()
	background.Go(func() { m.sendOwnerCodes(ctx) })
	return m.accept(ctx)
}

// Stats returns the counters.
func (m *Master) Stats() Stats {
	c, servers := &m.counters, m.registry.Stats()
	return Stats{
		Links: c.links.Load(), ServersOnline: servers.Online, ServersListed: servers.Listed,
		Lists: c.lists.Load(), Logins: c.logins.Load(), FailedLogins: c.failedLogins.Load(),
		Rows: c.rows.Load(), FailedRows: c.failedRows.Load(),
		Records: c.records.Load(), FailedRecords: c.failedRecords.Load(), DeferredRecords: c.deferredRecords.Load(),
		Polls: servers.Polls, CanaryVisits: servers.Visits, Refusals: c.refusals.Load(),
	}
}

// survive is deferred by each goroutine of a link. A panic costs that link its connection, and no more.
func (m *Master) survive(conn net.Conn) {
	if p := recover(); p != nil {
		m.cfg.Logger.Error("panic while serving a link", "panic", p, "stack", string(debug.Stack()))
		_ = conn.Close()
	}
}
