package store

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

var errDamagedSheet = errors.New("a stored sheet of totals is damaged")

// codec moves fields between a sheet and its bytes, in either direction. Each report rewrites a
// few kilobytes of sheets for every player, which is too much for an encoder built on reflection.
type codec struct {
	reading bool
	// bytes is what has been written, or what is left to read.
	bytes   []byte
	damaged bool
}

func encodeSheet(to []byte, sheet model.Sheet) []byte {
	c := codec{bytes: to}
	c.sheet(sheet)
	return c.bytes
}

// decodeSheet overwrites sheet, and reuses the room in its lists.
func decodeSheet(body []byte, sheet model.Sheet) error {
	c := codec{reading: true, bytes: body}
	c.sheet(sheet)
	if c.damaged || len(c.bytes) > 0 {
		return errDamagedSheet
	}
	return nil
}

type whole interface {
	~uint8 | ~int16 | ~int32 | ~int64 | ~int
}

func integer[N whole](c *codec, n *N) { step(c, n, 0) }

// step stores n as its distance from a number nearby, which takes fewer bytes.
func step[N whole](c *codec, n *N, from N) {
	if !c.reading {
		c.bytes = binary.AppendVarint(c.bytes, int64(*n-from))
		return
	}
	distance, size := binary.Varint(c.bytes)
	if size <= 0 {
		c.damaged = true
		return
	}
	*n, c.bytes = from+N(distance), c.bytes[size:]
}

func (c *codec) float(f *float64) {
	switch {
	case !c.reading:
		c.bytes = binary.LittleEndian.AppendUint64(c.bytes, math.Float64bits(*f))
	case len(c.bytes) < 8:
		c.damaged = true
	default:
		*f, c.bytes = math.Float64frombits(binary.LittleEndian.Uint64(c.bytes)), c.bytes[8:]
	}
}

func (c *codec) flag(b *bool) {
	var n uint8
	if *b {
		n = 1
	}
	if integer(c, &n); c.reading {
		*b = n != 0
	}
}

// unzigzag reads a varint of one byte.
func unzigzag(b byte) int8 { return int8(b>>1) ^ -int8(b&1) }

// length moves the length of a list, whose items must follow.
func length[T any](c *codec, items *[]T) {
	n := len(*items)
	if integer(c, &n); c.reading {
		if c.damaged || n < 0 || n > len(c.bytes) {
			c.damaged, n = true, 0
		}
		*items = slices.Grow((*items)[:0], n)[:n]
	}
}

func list[T any](c *codec, items *[]T, item func(*codec, *T)) {
	length(c, items)
	for i := range *items {
		item(c, &(*items)[i])
	}
}
