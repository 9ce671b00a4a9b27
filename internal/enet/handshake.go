package enet

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"net/netip"
	"time"
)

const (
	// maxHalfOpen bounds unfinished handshakes to a few megabytes. Past it an
	// arbitrary one makes room, so a flood of forged CONNECTs has to send this
	// many within one round trip to stand a fair chance against an honest one.
	maxHalfOpen = 1 << 15
	// halfOpenLife is how long the game's client keeps trying to connect.
	halfOpenLife = 10 * time.Second
	// maxReminders and remindEvery bound the repeats of VERIFY_CONNECT for a
	// client whose ack of it was lost.
	maxReminders = 10
	remindEvery  = 200 * time.Millisecond
)

// halfOpen is a CONNECT that we answered, from an address that may be forged.
//
// Our answer carries 30 bits that a forger cannot see: our id for the peer, its
// session, and a cookie in place of the sent time. An honest client echoes them
// all in its ack, and only then becomes a Peer.
type halfOpen struct {
	terms     terms // as we answered them
	theirID   uint16
	cookie    uint16
	reminders uint8
	answered  time.Time
}

// answerConnect sends one VERIFY_CONNECT, which is shorter than the CONNECT, and
// never repeats it on a timer: the client repeats its CONNECT instead.
func (h *Host) answerConnect(from netip.AddrPort, offer terms, now time.Time) {
	if len(h.peers) >= h.config.MaxPeers || offer.peer >= noPeer || offer.channels == 0 {
		return
	}
	// The numbers are derived, not drawn, so that a repeat gets the same ones.
	mac := hmac.New(sha256.New, h.secret[:])
	mac.Write(be.AppendUint32(from.AppendTo(nil), offer.connectID))
	secret := mac.Sum(nil)

	half := &halfOpen{terms: offer.clamped(), theirID: offer.peer, cookie: be.Uint16(secret), answered: now}
	half.terms.peer = be.Uint16(secret[2:]) % noPeer
	half.terms.clientSession = secret[4] & sessionMask
	// A new session makes the client ignore stragglers from its last connection.
	half.terms.hostSession = (offer.hostSession + 1) & sessionMask

	l := link{from, half.terms.peer}
	if h.peers[l] != nil {
		return
	}
	if len(h.halfOpen) >= maxHalfOpen {
		for victim := range h.halfOpen {
			delete(h.halfOpen, victim)
			break
		}
	}
	h.halfOpen[l] = half
	h.verify(from, half)
	h.wake(now)
}

func (h *Host) verify(to netip.AddrPort, half *halfOpen) {
	head := header{peer: half.theirID, session: half.terms.hostSession, sentTime: half.cookie}
	h.write(to, head, minMTU, half.terms.command(kindVerify))
}

// finishHandshake returns the new peer if commands hold the ack that a
// half-open connection is waiting for.
func (h *Host) finishHandshake(l link, head header, commands []byte, now time.Time) *Peer {
	half := h.halfOpen[l]
	if half == nil || head.session != half.terms.clientSession || len(h.peers) >= h.config.MaxPeers {
		return nil
	}
	for c, rest := nextCommand(commands); c != nil; c, rest = nextCommand(rest) {
		if c.kind() != kindAck {
			continue
		}
		if _, cookie := c.acked(); cookie != half.cookie {
			delete(h.halfOpen, l) // one guess each
			return nil
		}
		delete(h.halfOpen, l)
		p := h.addPeer(l, now)
		p.control = 1 // the number of our VERIFY_CONNECT
		p.open(half.terms, half.theirID, half.terms.clientSession, half.terms.hostSession)
		return p
	}
	// The sender knows its id, so it got our answer and thinks it is connected.
	if half.reminders < maxReminders && now.Sub(half.answered) >= remindEvery {
		half.reminders++
		half.answered = now
		h.verify(l.addr, half)
	}
	return nil
}

func (h *Host) sweepHalfOpen(now time.Time) {
	if len(h.halfOpen) == 0 || now.Sub(h.swept) < time.Second {
		return
	}
	h.swept = now
	for l, half := range h.halfOpen {
		if now.Sub(half.answered) > halfOpenLife {
			delete(h.halfOpen, l)
		}
	}
	if len(h.halfOpen) == 0 {
		h.halfOpen = make(map[link]*halfOpen) // a map keeps the room that a flood made it take
	}
}

// Connect starts a connection to addr. An event tells how it went. Packets
// sent before Connected are dropped.
func (h *Host) Connect(addr netip.AddrPort) *Peer {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()

	var random [6]byte
	rand.Read(random[:])
	l := link{unmap(addr), be.Uint16(random[:]) % noPeer}
	for tries := 0; h.peers[l] != nil && tries < noPeer; tries++ {
		l.id = (l.id + 1) % noPeer
	}
	p := h.addPeer(l, now)
	p.connectID = be.Uint32(random[2:])
	p.control = 1
	p.enqueue(terms{
		peer: l.id, hostSession: noSession, clientSession: noSession,
		mtu: ourMTU, window: maxWindow, channels: Channels,
		throttle: [3]uint32{5000, 2, 2}, connectID: p.connectID,
	}.command(kindConnect))
	p.flush(now)
	return p
}

// verified takes the host's answer to our CONNECT, and reports whether it is one.
func (p *Peer) verified(answer terms) bool {
	if answer.connectID != p.connectID || answer.peer >= noPeer || answer.channels == 0 {
		return false
	}
	p.sender = newSender() // the answer stands in for an ack
	p.open(answer.clamped(), answer.peer, answer.hostSession&sessionMask, answer.clientSession&sessionMask)
	return true
}
