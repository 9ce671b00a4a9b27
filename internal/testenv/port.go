package testenv

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"testing"
)

// Ports are drawn from below the game's own and below the range from which
// kernels number outgoing connections, so that a port stays free while a
// killed process is started again.
const firstPort, lastPort = 10000, 28000

// handedOut holds the ports that FreePort has returned in this process.
var handedOut sync.Map

// FreePort returns an even port that is free on 127.0.0.1 for TCP and UDP, as
// is the port after it, where a game server answers info queries.
func FreePort(tb testing.TB) int {
	tb.Helper()
	for range 1000 {
		port := firstPort + rand.N(lastPort-firstPort)&^1
		if _, taken := handedOut.LoadOrStore(port, true); !taken && isFree(port) && isFree(port+1) {
			return port
		}
	}
	tb.Fatal("no free port on 127.0.0.1")
	return 0
}

// FreeAddr returns "127.0.0.1:PORT" for a [FreePort].
func FreeAddr(tb testing.TB) string {
	tb.Helper()
	return loopback(FreePort(tb))
}

func loopback(port int) string {
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
}

func isFree(port int) bool {
	tcp, err := net.Listen("tcp", loopback(port))
	if err != nil {
		return false
	}
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", loopback(port))
	if err != nil {
		return false
	}
	return udp.Close() == nil
}
