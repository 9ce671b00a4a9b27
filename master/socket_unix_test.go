//go:build unix

package master

import (
	"net"
	"syscall"
	"testing"
)

// shrinkSendBuffer makes the listener's connections start with little room for a reply.
func shrinkSendBuffer(t *testing.T, listener net.Listener) {
	t.Helper()
	raw, err := listener.(*net.TCPListener).SyscallConn()
	must(t, err)
	must(t, raw.Control(func(fd uintptr) {
		err = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_SNDBUF, sendBuffer)
	}))
	must(t, err)
}
