package master

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/master/wire"
)

// acceptPause keeps a listener that is out of descriptors from spinning.
const acceptPause = 100 * time.Millisecond

var (
	tooManyLists = wire.AppendListEnd(wire.AppendEcho(nil, "Too many list requests from your address. Try again in a minute."))
	// tooManyLinks is sent unasked, so it has a line for a player's client and one for a server.
	tooManyLinks = wire.AppendFailReg(
		wire.AppendEcho(nil, "Too many connections to the master. Try again in a minute."),
		fmt.Sprintf("too many links: the limit is %d from an address and %d in all", maxLinksPerAddr, maxLinks))
)

// acceptLinks is the portable accept loop, which makes a link of every connection.
func (m *Master) acceptLinks(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { _ = m.cfg.Listener.Close() })()
	for {
		conn, err := m.cfg.Listener.Accept()
		switch {
		case err == nil:
			m.open(ctx, conn, nil)
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return fmt.Errorf("accept links: %w", err)
		default:
			m.acceptFailed(err)
		}
	}
}

func (m *Master) acceptFailed(err error) {
	m.cfg.Logger.Warn("cannot accept a link", "error", err)
	time.Sleep(acceptPause)
}

// open serves conn, from which early has been read already, if there is room for it.
// Only the accept loop calls it.
func (m *Master) open(ctx context.Context, conn net.Conn, early []byte) {
	m.admit(conn, func(peer netip.Addr) { newLink(m, conn, peer).serve(ctx, early) })
}

// admit runs serve in a goroutine that counts as a link, and closes conn after it.
func (m *Master) admit(conn net.Conn, serve func(peer netip.Addr)) {
	peer := ipOf(conn.RemoteAddr())
	if m.counters.links.Load() >= maxLinks || !m.limits.links.Acquire(peer) {
		m.counters.refusals.Add(1)
		_, _ = conn.Write(tooManyLinks) // It cannot block: a new socket has room for two lines.
		_ = conn.Close()
		return
	}
	m.counters.links.Add(1)
	m.links.Go(func() {
		defer m.counters.links.Add(-1)
		defer m.limits.links.Release(peer)
		defer conn.Close()
		defer m.survive(conn)
		serve(peer)
	})
}

// list returns the reply to a list request from peer.
func (m *Master) list(peer netip.Addr, reached func() netip.Addr) []byte {
	if !m.limits.lists.Allow(peer, time.Now()) {
		m.counters.refusals.Add(1)
		return tooManyLists
	}
	m.counters.lists.Add(1)
	return m.registry.List(reached)
}

// ipOf returns the IP of a TCP address, and the zero Addr for any other kind.
func ipOf(addr net.Addr) netip.Addr {
	tcp, _ := addr.(*net.TCPAddr)
	return tcp.AddrPort().Addr().Unmap()
}

// send writes all of data, unless the peer takes too long to read it.
func send(conn net.Conn, data []byte) error {
	if err := conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	_, err := conn.Write(data)
	return err
}
