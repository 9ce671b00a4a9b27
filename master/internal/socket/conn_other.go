//go:build !linux || race

package socket

import "net"

// Quiet returns conn as it is. The race detector needs that too: it learns the order of events from ordinary reads and writes.
func Quiet(conn *net.TCPConn) net.Conn { return conn }
