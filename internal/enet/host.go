// Package enet speaks ENet 1.3, the game's transport: reliable, ordered packets
// on numbered channels over UDP. Like the game, it uses neither checksums nor
// compression.
//
// A [Host] owns one socket, accepts peers and connects to others, and reports
// what they do as [Event]s. It is made to face the open internet:
//
//   - An address gets no more bytes than it sent until it has shown that it can
//     read our reply, and until then it takes no peer's slot.
//   - What one peer can make us hold, in either direction, is bounded.
//   - A host with no peers sleeps until a datagram arrives.
package enet

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// Channels is the most channels that a connection has: the game's three.
	Channels = 3
	// MaxPacket is the largest packet that is delivered. A larger one is
	// acknowledged and thrown away as it arrives.
	MaxPacket = 64 << 10

	// tickEvery is the grain of resends and timeouts.
	tickEvery = 50 * time.Millisecond
	// eventBuffer lets the socket be read on while the owner is briefly busy.
	eventBuffer = 256
)

// Why a connection can end without either side having asked.
var (
	ErrTimeout  = errors.New("enet: peer stopped answering")
	ErrOverflow = errors.New("enet: peer sent too much or read too little")
)

// Conn is the part of [net.UDPConn] that a Host uses.
type Conn interface {
	ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort(b []byte, addr netip.AddrPort) (int, error)
	SetReadDeadline(t time.Time) error
	Close() error
}

// Config sets up a Host. The zero value makes one that only connects outwards.
type Config struct {
	// MaxPeers is the number of connections at which the host stops answering
	// newcomers.
	MaxPeers int
	// Logger defaults to slog.Default().
	Logger *slog.Logger
}

// EventKind says what an Event reports.
type EventKind uint8

// A peer's events are Connected, any number of Received, then Disconnected.
// A failed [Host.Connect] gives Disconnected alone.
const (
	Connected EventKind = iota + 1
	Received
	Disconnected
)

// Event is something that a peer did.
type Event struct {
	Kind EventKind
	Peer *Peer

	// Channel and Data are the packet that was Received. Data is the reader's
	// to keep.
	Channel uint8
	Data    []byte

	// Code is the reason that a Disconnected peer gave, if it was the one to
	// leave. Err is nil if either side asked to end the connection.
	Code uint32
	Err  error
}

// link names a connection. The address alone would not do: the game reconnects
// from the same port before it lets go of the old connection.
type link struct {
	addr netip.AddrPort
	id   uint16
}

// Host is one end of any number of connections. Its methods, and those of its
// peers, are safe for concurrent use and never wait for the network.
type Host struct {
	conn   Conn
	config Config
	secret [32]byte // makes the numbers of a handshake unguessable
	epoch  time.Time
	events chan Event

	closeOnce sync.Once
	closing   chan struct{}
	done      chan struct{}

	mu       sync.Mutex // guards what follows, and all peers
	peers    map[link]*Peer
	halfOpen map[link]*halfOpen
	swept    time.Time // when halfOpen was last cleared of the expired
	nextTick time.Time // zero while there is nothing to wait for
	outbox   []Event
	scratch  []byte
	err      error
}

// NewHost starts a host on conn, which it closes when it is itself closed.
func NewHost(conn Conn, config Config) *Host {
	if config.Logger == nil {
		config.Logger = slog.Default()
	}
	h := &Host{
		conn:     conn,
		config:   config,
		epoch:    time.Now(),
		events:   make(chan Event, eventBuffer),
		closing:  make(chan struct{}),
		done:     make(chan struct{}),
		peers:    make(map[link]*Peer),
		halfOpen: make(map[link]*halfOpen),
	}
	rand.Read(h.secret[:])
	go h.run()
	return h
}

// Events returns the host's events, in order. The host stalls while they are
// not taken. The channel is closed once the host has stopped.
func (h *Host) Events() <-chan Event { return h.events }

// Close tells each peer once that we are gone, without events, and stops the
// host. It returns the socket's error if that had stopped the host already.
func (h *Host) Close() error {
	h.closeOnce.Do(func() {
		h.mu.Lock()
		close(h.closing)
		for _, p := range h.peers {
			p.drop(0, nil, time.Now())
		}
		h.outbox = nil
		h.mu.Unlock()
		_ = h.conn.Close() // nothing is buffered, so nothing can be lost
	})
	<-h.done
	return h.err
}

func (h *Host) run() {
	defer close(h.done)
	defer close(h.events)
	buf := make([]byte, maxMTU)
	for {
		n, from, err := h.conn.ReadFromUDPAddrPort(buf)
		select {
		case <-h.closing:
			return
		default:
		}
		if errors.Is(err, net.ErrClosed) {
			h.err = fmt.Errorf("enet: read: %w", err)
			return
		} else if err != nil {
			n = 0 // It is time for the timers, or one datagram is at fault: Windows reports one that is too long.
		}
		for _, event := range h.step(unmap(from), buf[:n], time.Now()) {
			select {
			case h.events <- event:
			case <-h.closing:
				return
			}
		}
	}
}

// step takes in one datagram, which may be empty, does what has come due, and
// returns the events that result.
func (h *Host) step(from netip.AddrPort, datagram []byte, now time.Time) (events []Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.receive(from, datagram, now)
	if !h.nextTick.IsZero() && !now.Before(h.nextTick) {
		h.tick(now)
	}
	events, h.outbox = h.outbox, nil
	return events
}

func (h *Host) receive(from netip.AddrPort, datagram []byte, now time.Time) {
	defer func() {
		if v := recover(); v != nil {
			h.config.Logger.Error("enet: dropped a datagram", "panic", v, "stack", string(debug.Stack()))
		}
	}()
	head, commands, ok := parseHeader(datagram)
	if !ok {
		return
	}
	if head.peer == noPeer {
		if c, _ := nextCommand(commands); c != nil && c.kind() == kindConnect {
			h.answerConnect(from, c.terms(), now)
		}
		return
	}
	l := link{from, head.peer}
	p := h.peers[l]
	if p == nil {
		p = h.finishHandshake(l, head, commands, now)
	}
	if p != nil {
		p.receive(head, commands, now)
	}
}

func (h *Host) tick(now time.Time) {
	for _, p := range h.peers {
		p.tick(now)
	}
	h.sweepHalfOpen(now)
	if len(h.peers)+len(h.halfOpen) == 0 {
		h.setTick(time.Time{})
		return
	}
	h.setTick(now.Add(tickEvery))
}

// wake makes sure that ticks are running.
func (h *Host) wake(now time.Time) {
	if h.nextTick.IsZero() {
		h.setTick(now.Add(tickEvery))
	}
}

// setTick uses the socket's deadline as the host's only timer.
func (h *Host) setTick(at time.Time) {
	h.nextTick = at
	_ = h.conn.SetReadDeadline(at) // fails only on a closed socket, which the next read reports
}

// clock returns the sent time for a datagram that leaves at now.
func (h *Host) clock(now time.Time) uint16 { return uint16(now.Sub(h.epoch).Milliseconds()) }

// write sends commands in as few datagrams as mtu allows. A datagram that the
// system refuses is like one that the network loses.
func (h *Host) write(to netip.AddrPort, head header, mtu int, commands ...command) {
	for len(commands) > 0 {
		b, n := append(head.appendTo(h.scratch[:0]), commands[0]...), 1
		for ; n < min(len(commands), maxCommands) && len(b)+len(commands[n]) <= mtu; n++ {
			b = append(b, commands[n]...)
		}
		_, _ = h.conn.WriteToUDPAddrPort(b, to)
		h.scratch, commands = b, commands[n:]
	}
}

func unmap(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}
