package p192

import (
	"crypto/rand"
	"encoding/binary"
	"math/bits"
)

// Number is a 192-bit number, most significant byte first.
type Number [24]byte

func (n Number) element() element {
	return element{binary.BigEndian.Uint64(n[16:]), binary.BigEndian.Uint64(n[8:]), binary.BigEndian.Uint64(n[:])}
}

func (a element) number() Number {
	var n Number
	binary.BigEndian.PutUint64(n[:], a.l2)
	binary.BigEndian.PutUint64(n[8:], a.l1)
	binary.BigEndian.PutUint64(n[16:], a.l0)
	return n
}

// order is n, the number of points on the curve. It is prime.
var order = element{0x146bc9b1b4d22831, 0xffffffff99def836, 0xffffffffffffffff}

// Scalar is a number from 1 to n − 1. The zero Scalar is not valid.
type Scalar struct{ limbs element }

// NewScalar returns k modulo n, or false if that is zero.
func NewScalar(k Number) (Scalar, bool) {
	limbs := k.element()
	reduced, borrow := difference(limbs, order)
	limbs = choose(-borrow, limbs, reduced)
	return Scalar{limbs}, limbs.l0|limbs.l1|limbs.l2 != 0
}

// RandomScalar draws a scalar from crypto/rand. n is so close to 2¹⁹² that the
// reduction biases it by less than 2⁻⁹⁶.
func RandomScalar() Scalar {
	for {
		var k Number
		rand.Read(k[:])
		if s, ok := NewScalar(k); ok {
			return s
		}
	}
}

// Number returns the scalar's value.
func (k Scalar) Number() Number { return k.limbs.number() }

// difference returns a − b as integers, and the borrow.
func difference(a, b element) (element, uint64) {
	l0, c := bits.Sub64(a.l0, b.l0, 0)
	l1, c := bits.Sub64(a.l1, b.l1, c)
	l2, c := bits.Sub64(a.l2, b.l2, c)
	return element{l0, l1, l2}, c
}

// recoded spells a scalar with the digits +1 and −1 in place of 1 and 0. Any w
// digits in a row then make an odd number of magnitude below 2ʷ, so a window is
// never zero and needs a table of only 2ʷ⁻¹ multiples.
type recoded [4]uint64 // the last limb is padding for windows to read into

// recode uses that an odd k is Σ (2bᵢ − 1)·2ⁱ for b = (k − 1)/2 + 2¹⁹¹. For an
// even k it spells n − k, which is odd, and flips every sign.
func (k Scalar) recode() recoded {
	even := k.limbs.l0&1 - 1
	negated, _ := difference(order, k.limbs)
	odd := choose(even, negated, k.limbs)
	return recoded{
		(odd.l0>>1 | odd.l1<<63) ^ even,
		(odd.l1>>1 | odd.l2<<63) ^ even,
		(odd.l2>>1 | 1<<63) ^ even,
	}
}

// window returns the i-th window of the given width as ±(2·index + 1), with
// negative all ones for a minus.
func (r *recoded) window(i, width uint) (index, negative uint64) {
	limb, offset := i*width/64, i*width%64
	digits := r[limb]>>offset | r[limb+1]<<(64-offset)
	negative = digits>>(width-1)&1 - 1
	return (digits ^ negative) & (1<<(width-1) - 1), negative
}
