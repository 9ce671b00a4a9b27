package portal

import (
	"math"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
)

// What one untrusted address may ask. A first visit is eight requests on up to
// six connections, and a LAN party shares one address.
const (
	requestsPerSecond     = 20
	requestBurst          = 300
	maxConnectionsPerPeer = 256
)

// What anyone may ask.
const (
	maxConnections = 4096
	maxHeaderBytes = 8 << 10
	maxBodyBytes   = 96 << 10 // the longest text of a form, should each character take nine bytes
	maxParamBytes  = 256

	readTimeout     = 10 * time.Second
	writeTimeout    = 30 * time.Second
	idleTimeout     = time.Minute
	answerTimeout   = 10 * time.Second // for the database, after which the answer is 503
	shutdownTimeout = answerTimeout + 2*time.Second
)

// throttle refuses a client that is over its rate, and tells it how long to wait.
func (p *Portal) throttle(c *fiber.Ctx) error {
	client, now := p.clientAddr(c), p.league.Now()
	if p.requestRate.Allow(client, now) {
		return c.Next()
	}
	p.limited.Add(1)
	wait := max(1, int(math.Ceil(p.requestRate.RetryAfter(client, now).Seconds())))
	c.Set(fiber.HeaderRetryAfter, strconv.Itoa(wait))
	return model.Errorf(model.Limited, "too many requests from your address: wait %d s, and keep to %d a second", wait, requestsPerSecond)
}

// clientAddr returns who is asking. Each proxy appends its own peer to
// X-Forwarded-For, so the client is the last address that is not a proxy's;
// whatever stands before that is the client's own claim. A trusted peer is believed too, or a
// proxy on this machine that nobody has named would lend its exemption to every visitor.
func (p *Portal) clientAddr(c *fiber.Ctx) netip.Addr {
	addr := ipOf(c.Context().RemoteAddr().String())
	if !p.cfg.Proxies.Contains(addr) && !p.cfg.Trust.Contains(addr) {
		return addr
	}
	var hops []string
	for _, line := range c.Request().Header.PeekAll(fiber.HeaderXForwardedFor) {
		hops = append(hops, strings.Split(string(line), ",")...)
	}
	for _, hop := range slices.Backward(hops) {
		if addr = ipOf(strings.TrimSpace(hop)); !p.cfg.Proxies.Contains(addr) {
			break
		}
	}
	return addr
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

// connections closes those that a peer opens beyond its share.
type connections struct {
	open    *limit.AddrCounter
	counted sync.Map // of net.Conn to the netip.Addr that it is counted under
	refused *atomic.Int64
}

func newConnections(cfg Config, refused *atomic.Int64) *connections {
	exempt := slices.Concat(cfg.Trust, cfg.Proxies)
	return &connections{open: limit.NewAddrCounter(maxConnectionsPerPeer, exempt), refused: refused}
}

func (cs *connections) track(conn net.Conn, state fasthttp.ConnState) {
	switch state {
	case fasthttp.StateNew:
		if addr := ipOf(conn.RemoteAddr().String()); cs.open.Acquire(addr) {
			cs.counted.Store(conn, addr)
		} else {
			cs.refused.Add(1)
			_ = conn.Close() // the server's first read then fails, and it forgets the connection
		}
	case fasthttp.StateClosed:
		if addr, ok := cs.counted.LoadAndDelete(conn); ok {
			cs.open.Release(addr.(netip.Addr))
		}
	default:
	}
}
