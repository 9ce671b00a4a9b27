package enet

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"testing"
	"time"
)

// network is a simulated one, for use inside a synctest bubble.
type network struct {
	mu              sync.Mutex
	random          *rand.Rand
	loss, duplicate float64
	delay, jitter   time.Duration
	// lose, if set, picks datagrams to lose on top of the random ones.
	lose    func(datagram []byte) bool
	sockets map[netip.AddrPort]*socket
	bytesTo map[netip.AddrPort]int
}

func newNetwork(seed uint64) *network {
	return &network{
		random:  rand.New(rand.NewPCG(seed, 0)),
		delay:   20 * time.Millisecond,
		sockets: make(map[netip.AddrPort]*socket),
		bytesTo: make(map[netip.AddrPort]int),
	}
}

// change alters the network while it is in use.
func (n *network) change(f func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	f()
}

func (n *network) sentTo(addr netip.AddrPort) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.bytesTo[addr]
}

func address(i int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, byte(i >> 16), byte(i >> 8), byte(i)}), 1000)
}

func (n *network) host(t *testing.T, i, maxPeers int) *Host {
	t.Helper()
	s := &socket{
		network: n, addr: address(i),
		inbox: make(chan datagram, 4096), moved: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	n.change(func() { n.sockets[s.addr] = s })
	h := NewHost(s, Config{MaxPeers: maxPeers, Logger: failingLogger(t)})
	t.Cleanup(func() {
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	})
	return h
}

func (n *network) send(from, to netip.AddrPort, b []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.bytesTo[to] += len(b)
	s := n.sockets[to]
	if s == nil || n.random.Float64() < n.loss || n.lose != nil && n.lose(b) {
		return
	}
	copies := 1
	if n.random.Float64() < n.duplicate {
		copies = 2
	}
	d := datagram{from, slices.Clone(b)}
	for range copies {
		time.AfterFunc(n.delay+time.Duration(n.random.Float64()*float64(n.jitter)), func() {
			select {
			case s.inbox <- d:
			default:
			}
		})
	}
}

type datagram struct {
	from netip.AddrPort
	data []byte
}

type socket struct {
	network       *network
	addr          netip.AddrPort
	inbox         chan datagram
	moved, closed chan struct{}
	deadline      time.Time // guarded by network.mu
	reads         int       // likewise
}

func (s *socket) ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error) {
	for {
		var expired <-chan time.Time
		s.network.change(func() {
			s.reads++
			if !s.deadline.IsZero() {
				expired = time.After(time.Until(s.deadline))
			}
		})
		select {
		case d := <-s.inbox:
			return copy(b, d.data), d.from, nil
		case <-expired:
			return 0, netip.AddrPort{}, os.ErrDeadlineExceeded
		case <-s.closed:
			return 0, netip.AddrPort{}, net.ErrClosed
		case <-s.moved:
		}
	}
}

func (s *socket) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error) {
	s.network.send(s.addr, to, b)
	return len(b), nil
}

func (s *socket) SetReadDeadline(t time.Time) error {
	s.network.change(func() { s.deadline = t })
	select {
	case s.moved <- struct{}{}:
	default:
	}
	return nil
}

func (s *socket) Close() error {
	close(s.closed)
	return nil
}
