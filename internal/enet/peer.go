package enet

import (
	"net/netip"
	"time"
)

const (
	// pingAfter is the quiet time after which we check that a peer is there.
	pingAfter = 500 * time.Millisecond
	// giveUpAfter is how long a command may go without an ack.
	giveUpAfter = 30 * time.Second
	// lingerFor is how long Disconnect may take.
	lingerFor = 3 * time.Second

	// Pings, repeats and other commands that carry nothing new never reach the
	// host's owner, so their flood is stopped here. A peer may send maxChatter
	// of them at once, and is forgiven chatterPerTick at each tick.
	maxChatter, chatterPerTick = 4096, 50
)

type state uint8

const (
	connecting state = iota // our CONNECT is unanswered
	connected
	draining // Disconnect was called, and data is still unacknowledged
	leaving  // our DISCONNECT is unacknowledged
	gone
)

// Peer is one connection. Once it has ended, its methods do nothing.
type Peer struct {
	host *Host
	link link

	// The rest is guarded by host.mu.
	state        state
	connectID    uint32
	theirID      uint16
	theirSession uint8
	ourSession   uint8
	mtu, window  int
	control      uint16 // the last sequence number used on the control channel
	channels     []channel
	held         int // the cost of the commands that arrived early, on all channels
	chatter      int
	sender       sender
	lastAck      time.Time
	leaveCode    uint32
	leaveBy      time.Time
}

func (h *Host) addPeer(l link, now time.Time) *Peer {
	p := &Peer{host: h, link: l, theirID: noPeer, mtu: minMTU, window: minWindow, sender: newSender(), lastAck: now}
	h.peers[l] = p
	h.wake(now)
	return p
}

func (p *Peer) open(t terms, theirID uint16, theirSession, ourSession uint8) {
	p.state = connected
	p.theirID, p.theirSession, p.ourSession = theirID, theirSession, ourSession
	p.mtu, p.window = int(t.mtu), int(t.window)
	p.channels = make([]channel, t.channels)
	p.emit(Event{Kind: Connected})
}

// Addr returns the peer's address.
func (p *Peer) Addr() netip.AddrPort { return p.link.addr }

// Send delivers a copy of packet once, in order with the others on its channel.
// A peer that lets too much pile up is dropped with ErrOverflow.
func (p *Peer) Send(channel uint8, packet []byte) {
	p.host.mu.Lock()
	defer p.host.mu.Unlock()
	if p.state == connected && int(channel) < len(p.channels) {
		p.sendReliable(channel, packet, time.Now())
	}
}

// SendUnreliable sends packet once, and it may be lost.
func (p *Peer) SendUnreliable(channel uint8, packet []byte) {
	p.host.mu.Lock()
	defer p.host.mu.Unlock()
	if p.state != connected || int(channel) >= len(p.channels) {
		return
	}
	ch := &p.channels[channel]
	if len(packet) > p.fragmentSize() || ch.sentUnreliable == 0xffff {
		p.sendReliable(channel, packet, time.Now()) // as ENet does; it also restarts the counter
		return
	}
	ch.sentUnreliable++
	p.write(time.Now(), newUnreliable(channel, ch.sent, ch.sentUnreliable, packet))
}

// Disconnect ends the connection with code once all that was sent has been
// acknowledged. If that takes over a few seconds, it ends with ErrTimeout.
func (p *Peer) Disconnect(code uint32) {
	p.host.mu.Lock()
	defer p.host.mu.Unlock()
	now := time.Now()
	switch p.state {
	case connecting:
		p.drop(code, nil, now)
	case connected:
		p.state, p.leaveCode, p.leaveBy = draining, code, now.Add(lingerFor)
		p.flush(now)
	case draining, leaving, gone:
	}
}

// Drop ends the connection at once. The peer is told code a single time.
func (p *Peer) Drop(code uint32) {
	p.host.mu.Lock()
	defer p.host.mu.Unlock()
	if p.state != gone {
		p.drop(code, nil, time.Now())
	}
}

func (p *Peer) drop(code uint32, why error, now time.Time) {
	p.write(now, newDisconnect(flagUnsequenced, 0, code))
	p.end(Event{Err: why})
}

// end forgets the peer and reports it. Called from outside the host's own
// goroutine, the event goes out with the tick that the peer had kept pending.
func (p *Peer) end(event Event) {
	p.state, p.channels, p.sender = gone, nil, sender{}
	delete(p.host.peers, p.link)
	event.Kind = Disconnected
	p.emit(event)
}

func (p *Peer) emit(event Event) {
	event.Peer = p
	p.host.outbox = append(p.host.outbox, event)
}

func (p *Peer) write(now time.Time, commands ...command) {
	head := header{peer: p.theirID, session: p.ourSession, sentTime: p.host.clock(now)}
	p.host.write(p.link.addr, head, p.mtu, commands...)
}

func (p *Peer) tick(now time.Time) {
	p.chatter = max(0, p.chatter-chatterPerTick)
	switch {
	case p.chatter > maxChatter:
		p.drop(0, ErrOverflow, now)
	case p.state == leaving && now.After(p.leaveBy):
		// A peer forgets us as it acks the DISCONNECT, so a lost ack is never repeated.
		p.end(Event{})
	case p.state == draining && now.After(p.leaveBy), p.sender.stalled(now):
		p.drop(p.leaveCode, ErrTimeout, now)
	default:
		if p.state == connected && p.sender.idle() && now.Sub(p.lastAck) >= pingAfter {
			p.control++
			p.enqueue(newPing(p.control))
		}
		p.flush(now, p.sender.overdue(now)...)
	}
}

// flush writes first, and after it as much of the queue as the window allows.
func (p *Peer) flush(now time.Time, first ...command) {
	if p.state == draining && p.sender.idle() {
		p.state = leaving
		p.control++
		p.enqueue(newDisconnect(flagAck, p.control, p.leaveCode))
	}
	p.write(now, p.sender.release(first, p.window, now)...)
}

// receive handles the commands of one datagram.
func (p *Peer) receive(head header, commands []byte, now time.Time) {
	if p.state != connecting && head.session != p.theirSession {
		return
	}
	var acks []command
	for c, rest := nextCommand(commands); c != nil && p.state != gone; c, rest = nextCommand(rest) {
		if p.handle(c, now) && c.wantsAck() && head.timed {
			acks = append(acks, newAck(c, head.sentTime))
		}
	}
	if p.state == gone {
		p.write(now, acks...)
		return
	}
	p.flush(now, acks...)
}

// handle acts on one command, and reports whether it may be acknowledged.
func (p *Peer) handle(c command, now time.Time) bool {
	if p.state == connecting && c.kind() != kindDisconnect {
		return c.kind() == kindVerify && p.verified(c.terms())
	}
	switch c.kind() {
	case kindAck:
		sequence, sentTime := c.acked()
		roundTrip := time.Duration(p.host.clock(now)-sentTime) * time.Millisecond
		if p.sender.acknowledge(c.channel(), sequence, roundTrip) {
			p.lastAck = now
		}
		if p.state == leaving && p.sender.idle() {
			p.end(Event{})
		}
	case kindDisconnect:
		p.end(Event{Code: c.code()})
	case kindReliable, kindFragment:
		return p.receiveReliable(c)
	case kindUnreliable:
		p.receiveUnreliable(c)
	default:
		// Pings, repeats of the handshake, advice on bandwidth and the kinds
		// of packet that the game never sends need no more than their ack.
		p.chatter++
	}
	return true
}
