// Package portal serves the web pages, the JSON API and the Atom feed.
//
// Each page has a file with two handlers, one for HTML and one for its twin
// under /api/v1. They read the same parameters and ask the league the same
// question, so the two cannot disagree.
//
// Only the routes in the table of guarded.go change anything, each by calling an operation of package ops.
package portal

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/sitetext"
)

// Config is what a portal needs to know.
type Config struct {
	// League answers every page, and its clock is the portal's.
	League *league.League
	// Ops makes every change, and knows who is signed in.
	Ops    *ops.Service
	Site   *sitetext.Mirror
	Logger *slog.Logger
	// TLS is nil for plain HTTP.
	TLS *tls.Config

	// Domain is the auth domain.
	Domain string
	// PublicHost is the name at which players reach this machine, or empty for the one that each asker used.
	PublicHost            string
	LobbyPort, MasterPort uint16
	// OpenRegistration is set if anyone may register, with no name prepared.
	OpenRegistration bool
	// Demo marks every page as showing a simulated league.
	Demo bool
	// DemoUsers each get a button that signs any visitor in. They are ignored unless Demo is set.
	DemoUsers []DemoUser

	// Trust is exempt from limits. Proxies are believed about their clients' address, host and scheme.
	Trust, Proxies limit.Trust
}

// Stats counts what a portal has done since it started.
type Stats struct {
	Requests int64
	// Limited counts requests and connections refused for being over a limit.
	Limited int64
	// Unavailable counts requests that failed for want of the database, and Faults those that failed by our fault.
	Unavailable, Faults int64
}

// Portal is the web server.
type Portal struct {
	cfg      Config
	league   *league.League
	ops      *ops.Service
	listener net.Listener
	app      *fiber.App

	requestRate *limit.AddrLimiter
	// readings and changes are the turns of the requests that only read, and of the others.
	readings, changes *limit.Turns
	// silentProxyAt is the Unix time of the last request from a proxy on this machine that named no client.
	silentProxyAt atomic.Int64
	live          livePages

	httpsJar, loopbackJar *jar

	requests, limited, unavailable, faults atomic.Int64
}

// New returns a portal that will serve on listener, which must not speak TLS itself.
func New(cfg Config, listener net.Listener) *Portal {
	p := &Portal{cfg: cfg, league: cfg.League, ops: cfg.Ops}
	p.httpsJar, p.loopbackJar = p.newJar(true), p.newJar(false)
	p.requestRate = newRequestLimiter(cfg.Trust)
	p.readings, p.changes = limit.NewTurns(maxTurns, turnsPerPeer, cfg.Trust), limit.NewTurns(maxTurns, turnsPerPeer, cfg.Trust)
	p.listener = newDoor(listener, cfg, &p.limited)
	if cfg.TLS != nil {
		p.listener = tls.NewListener(p.listener, cfg.TLS)
	}

	proxies := make([]string, len(cfg.Proxies))
	for i, network := range cfg.Proxies {
		proxies[i] = network.String()
	}
	p.app = fiber.New(fiber.Config{
		Immutable:                    true,
		CaseSensitive:                true,
		DisableStartupMessage:        true,
		DisablePreParseMultipartForm: true,
		ErrorHandler:                 p.fail,
		EnableTrustedProxyCheck:      true,
		TrustedProxies:               proxies,
		ReadBufferSize:               maxHeaderBytes,
		BodyLimit:                    maxBodyBytes,
		ReadTimeout:                  readTimeout,
		WriteTimeout:                 writeTimeout,
		IdleTimeout:                  idleTimeout,
	})
	keepOnlySmallBuffers()
	p.app.Server().ConnState = releaseWhenSent
	p.addMiddleware()
	p.addRoutes()
	return p
}

// keepOnlySmallBuffers stops each idle connection from holding on to the largest answer that it has carried.
var keepOnlySmallBuffers = sync.OnceFunc(func() { fasthttp.SetBodySizePoolLimit(-1, 2*bytesPerRequest) })

// Run serves until ctx ends, finishes the requests in flight, and closes the listener.
func (p *Portal) Run(ctx context.Context) error {
	served := make(chan error, 1)
	go func() { served <- p.app.Listener(p.listener) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
	}
	if err := p.app.ShutdownWithTimeout(shutdownTimeout); err != nil {
		p.cfg.Logger.Warn("the portal stopped with connections still open", "error", err)
	}
	_ = p.listener.Close() // Shutdown has done so already, unless it came before serving began.
	return <-served
}

// Stats returns the counters.
func (p *Portal) Stats() Stats {
	return Stats{Requests: p.requests.Load(), Limited: p.limited.Load(), Unavailable: p.unavailable.Load(), Faults: p.faults.Load()}
}
