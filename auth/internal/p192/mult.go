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

// baseTable has the affine multiples of the generator for each window's place,
// so no doubling is left to do. It takes 18 KiB.
var baseTable = sync.OnceValue(func() *[windows]multiples {
	var table [windows]multiples
	place := generator.jacobian()
	for i := range table {
		row := &table[i]
		affine := newScale(row.fill(place).invert())
		for j := range row {
			row[j].x, row[j].y = affine.apply(row[j].x, row[j].y)
		}
		for range width {
			place.double()
		}
	}
	return &table
})

func baseMult(k Scalar) jacobian {
	table, digits := baseTable(), k.recode()
	x, y := table[0].lookup(digits.window(0))
	sum := jacobian{x, y, one}
	for i := 1; i < windows-1; i++ {
		sum.addAffine(table[i].lookup(digits.window(i)))
	}
	x, y = table[windows-1].lookup(digits.window(windows - 1))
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

// Fraction is an x coordinate whose division has not been done yet.
type Fraction struct{ numerator, denominator element }

// MultX returns the x coordinate of k times p.
func (p Point) MultX(k Scalar) Fraction {
	var table multiples
	s, digits := newScale(table.fill(p.jacobian())), k.recode()
	x, y := table.lookup(digits.window(windows - 1))
	sum := jacobian{x, y, s.z}
	for i := windows - 2; i >= 0; i-- {
		for range width {
			sum.double()
		}
		if x, y = table.lookup(digits.window(i)); i > 0 {
			sum.add(x, y, &s)
		} else {
			sum.addOrDouble(jacobian{x, y, s.z})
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
