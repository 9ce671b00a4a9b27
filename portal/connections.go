package portal

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/sauerworld/sauerworld/internal/limit"
)

// acceptPause keeps a listener that is out of descriptors from spinning.
const acceptPause = 100 * time.Millisecond

// A door is a listener that closes the connections beyond a peer's share, or beyond the share of
// all. It stands below TLS, so a refusal waits for no handshake. It also outwaits a lack of
// descriptors, at which the web server would give up.
type door struct {
	net.Listener

	log     *slog.Logger
	refused *atomic.Int64
	ofPeer  *limit.AddrCounter
	// open counts the connections, and sending the bytes of the large answers that they have yet to take.
	open, sending atomic.Int64
}

func newDoor(listener net.Listener, cfg Config, refused *atomic.Int64) *door {
	exempt := slices.Concat(cfg.Trust, cfg.Proxies)
	return &door{Listener: listener, log: cfg.Logger, refused: refused, ofPeer: limit.NewAddrCounter(maxConnectionsPerPeer, exempt)}
}

// Accept returns the next connection that there is room for. It fails only once the listener is closed.
func (d *door) Accept() (net.Conn, error) {
	for warned := false; ; {
		conn, err := d.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil, err
		} else if err != nil {
			if !warned {
				d.log.Warn("the portal cannot accept a connection", "error", err)
			}
			warned = true
			time.Sleep(acceptPause)
			continue
		}
		if peer := ipOf(conn.RemoteAddr().String()); d.open.Load() < maxConnections && d.ofPeer.Acquire(peer) {
			d.open.Add(1)
			return &connection{Conn: conn, door: d, peer: peer}, nil
		}
		d.refused.Add(1)
		_ = conn.Close()
	}
}

// A connection is one that a door has let in.
type connection struct {
	net.Conn

	door    *door
	peer    netip.Addr
	sending atomic.Int64
	closing sync.Once
}

// connectionOf returns the connection that the web server knows as conn.
func connectionOf(conn net.Conn) *connection {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return conn.(*connection)
}

// hold reports whether there is room to keep an answer of that size until the peer has taken it.
func (c *connection) hold(bytes int64) bool {
	c.sending.Add(bytes)
	if c.door.sending.Add(bytes) > maxSendingBytes {
		c.release()
		return false
	}
	return true
}

func (c *connection) release() { c.door.sending.Add(-c.sending.Swap(0)) }

// Close gives back all that the connection counts for.
func (c *connection) Close() error {
	c.closing.Do(func() {
		c.release()
		c.door.open.Add(-1)
		c.door.ofPeer.Release(c.peer)
	})
	return c.Conn.Close()
}

// releaseWhenSent is the web server's hook for a connection's changes of state.
func releaseWhenSent(conn net.Conn, state fasthttp.ConnState) {
	if state == fasthttp.StateIdle {
		connectionOf(conn).release()
	}
}
