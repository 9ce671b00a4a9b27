package testenv

import (
	"math/rand/v2"
	"net"
	"strconv"
	"testing"
)

// Ports are drawn from below the game's own and below the range from which
// kernels number outgoing connections, so that a port stays free while a
// killed process is started again.
const firstPort, lastPort = 10000, 28000

// FreePort returns an even port that is free on 127.0.0.1 for TCP and UDP, as
// is the port after it, where a game server answers info queries.
//
// The test holds the port after those two until it ends. That tells the tests
// which run beside it, in any process, that the pair is taken.
func FreePort(tb testing.TB) int {
	tb.Helper()
	for range 1000 {
		port := firstPort + rand.N(lastPort-firstPort)&^3
		claim, err := net.ListenPacket("udp", loopback(port+2))
		if err != nil {
			continue
		}
		tb.Cleanup(func() { _ = claim.Close() })
		if isFree(port) && isFree(port+1) {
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
