//go:build !race

package socket

import (
	"cmp"
	"errors"
	"io"
	"net"
	"syscall"
)

// Quiet returns a connection that reads and writes with this package's calls. It still waits in the runtime's poller.
func Quiet(conn *net.TCPConn) net.Conn {
	raw, err := conn.SyscallConn()
	if err != nil {
		return conn
	}
	return &quietConn{conn, raw}
}

type quietConn struct {
	net.Conn
	raw syscall.RawConn
}

func (c *quietConn) Read(buf []byte) (n int, err error) {
	waitErr := c.raw.Read(func(fd uintptr) (done bool) {
		n, err = Receive(int(fd), buf)
		return !errors.Is(err, syscall.EAGAIN)
	})
	if err = cmp.Or(waitErr, err); err == nil && n == 0 && len(buf) > 0 {
		return 0, io.EOF
	}
	return n, err
}

// Write does not mix its data with another's, since the connection stays locked while it waits.
func (c *quietConn) Write(data []byte) (sent int, err error) {
	waitErr := c.raw.Write(func(fd uintptr) (done bool) {
		for err = nil; err == nil && sent < len(data); {
			var n int
			n, err = Send(int(fd), data[sent:])
			sent += n
		}
		return !errors.Is(err, syscall.EAGAIN)
	})
	return sent, cmp.Or(waitErr, err)
}
