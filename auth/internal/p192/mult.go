// Package p192 is the arithmetic of the curve NIST P-192, which the standard
// library lacks.
//
// No branch and no memory address depends on a scalar or on anything computed
// from one: tables are read whole and choices are made with masks.
//
// The addition formulas fail on equal or opposite points. Both multiplications
// add up odd windows, whose partial sums differ from the next term as integers,
// so only the last addition, where sums can wrap around n, has to allow for it.
package p192

import "sync"

const (
	scalarBits = 192

	baseWidth   = 6 // bits in a window of a multiple of the generator
	baseWindows = scalarBits / baseWidth

	pointWidth   = 4 // bits in a window of a multiple of any other point
	pointWindows = scalarBits / pointWidth
)

// baseRow holds the odd multiples of the generator for one window's place.
type baseRow [1 << (baseWidth - 1)]Point

// baseTable has a row for every window, so no doubling is left to do. It takes
// 48 KiB.
var baseTable = sync.OnceValue(func() *[baseWindows]baseRow {
	var table [baseWindows]baseRow
	var row [len(baseRow{})]jacobian
	place := generator.jacobian()
	for i := range table {
		oddMultiples(row[:], place)
		normalize(table[i][:], row[:])
		for range baseWidth {
			place.double()
		}
	}
	return &table
})

// oddMultiples fills dst with p, 3p, 5p and so on.
func oddMultiples(dst []jacobian, p jacobian) {
	twice := p
	twice.double()
	yy := p.y.square() // doubling multiplied z by y
	dst[0] = jacobian{p.x.mul(yy), yy.square(), twice.z}
	for i := 1; i < len(dst); i++ {
		dst[i] = dst[i-1]
		dst[i].addCoZ(&twice)
	}
}

// equalMask returns all ones if a equals b, and otherwise zero. Both are small.
func equalMask(a, b uint64) uint64 { return -(((a ^ b) - 1) >> 63) }

// accumulate returns a with the bits of b that are under mask set.
func (a element) accumulate(mask uint64, b *element) element {
	return element{a.l0 | b.l0&mask, a.l1 | b.l1&mask, a.l2 | b.l2&mask}
}

func (r *baseRow) lookup(index, negative uint64) (x, y element) {
	for i := range r {
		mask := equalMask(uint64(i), index)
		x, y = x.accumulate(mask, &r[i].x), y.accumulate(mask, &r[i].y)
	}
	return x, y.negateIf(negative)
}

func baseMult(k Scalar) jacobian {
	table, digits := baseTable(), k.recode()
	x, y := table[0].lookup(digits.window(0, baseWidth))
	sum := jacobian{x, y, one}
	for i := uint(1); i < baseWindows-1; i++ {
		sum.addAffine(table[i].lookup(digits.window(i, baseWidth)))
	}
	x, y = table[baseWindows-1].lookup(digits.window(baseWindows-1, baseWidth))
	sum.addOrDouble(jacobian{x, y, one})
	return sum
}

// Batch is how many of [BaseMult]'s results share an inversion.
const Batch = 32

// BaseMult sets each dst[i] to scalars[i] times the generator. It takes up to
// [Batch] scalars.
func BaseMult(dst []Point, scalars []Scalar) {
	var products [Batch]jacobian
	for i, k := range scalars {
		products[i] = baseMult(k)
	}
	normalize(dst, products[:len(scalars)])
}

// pointRow holds the odd multiples of a point.
type pointRow [1 << (pointWidth - 1)]jacobian

func (r *pointRow) lookup(index, negative uint64) jacobian {
	var x, y, z element
	for i := range r {
		mask := equalMask(uint64(i), index)
		x, y, z = x.accumulate(mask, &r[i].x), y.accumulate(mask, &r[i].y), z.accumulate(mask, &r[i].z)
	}
	return jacobian{x, y.negateIf(negative), z}
}

// Fraction is an x coordinate whose division has not been done yet.
type Fraction struct{ numerator, denominator element }

// MultX returns the x coordinate of k times p.
func (p Point) MultX(k Scalar) Fraction {
	var row pointRow
	oddMultiples(row[:], p.jacobian())
	digits := k.recode()
	sum := row.lookup(digits.window(pointWindows-1, pointWidth))
	for i := pointWindows - 2; i >= 0; i-- {
		for range pointWidth {
			sum.double()
		}
		term := row.lookup(digits.window(uint(i), pointWidth))
		if i > 0 {
			sum.add(&term)
		} else {
			sum.addOrDouble(term)
		}
	}
	return Fraction{sum.x, sum.z.square()}
}

// Number does the division.
func (f Fraction) Number() Number {
	return f.numerator.mul(f.denominator.invert()).canonical().number()
}

// Equal reports whether x is the fraction's value, without dividing. Nothing
// equals a multiple of the zero Point.
func (f Fraction) Equal(x Number) bool {
	e := x.element()
	same := e.mul(f.denominator).sub(f.numerator).zeroMask() &^ f.denominator.zeroMask()
	return e == e.canonical() && same != 0
}
