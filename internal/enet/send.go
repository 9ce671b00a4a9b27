package enet

import (
	"slices"
	"time"
)

const (
	// maxBacklog bounds the cost of the commands that a peer has yet to ack.
	maxBacklog = 512 << 10
	// commandCost is what a kept command is charged beyond its bytes, so that
	// many small ones are bounded as well as a few large ones.
	commandCost = 96
	// maxInFlight keeps sequence numbers well within the receiver's window.
	maxInFlight = 512

	firstRoundTrip = 300 * time.Millisecond // assumed until one is measured
	minResendAfter = 100 * time.Millisecond
	maxResendAfter = 2 * time.Second
)

func (c command) cost() int { return len(c) + commandCost }

// flight is a command that has been sent.
type flight struct {
	command  command // nil once acknowledged
	sent     time.Time
	resendAt time.Time
	wait     time.Duration
}

// sender keeps a peer's reliable commands until they are acknowledged.
type sender struct {
	queue    []command // not sent yet
	inFlight []flight  // oldest first; the first is always unacknowledged
	flying   int       // unacknowledged bytes in inFlight
	backlog  int       // cost of the queue and of what is unacknowledged

	measured            bool
	roundTrip, variance time.Duration
}

func newSender() sender { return sender{roundTrip: firstRoundTrip} }

func (s *sender) idle() bool { return s.backlog == 0 }

func (s *sender) stalled(now time.Time) bool {
	return len(s.inFlight) > 0 && now.Sub(s.inFlight[0].sent) > giveUpAfter
}

// release appends to out the queued commands that fit in the window.
func (s *sender) release(out []command, window int, now time.Time) []command {
	wait := min(max(s.roundTrip+4*s.variance, minResendAfter), maxResendAfter)
	n := 0
	for _, c := range s.queue {
		if len(s.inFlight) >= maxInFlight || s.flying+len(c) > window {
			break
		}
		s.inFlight = append(s.inFlight, flight{command: c, sent: now, resendAt: now.Add(wait), wait: wait})
		s.flying += len(c)
		n++
	}
	out = append(out, s.queue[:n]...)
	s.queue = slices.Delete(s.queue, 0, n)
	return out
}

// overdue returns the commands to send again, and doubles the wait for each.
func (s *sender) overdue(now time.Time) (again []command) {
	for i := range s.inFlight {
		if f := &s.inFlight[i]; f.command != nil && !now.Before(f.resendAt) {
			f.wait = min(2*f.wait, maxResendAfter)
			f.resendAt = now.Add(f.wait)
			again = append(again, f.command)
		}
	}
	return again
}

// acknowledge settles a command, and reports whether it was outstanding.
func (s *sender) acknowledge(channel uint8, sequence uint16, roundTrip time.Duration) bool {
	i := slices.IndexFunc(s.inFlight, func(f flight) bool {
		return f.command != nil && f.command.channel() == channel && f.command.sequence() == sequence
	})
	if i < 0 {
		return false
	}
	s.flying -= len(s.inFlight[i].command)
	s.backlog -= s.inFlight[i].command.cost()
	s.inFlight[i].command = nil
	for len(s.inFlight) > 0 && s.inFlight[0].command == nil {
		s.inFlight = s.inFlight[1:]
	}

	// The smoothing is TCP's, from RFC 6298.
	if !s.measured {
		s.measured, s.roundTrip, s.variance = true, roundTrip, roundTrip/2
		return true
	}
	s.variance += ((roundTrip - s.roundTrip).Abs() - s.variance) / 4
	s.roundTrip += (roundTrip - s.roundTrip) / 8
	return true
}

func (p *Peer) enqueue(c command) {
	p.sender.queue = append(p.sender.queue, c)
	p.sender.backlog += c.cost()
}

// fragmentSize is the most data that one command carries.
func (p *Peer) fragmentSize() int { return p.mtu - headerSize - layouts[kindFragment].size }

func (p *Peer) sendReliable(channel uint8, packet []byte, now time.Time) {
	if p.sender.backlog+len(packet) > maxBacklog {
		p.drop(0, ErrOverflow, now)
		return
	}
	ch := &p.channels[channel]
	ch.sentUnreliable = 0
	if size := p.fragmentSize(); len(packet) <= size {
		ch.sent++
		p.enqueue(newReliable(channel, ch.sent, packet))
	} else {
		f := fragment{count: uint32((len(packet) + size - 1) / size), total: uint32(len(packet))}
		for piece := range slices.Chunk(packet, size) {
			ch.sent++
			p.enqueue(newFragment(channel, ch.sent, f, piece))
			f.index++
			f.offset += uint32(len(piece))
		}
	}
	p.flush(now)
}
