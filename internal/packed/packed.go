// Package packed turns values into compact bytes and back.
//
// One function lists a type's fields and serves both directions, so the two cannot drift apart.
// Each report rewrites a few kilobytes for every player, which is too much for an encoder that is
// built on reflection.
package packed

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"
)

// ErrDamaged means that bytes are not what [Encode] wrote in the format asked for.
var ErrDamaged = errors.New("the stored bytes are damaged, or of another format")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Encode appends to dst a document with the fields that list moves, and a checksum.
//
// A field may be added at a document's end: older documents then read as zero there. Any other
// change needs a new format number.
func Encode(dst []byte, format byte, list func(*Codec)) []byte {
	c := Writer(append(dst, format))
	list(c)
	return binary.LittleEndian.AppendUint32(c.bytes, crc32.Checksum(c.bytes[len(dst):], castagnoli))
}

// Decode reads what [Encode] wrote into the fields that list moves, and reuses the room in their slices.
func Decode(document []byte, format byte, list func(*Codec)) error {
	end := len(document) - crc32.Size
	if end < 1 || document[0] != format || crc32.Checksum(document[:end], castagnoli) != binary.LittleEndian.Uint32(document[end:]) {
		return ErrDamaged
	}
	c := Reader(document[1:end])
	if list(c); c.damaged {
		return ErrDamaged
	}
	return nil
}

// A Codec moves fields into bytes, or out of them.
type Codec struct {
	reading bool
	// bytes is what has been written, or what is left to read.
	bytes   []byte
	damaged bool
}

// Writer returns a codec that appends bare fields to dst.
func Writer(dst []byte) *Codec { return &Codec{bytes: dst} }

// Reader returns a codec that reads bare fields.
func Reader(src []byte) *Codec { return &Codec{reading: true, bytes: src} }

// Bytes returns what has been written, or what is left to read.
func (c *Codec) Bytes() []byte { return c.bytes }

// Integer is any whole number that [Int] can move.
type Integer interface {
	~uint8 | ~uint16 | ~uint32 | ~int8 | ~int16 | ~int32 | ~int64 | ~int
}

// Int moves a whole number.
func Int[N Integer](c *Codec, n *N) { Near(c, n, 0) }

// Near moves n as its distance from a number nearby, which takes fewer bytes.
func Near[N Integer](c *Codec, n *N, from N) {
	if !c.reading {
		c.bytes = binary.AppendVarint(c.bytes, int64(*n)-int64(from))
		return
	}
	distance, size := binary.Varint(c.bytes) // both are 0 at the end
	if size < 0 {
		c.damaged, size = true, len(c.bytes)
	}
	*n, c.bytes = N(int64(from)+distance), c.bytes[size:]
}

// Float moves a fraction exactly.
func (c *Codec) Float(f *float64) {
	switch {
	case !c.reading:
		c.bytes = binary.LittleEndian.AppendUint64(c.bytes, math.Float64bits(*f))
	case len(c.bytes) < 8:
		*f, c.bytes = 0, nil
	default:
		*f, c.bytes = math.Float64frombits(binary.LittleEndian.Uint64(c.bytes)), c.bytes[8:]
	}
}

// Blob moves some bytes. Those that are read are not copied out of the document.
func (c *Codec) Blob(b *[]byte) {
	n := len(*b)
	if Int(c, &n); !c.reading {
		c.bytes = append(c.bytes, *b...)
		return
	}
	if n < 0 || n > len(c.bytes) {
		c.damaged, n = true, 0
	}
	*b, c.bytes = c.bytes[:n:n], c.bytes[n:]
}

// Bools moves a few booleans as one number. More may be added at the end.
func (c *Codec) Bools(flags ...*bool) {
	var bits int64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if Int(c, &bits); c.reading {
		for i, flag := range flags {
			*flag = bits>>i&1 != 0
		}
	}
}

// Counters moves numbers of which many are zero. More may be added at the end.
func (c *Codec) Counters(counters []*int64) {
	var present int64
	for i, n := range counters {
		if *n != 0 {
			present |= 1 << i
		}
	}
	Int(c, &present)
	for i, n := range counters {
		if present>>i&1 != 0 {
			Int(c, n)
		} else if c.reading {
			*n = 0
		}
	}
	c.damaged = c.damaged || present>>len(counters) != 0
}

// List moves a slice whose items take at least a byte each.
func List[T any](c *Codec, items *[]T, item func(*Codec, *T)) {
	n := len(*items)
	if Int(c, &n); c.reading {
		if n < 0 || n > len(c.bytes) {
			c.damaged, n = true, 0
		}
		*items = slices.Grow((*items)[:0], n)[:n]
	}
	for i := range *items {
		item(c, &(*items)[i])
	}
}
