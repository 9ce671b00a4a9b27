package enet

import "slices"

const (
	// maxAhead is how far past the next sequence number a command may be.
	maxAhead = 4096
	// maxHeld bounds the cost of a peer's commands that wait for an earlier one.
	maxHeld = 128 << 10
)

// channel is one of a connection's independently ordered streams.
type channel struct {
	sent           uint16 // the last reliable sequence number used
	sentUnreliable uint16 // unreliable packets sent since then

	delivered           uint16             // the last reliable sequence number taken in
	deliveredUnreliable uint16             // the newest unreliable packet since then
	early               map[uint16]command // by sequence number
	partial             []byte             // the fragments so far of the packet under way
}

// receiveReliable takes in c and whatever was waiting for it. It reports false
// if c was left for the peer to send again.
func (p *Peer) receiveReliable(c command) bool {
	if int(c.channel()) >= len(p.channels) {
		return false
	}
	ch := &p.channels[c.channel()]
	switch ahead := int16(c.sequence() - ch.delivered); {
	case ahead <= 0 || ch.early[c.sequence()] != nil:
		p.chatter++
		return true // a repeat: our ack was lost
	case ahead > 1:
		if ahead > maxAhead || p.held+c.cost() > maxHeld {
			return false
		}
		if ch.early == nil {
			ch.early = make(map[uint16]command)
		}
		ch.early[c.sequence()] = slices.Clone(c)
		p.held += c.cost()
		return true
	}
	for {
		ch.delivered, ch.deliveredUnreliable = c.sequence(), 0
		if packet, whole := ch.assemble(c); whole {
			p.deliver(c.channel(), packet)
		}
		if c = ch.early[ch.delivered+1]; c == nil {
			return true
		}
		delete(ch.early, c.sequence())
		p.held -= c.cost()
	}
}

// assemble returns the packet that c completes. Commands reach it in order, so
// a fragment can only continue the packet under way. One that does not, or that
// belongs to a packet over MaxPacket, is thrown away with that packet. Memory
// grows with what has arrived, never with what a fragment announces.
func (ch *channel) assemble(c command) (packet []byte, whole bool) {
	packet, ch.partial = ch.partial, nil
	if c.kind() == kindReliable {
		return slices.Clone(c.data()), true
	}
	f := c.fragment()
	if f.index == 0 {
		packet = nil
	}
	if f.total > MaxPacket || f.offset != uint32(len(packet)) || len(packet)+len(c.data()) > int(f.total) {
		return nil, false
	}
	packet = append(packet, c.data()...)
	if len(packet) < int(f.total) {
		ch.partial = packet
		return nil, false
	}
	return packet, true
}

// receiveUnreliable delivers c unless that would put it out of order.
func (p *Peer) receiveUnreliable(c command) {
	if int(c.channel()) >= len(p.channels) {
		return
	}
	ch := &p.channels[c.channel()]
	if c.sequence() == ch.delivered && c.counter() > ch.deliveredUnreliable {
		ch.deliveredUnreliable = c.counter()
		p.deliver(c.channel(), slices.Clone(c.data()))
	} else {
		p.chatter++
	}
}

func (p *Peer) deliver(channel uint8, packet []byte) {
	if p.state == connected {
		p.emit(Event{Kind: Received, Channel: channel, Data: packet})
	}
}
