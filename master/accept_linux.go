package master

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"syscall"

	"github.com/sauerworld/sauerworld/master/internal/socket"
	"github.com/sauerworld/sauerworld/master/wire"
)

// Most connections ask for the list and are gone. For those, a net.Conn with its
// goroutine, socket options and place in the runtime's poller costs more than
// the reply does. So on Linux the accept loop answers them itself, on the bare
// descriptor, and only the others become links. It never blocks on a peer.

var listRequest = wire.AppendList(nil)

func (m *Master) accept(ctx context.Context) error {
	tcp, ok := m.cfg.Listener.(*net.TCPListener)
	if !ok {
		return m.acceptLinks(ctx)
	}
	// A listener's own RawConn cannot wait for connections, but a File's can.
	file, err := tcp.File()
	if err != nil {
		return fmt.Errorf("accept links: %w", err)
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	listener, err := file.SyscallConn()
	if err == nil {
		err = listener.Control(func(fd uintptr) {
			// Peers speak first, so the kernel can keep a connection until its request is there.
			// It hands over a silent one after a second.
			_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_DEFER_ACCEPT, 1)
		})
	}
	if err == nil {
		err = listener.Read(func(fd uintptr) (done bool) { return m.acceptWaiting(ctx, int(fd)) })
	}
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("accept links: %w", err)
}

// acceptWaiting takes connections until none is waiting, and reports whether ctx has ended.
func (m *Master) acceptWaiting(ctx context.Context, listener int) (done bool) {
	for ctx.Err() == nil {
		fd, peer, err := socket.Accept(listener)
		switch {
		case err == nil:
			m.greet(ctx, fd, peer)
		case errors.Is(err, syscall.EAGAIN):
			return false
		case !errors.Is(err, syscall.ECONNABORTED) && !errors.Is(err, syscall.EINTR):
			m.acceptFailed(err)
		}
	}
	return true
}

// greet answers a list request that has already arrived on fd, and makes a link of anything else.
func (m *Master) greet(ctx context.Context, fd int, peer netip.Addr) {
	var buf [16]byte
	n, _ := socket.Receive(fd, buf[:]) // An error other than EAGAIN meets the link's own read.
	request := buf[:n]
	if !bytes.Equal(request, listRequest) {
		if conn := m.adopt(fd); conn != nil {
			m.open(ctx, conn, bytes.Clone(request))
		}
		return
	}

	reply := m.list(peer, func() netip.Addr {
		local, _ := syscall.Getsockname(fd)
		return sockaddrIP(local)
	})
	n, err := socket.SendLast(fd, reply)
	if n == len(reply) || err != nil && !errors.Is(err, syscall.EAGAIN) {
		socket.Close(fd)
		return
	}
	if conn := m.adopt(fd); conn != nil {
		m.admit(conn, func(netip.Addr) { _ = send(conn, reply[n:]) })
	}
}

// adopt hands fd over to the runtime's poller, or closes it and returns nil.
func (m *Master) adopt(fd int) net.Conn {
	file := os.NewFile(uintptr(fd), "link")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		m.acceptFailed(err)
	}
	return conn
}

func sockaddrIP(addr syscall.Sockaddr) netip.Addr {
	switch addr := addr.(type) {
	case *syscall.SockaddrInet4:
		return netip.AddrFrom4(addr.Addr)
	case *syscall.SockaddrInet6:
		return netip.AddrFrom16(addr.Addr).Unmap()
	default:
		return netip.Addr{}
	}
}
