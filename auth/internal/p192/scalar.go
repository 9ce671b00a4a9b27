package p192

import (
	"crypto/rand"
	"encoding/binary"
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
	reduced, borrow := limbs.minus(order)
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

// Scalars are taken in windows of four bits.
const (
	width   = 4
	windows = 192 / width
)

// recoded spells a scalar with the digits +1 and −1 in place of 1 and 0. Each
// window is then an odd number from −15 to 15: it is never zero, and needs a
// table of only eight multiples.
type recoded [3]uint64

// recode uses that an odd k is Σ (2bᵢ − 1)·2ⁱ for b = (k − 1)/2 + 2¹⁹¹. For an
// even k it spells n − k, which is odd, and flips every sign.
func (k Scalar) recode() recoded {
	even := k.limbs.l0&1 - 1
	negated, _ := order.minus(k.limbs)
	odd := choose(even, negated, k.limbs)
	return recoded{
		(odd.l0>>1 | odd.l1<<63) ^ even,
		(odd.l1>>1 | odd.l2<<63) ^ even,
		(odd.l2>>1 | 1<<63) ^ even,
	}
}

// window returns the i-th window as ±(2·index + 1), with negative all ones for
// a minus.
func (r *recoded) window(i int) (index, negative uint64) {
	digits := r[i*width/64] >> (i * width % 64)
	negative = digits>>(width-1)&1 - 1
	return (digits ^ negative) & (1<<(width-1) - 1), negative
}
