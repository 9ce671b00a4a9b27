package p192

import "math/bits"

// element is a residue modulo p = 2¹⁹² − 2⁶⁴ − 1, least significant limb first.
//
// Any 192-bit value is allowed, so the smallest residues have two forms: call
// canonical before comparing or printing. A carry out of the top limb is worth
// 2⁶⁴ + 1, and folding it back in is all the reduction there is.
//
// It is a struct passed by value, not an array or a pointer, so that the
// compiler keeps the limbs in registers.
type element struct{ l0, l1, l2 uint64 }

var one = element{l0: 1}

// fold returns a + carry·2¹⁹², for a small carry.
func (a element) fold(carry uint64) element {
	var c uint64
	a.l0, c = bits.Add64(a.l0, carry, 0)
	a.l1, c = bits.Add64(a.l1, carry, c)
	a.l2, c = bits.Add64(a.l2, 0, c)
	// If that carried too, what is left is too small to reach the top limb.
	carry, _ = bits.Add64(0, 0, c)
	a.l0, c = bits.Add64(a.l0, carry, 0)
	a.l1, _ = bits.Add64(a.l1, carry, c)
	return a
}

// plus returns a + b as integers, and the carry.
func (a element) plus(b element) (sum element, carry uint64) {
	sum.l0, carry = bits.Add64(a.l0, b.l0, 0)
	sum.l1, carry = bits.Add64(a.l1, b.l1, carry)
	sum.l2, carry = bits.Add64(a.l2, b.l2, carry)
	return sum, carry
}

// minus returns a − b as integers, and the borrow.
func (a element) minus(b element) (difference element, borrow uint64) {
	difference.l0, borrow = bits.Sub64(a.l0, b.l0, 0)
	difference.l1, borrow = bits.Sub64(a.l1, b.l1, borrow)
	difference.l2, borrow = bits.Sub64(a.l2, b.l2, borrow)
	return difference, borrow
}

func (a element) add(b element) element {
	sum, carry := a.plus(b)
	return sum.fold(carry)
}

func (a element) sub(b element) element {
	a, borrow := a.minus(b)
	// The mirror image of fold.
	a, borrow = a.minus(element{borrow, borrow, 0})
	l0, c := bits.Sub64(a.l0, borrow, 0)
	l1, _ := bits.Sub64(a.l1, borrow, c)
	return element{l0, l1, a.l2}
}

// half returns a/2, by adding p first if a is odd.
func (a element) half() element {
	odd := -(a.l0 & 1)
	a, carry := a.plus(element{odd, odd << 1, odd})
	return element{a.l0>>1 | a.l1<<63, a.l1>>1 | a.l2<<63, a.l2>>1 | carry<<63}
}

func (a element) mul(b element) element {
	h0, t0 := bits.Mul64(a.l0, b.l0)
	h1, m1 := bits.Mul64(a.l0, b.l1)
	h2, m2 := bits.Mul64(a.l0, b.l2)
	t1, c := bits.Add64(h0, m1, 0)
	t2, c := bits.Add64(h1, m2, c)
	t3, _ := bits.Add64(h2, 0, c)

	h0, m0 := bits.Mul64(a.l1, b.l0)
	h1, m1 = bits.Mul64(a.l1, b.l1)
	h2, m2 = bits.Mul64(a.l1, b.l2)
	m1, c = bits.Add64(h0, m1, 0)
	m2, c = bits.Add64(h1, m2, c)
	t4, _ := bits.Add64(h2, 0, c)
	t1, c = bits.Add64(t1, m0, 0)
	t2, c = bits.Add64(t2, m1, c)
	t3, c = bits.Add64(t3, m2, c)
	t4, _ = bits.Add64(t4, 0, c)

	h0, m0 = bits.Mul64(a.l2, b.l0)
	h1, m1 = bits.Mul64(a.l2, b.l1)
	h2, m2 = bits.Mul64(a.l2, b.l2)
	m1, c = bits.Add64(h0, m1, 0)
	m2, c = bits.Add64(h1, m2, c)
	t5, _ := bits.Add64(h2, 0, c)
	t2, c = bits.Add64(t2, m0, 0)
	t3, c = bits.Add64(t3, m1, c)
	t4, c = bits.Add64(t4, m2, c)
	t5, _ = bits.Add64(t5, 0, c)

	// The upper three limbs count 2⁶⁴ + 1 times, which pushes t5 over once more.
	r, c1 := element{t0, t1, t2}.plus(element{t3, t4, t5})
	r, c2 := r.plus(element{0, t3, t4})
	r, c3 := r.plus(element{t5, t5, 0})
	return r.fold(c1 + c2 + c3)
}

func (a element) square() element {
	h01, t1 := bits.Mul64(a.l0, a.l1)
	h02, l02 := bits.Mul64(a.l0, a.l2)
	h12, l12 := bits.Mul64(a.l1, a.l2)
	t2, c := bits.Add64(h01, l02, 0)
	t3, c := bits.Add64(h02, l12, c)
	t4, _ := bits.Add64(h12, 0, c)

	t1, c = bits.Add64(t1, t1, 0)
	t2, c = bits.Add64(t2, t2, c)
	t3, c = bits.Add64(t3, t3, c)
	t4, t5 := bits.Add64(t4, t4, c)

	h0, t0 := bits.Mul64(a.l0, a.l0)
	h1, l1 := bits.Mul64(a.l1, a.l1)
	h2, l2 := bits.Mul64(a.l2, a.l2)
	t1, c = bits.Add64(t1, h0, 0)
	t2, c = bits.Add64(t2, l1, c)
	t3, c = bits.Add64(t3, h1, c)
	t4, c = bits.Add64(t4, l2, c)
	t5, _ = bits.Add64(t5, h2, c)

	// As in mul. A shared function would be too large for the compiler to inline.
	r, c1 := element{t0, t1, t2}.plus(element{t3, t4, t5})
	r, c2 := r.plus(element{0, t3, t4})
	r, c3 := r.plus(element{t5, t5, 0})
	return r.fold(c1 + c2 + c3)
}

// canonical returns the form of a that is below p.
func (a element) canonical() element {
	reduced, carry := a.plus(element{1, 1, 0})
	return choose(-carry, reduced, a)
}

// choose returns a if mask is all ones and b if it is zero.
func choose(mask uint64, a, b element) element {
	return element{b.l0 ^ mask&(a.l0^b.l0), b.l1 ^ mask&(a.l1^b.l1), b.l2 ^ mask&(a.l2^b.l2)}
}

// negateIf returns −a if mask is all ones and a if it is zero.
func (a element) negateIf(mask uint64) element { return choose(mask, element{}.sub(a), a) }

// zeroMask returns all ones if a is zero modulo p, and otherwise zero.
func (a element) zeroMask() uint64 {
	a = a.canonical()
	_, borrow := bits.Sub64(a.l0|a.l1|a.l2, 1, 0)
	return -borrow
}

// squareN returns a squared n times.
func (a element) squareN(n int) element {
	for range n {
		a = a.square()
	}
	return a
}

// invert returns a^(p−2), which is 1/a, or zero for zero. In binary the
// exponent is 127 ones, a zero, 62 ones, a zero and a one; xN has N ones.
func (a element) invert() element {
	x2 := a.square().mul(a)
	x3 := x2.square().mul(a)
	x6 := x3.squareN(3).mul(x3)
	x12 := x6.squareN(6).mul(x6)
	x15 := x12.squareN(3).mul(x3)
	x30 := x15.squareN(15).mul(x15)
	x60 := x30.squareN(30).mul(x30)
	x62 := x60.squareN(2).mul(x2)
	x124 := x62.squareN(62).mul(x62)
	x127 := x124.squareN(3).mul(x3)
	return x127.squareN(63).mul(x62).squareN(2).mul(a)
}

// invertAll replaces each of up to [windows] elements with its inverse, with one inversion for them all.
func invertAll(all []element) {
	var before [windows]element // the product of those before each
	product := one
	for i, a := range all {
		before[i], product = product, product.mul(a)
	}
	inverse := product.invert()
	for i := len(all) - 1; i >= 0; i-- {
		all[i], inverse = inverse.mul(before[i]), inverse.mul(all[i])
	}
}

// sqrt returns a^((p+1)/4) and whether that is a square root of a. In binary
// the exponent is 128 ones and 62 zeros.
func (a element) sqrt() (element, bool) {
	root := a
	for ones := 1; ones < 128; ones *= 2 {
		root = root.squareN(ones).mul(root)
	}
	root = root.squareN(62)
	return root, root.square().sub(a).zeroMask() != 0
}
