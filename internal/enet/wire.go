package enet

import "encoding/binary"

// ENet's fields are big-endian, unlike the game's own.
var be = binary.BigEndian

const (
	noPeer         = 0x0fff // the receiver's id in a CONNECT
	noSession      = 0xff   // the session that a first CONNECT offers
	controlChannel = 0xff   // the channel of commands that carry no data

	headerTimed      = 0x8000
	headerCompressed = 0x4000
	sessionShift     = 12
	sessionMask      = 3
	headerSize       = 4

	flagAck         = 0x80
	flagUnsequenced = 0x40
	kindMask        = 0x0f

	minMTU, ourMTU, maxMTU = 576, 1400, 4096
	minWindow, maxWindow   = 4096, 65536
	maxCommands            = 32 // in a datagram
)

type kind uint8

const (
	kindAck kind = iota + 1
	kindConnect
	kindVerify
	kindDisconnect
	kindPing
	kindReliable
	kindUnreliable
	kindFragment
	kindUnsequenced
	kindBandwidth
	kindThrottle
	kindUnreliableFragment
)

// layouts gives each kind's size without data, and where the length of its
// data stands (0 if it has none).
var layouts = [kindMask + 1]struct{ size, lengthAt int }{
	kindAck:                {8, 0},
	kindConnect:            {48, 0},
	kindVerify:             {44, 0},
	kindDisconnect:         {8, 0},
	kindPing:               {4, 0},
	kindReliable:           {6, 4},
	kindUnreliable:         {8, 6},
	kindFragment:           {24, 6},
	kindUnsequenced:        {8, 6},
	kindBandwidth:          {12, 0},
	kindThrottle:           {16, 0},
	kindUnreliableFragment: {24, 6},
}

// header starts a datagram.
type header struct {
	peer     uint16 // the id under which the receiver knows this connection
	session  uint8
	timed    bool
	sentTime uint16 // the sender's clock in milliseconds, which acks echo
}

func parseHeader(datagram []byte) (h header, commands []byte, ok bool) {
	if len(datagram) < headerSize {
		return h, nil, false
	}
	bits := be.Uint16(datagram)
	h = header{peer: bits & noPeer, session: uint8(bits>>sessionShift) & sessionMask, timed: bits&headerTimed != 0}
	commands = datagram[2:]
	if h.timed {
		h.sentTime, commands = be.Uint16(commands), commands[2:]
	}
	return h, commands, bits&headerCompressed == 0
}

// appendTo always writes the sent time: two bytes buy one layout for all.
func (h header) appendTo(b []byte) []byte {
	b = be.AppendUint16(b, headerTimed|uint16(h.session)<<sessionShift|h.peer)
	return be.AppendUint16(b, h.sentTime)
}

// command is one command as it stands on the wire, known to be whole.
type command []byte

// nextCommand splits off the first command. It returns nil for one that is of
// an unknown kind or cut off, since nothing after it can be found.
func nextCommand(b []byte) (c command, rest []byte) {
	if len(b) == 0 {
		return nil, nil
	}
	layout := layouts[b[0]&kindMask]
	size := layout.size
	if size == 0 || len(b) < size {
		return nil, nil
	}
	if layout.lengthAt != 0 {
		size += int(be.Uint16(b[layout.lengthAt:]))
	}
	if len(b) < size {
		return nil, nil
	}
	return b[:size:size], b[size:]
}

func (c command) kind() kind       { return kind(c[0] & kindMask) }
func (c command) wantsAck() bool   { return c[0]&flagAck != 0 }
func (c command) channel() uint8   { return c[1] }
func (c command) sequence() uint16 { return be.Uint16(c[2:]) }
func (c command) data() []byte     { return c[layouts[c.kind()].size:] }

// acked returns the sequence number and the sent time that an ACK echoes.
func (c command) acked() (sequence, sentTime uint16) { return be.Uint16(c[4:]), be.Uint16(c[6:]) }

// counter returns an UNRELIABLE command's own number.
func (c command) counter() uint16 { return be.Uint16(c[4:]) }

// code returns the reason that a DISCONNECT gives.
func (c command) code() uint32 { return be.Uint32(c[4:]) }

func newCommand(k kind, flags, channel uint8, sequence uint16, dataSize int) command {
	c := append(make(command, 0, layouts[k].size+dataSize), uint8(k)|flags, channel)
	return be.AppendUint16(c, sequence)
}

func newAck(of command, sentTime uint16) command {
	c := newCommand(kindAck, 0, of.channel(), of.sequence(), 0)
	return be.AppendUint16(be.AppendUint16(c, of.sequence()), sentTime)
}

func newPing(sequence uint16) command {
	return newCommand(kindPing, flagAck, controlChannel, sequence, 0)
}

func newDisconnect(flags uint8, sequence uint16, code uint32) command {
	return be.AppendUint32(newCommand(kindDisconnect, flags, controlChannel, sequence, 0), code)
}

func newReliable(channel uint8, sequence uint16, data []byte) command {
	c := newCommand(kindReliable, flagAck, channel, sequence, len(data))
	return append(be.AppendUint16(c, uint16(len(data))), data...)
}

func newUnreliable(channel uint8, sequence, counter uint16, data []byte) command {
	c := newCommand(kindUnreliable, 0, channel, sequence, len(data))
	return append(be.AppendUint16(be.AppendUint16(c, counter), uint16(len(data))), data...)
}

// fragment says where a FRAGMENT's data belongs in its packet.
type fragment struct {
	count, index  uint32
	total, offset uint32
}

func (c command) fragment() fragment {
	return fragment{be.Uint32(c[8:]), be.Uint32(c[12:]), be.Uint32(c[16:]), be.Uint32(c[20:])}
}

func newFragment(channel uint8, sequence uint16, f fragment, data []byte) command {
	c := newCommand(kindFragment, flagAck, channel, sequence, len(data))
	c = be.AppendUint16(c, sequence-uint16(f.index))
	c = be.AppendUint16(c, uint16(len(data)))
	for _, field := range [...]uint32{f.count, f.index, f.total, f.offset} {
		c = be.AppendUint32(c, field)
	}
	return append(c, data...)
}

// terms are the fields that CONNECT and VERIFY_CONNECT share.
type terms struct {
	peer                       uint16 // the id under which the sender knows this connection
	hostSession, clientSession uint8  // what each side puts in its headers
	mtu, window, channels      uint32
	throttle                   [3]uint32 // unused here, but ENet insists on their echo
	connectID                  uint32
}

func (c command) terms() terms {
	return terms{
		peer: be.Uint16(c[4:]), hostSession: c[6], clientSession: c[7],
		mtu: be.Uint32(c[8:]), window: be.Uint32(c[12:]), channels: be.Uint32(c[16:]),
		throttle:  [3]uint32{be.Uint32(c[28:]), be.Uint32(c[32:]), be.Uint32(c[36:])},
		connectID: be.Uint32(c[40:]),
	}
}

// command returns the CONNECT or VERIFY_CONNECT that offers t.
func (t terms) command(k kind) command {
	c := be.AppendUint16(newCommand(k, flagAck, controlChannel, 1, 0), t.peer)
	c = append(c, t.hostSession, t.clientSession)
	const anyBandwidth = 0
	for _, field := range [...]uint32{
		t.mtu, t.window, t.channels, anyBandwidth, anyBandwidth,
		t.throttle[0], t.throttle[1], t.throttle[2], t.connectID,
	} {
		c = be.AppendUint32(c, field)
	}
	return c[:layouts[k].size] // a CONNECT ends in user data, which is zero
}

// clamped returns t within what we support.
func (t terms) clamped() terms {
	t.mtu = min(max(t.mtu, minMTU), ourMTU)
	t.window = min(max(t.window, minWindow), maxWindow)
	t.channels = min(t.channels, Channels)
	return t
}
