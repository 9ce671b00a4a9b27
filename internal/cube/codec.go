// Package cube holds the encodings of Cube 2: Sauerbraten: its variable-length
// numbers, its character set, its colour codes and its message numbers.
//
// Strings are UTF-8 on this side of the package. They are converted from and to
// the game's one-byte character set as they are read and written.
package cube

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrShort reports a packet that ended in the middle of a field.
var ErrShort = errors.New("cube: packet is cut short")

// First bytes that announce a number too large for one byte.
const (
	markInt16 = 0x80
	markInt32 = 0x81
)

// Reader takes fields from the front of a packet. Once a field is cut short,
// it and all later reads return zero values and Err returns ErrShort, so a
// caller reads a whole message and checks once.
type Reader struct {
	rest []byte
	err  error
}

// NewReader returns a Reader of packet, which it does not copy.
func NewReader(packet []byte) *Reader { return &Reader{rest: packet} }

// Err returns ErrShort if any read so far ran past the end.
func (r *Reader) Err() error { return r.err }

// Len returns the number of unread bytes. It is 0 after an error.
func (r *Reader) Len() int { return len(r.rest) }

// Bytes reads n raw bytes. The result aliases the packet, and is nil on error.
func (r *Reader) Bytes(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.rest, r.err = nil, ErrShort
		return nil
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// Byte reads one raw byte.
func (r *Reader) Byte() byte {
	if b := r.Bytes(1); b != nil {
		return b[0]
	}
	return 0
}

// Uint16 reads two raw bytes as a little-endian number.
func (r *Reader) Uint16() uint16 {
	if b := r.Bytes(2); b != nil {
		return binary.LittleEndian.Uint16(b)
	}
	return 0
}

// Int reads a signed 32-bit number, as the game's getint does.
func (r *Reader) Int() int {
	switch first := r.Byte(); first {
	case markInt16:
		return int(int16(r.Uint16()))
	case markInt32:
		if b := r.Bytes(4); b != nil {
			return int(int32(binary.LittleEndian.Uint32(b)))
		}
		return 0
	default:
		return int(int8(first))
	}
}

// Uint reads a number of up to 28 bits and a sign, as the game's getuint does.
func (r *Reader) Uint() int {
	n := 0
	for shift := 0; shift < 21; shift += 7 {
		b := r.Byte()
		if r.err != nil {
			return 0
		}
		n |= int(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
	last := int8(r.Byte())
	if r.err != nil {
		return 0
	}
	return n | int(last)<<21
}

// Text reads a string. Colour codes and white space are kept: pass what a peer
// wrote through FilterName or FilterText before repeating it.
func (r *Reader) Text() string {
	var raw []byte
	for {
		c := byte(r.Int())
		switch {
		case r.err != nil:
			return ""
		case c == 0:
			return Decode(raw)
		}
		raw = append(raw, c)
	}
}

// Writer builds a packet. The zero value is ready, and calls can be chained:
//
//	packet := new(cube.Writer).Message(cube.MsgServMsg).Text("hello").Bytes()
type Writer struct {
	buf []byte
}

// Bytes returns the packet so far.
func (w *Writer) Bytes() []byte { return w.buf }

// Raw appends b as it is.
func (w *Writer) Raw(b []byte) *Writer {
	w.buf = append(w.buf, b...)
	return w
}

// Message starts a message of the given kind.
func (w *Writer) Message(m Message) *Writer { return w.Int(int(m)) }

// Int appends the low 32 bits of each number, as the game's putint does.
func (w *Writer) Int(numbers ...int) *Writer {
	for _, number := range numbers {
		switch n := int32(number); {
		case n > math.MinInt8+1 && n <= math.MaxInt8:
			w.buf = append(w.buf, byte(n))
		case n >= math.MinInt16 && n <= math.MaxInt16:
			w.buf = binary.LittleEndian.AppendUint16(append(w.buf, markInt16), uint16(n))
		default:
			w.buf = binary.LittleEndian.AppendUint32(append(w.buf, markInt32), uint32(n))
		}
	}
	return w
}

// Uint appends a number of up to 28 bits and a sign, as the game's putuint does.
func (w *Writer) Uint(n int) *Writer {
	for range 3 {
		if n >= 0 && n < 0x80 {
			break
		}
		w.buf = append(w.buf, byte(n)|0x80)
		n >>= 7
	}
	w.buf = append(w.buf, byte(n))
	return w
}

// Text appends a string, less the characters that the game does not have.
func (w *Writer) Text(s string) *Writer {
	for _, r := range s {
		if c := encodeRune(r); c != 0 {
			w.Int(int(int8(c)))
		}
	}
	return w.Int(0)
}

// SkipFields passes over one field for each letter: a text for s, and a number for any other.
func (r *Reader) SkipFields(fields string) {
	for _, field := range fields {
		if field == 's' {
			r.Text()
		} else {
			r.Int()
		}
	}
}
