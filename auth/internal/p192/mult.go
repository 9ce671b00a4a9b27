// Package p192 is the arithmetic of the curve NIST P-192, which the standard
// library lacks.
//
// No branch and no memory address depends on a scalar or on anything computed
// from one: tables are read whole and choices are made with masks.
//
// The addition formulas fail on equal or opposite points. Both multiplications
// add up odd windows, whose partial sums differ from the next term as integers.
// Until the lowest window is added, that difference is even and below 2n, so it is
// no multiple of n either: only the last addition has to allow for it.
package p192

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
	return sum.fraction()
}

func (p jacobian) fraction() Fraction { return Fraction{p.x, p.z.square()} }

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
