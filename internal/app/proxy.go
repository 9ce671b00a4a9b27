package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/pires/go-proxyproto"

	"github.com/sauerworld/sauerworld/internal/limit"
)

const (
	// proxyHeaderTimeout is how long a proxy may take to name its client.
	proxyHeaderTimeout = 5 * time.Second
	// acceptPause keeps a listener that is out of descriptors from spinning.
	acceptPause = 100 * time.Millisecond
)

// A proxyListener yields the connections of two ports: a direct one, and one
// on which a trusted proxy opens each connection with a PROXY header.
//
// With a port of its own the header can be required. Were it optional, a proxy
// that sends none would lend its own address, often a trusted one, to everybody.
// Headers are read before Accept returns, so RemoteAddr never blocks.
type proxyListener struct {
	direct, proxied net.Listener
	proxies         limit.Trust
	log             *slog.Logger

	conns   chan net.Conn
	closed  context.Context
	close   context.CancelFunc
	workers sync.WaitGroup
}

func newProxyListener(direct, proxied net.Listener, proxies limit.Trust, log *slog.Logger) *proxyListener {
	l := &proxyListener{direct: direct, proxied: proxied, proxies: proxies, log: log, conns: make(chan net.Conn)}
	l.closed, l.close = context.WithCancel(context.Background())
	l.workers.Go(func() { l.acceptFrom(direct, l.deliver) })
	l.workers.Go(func() { l.acceptFrom(proxied, l.admit) })
	return l
}

func (l *proxyListener) acceptFrom(ln net.Listener, handle func(net.Conn)) {
	for {
		conn, err := ln.Accept()
		switch {
		case err == nil:
			handle(conn)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			l.log.Warn("cannot accept a connection", "err", err)
			time.Sleep(acceptPause)
		}
	}
}

// admit delivers conn if it comes from a trusted proxy that names a TCP client.
func (l *proxyListener) admit(conn net.Conn) {
	if !l.proxies.Contains(addrPort(conn.RemoteAddr()).Addr()) {
		_ = conn.Close()
		return
	}
	l.workers.Go(func() {
		defer context.AfterFunc(l.closed, func() { _ = conn.Close() })()
		proxied := proxyproto.NewConn(conn, proxyproto.WithPolicy(proxyproto.REQUIRE), proxyproto.SetReadHeaderTimeout(proxyHeaderTimeout))
		if header := proxied.ProxyHeader(); header != nil && header.Command.IsProxy() {
			if _, _, isTCP := header.TCPAddrs(); isTCP {
				l.deliver(proxied)
				return
			}
		}
		_ = conn.Close()
	})
}

func (l *proxyListener) deliver(conn net.Conn) {
	select {
	case l.conns <- conn:
	case <-l.closed.Done():
		_ = conn.Close()
	}
}

// Accept returns the next connection of either port.
func (l *proxyListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed.Done():
		return nil, net.ErrClosed
	}
}

// Addr returns the address of the direct port.
func (l *proxyListener) Addr() net.Addr { return l.direct.Addr() }

// Close closes both ports, and the connections that were not accepted yet.
func (l *proxyListener) Close() error {
	l.close()
	defer l.workers.Wait()
	return errors.Join(l.direct.Close(), l.proxied.Close())
}
