package p192

// multiples holds p, 3p, 5p and so on to 15p, in Jacobian coordinates with one
// z for them all, which is kept elsewhere.
type multiples [1 << (width - 1)]struct{ x, y element }

// fill sets m to the multiples of p, and returns their z.
//
// Two points with the same z are cheap to add, and the sum's z comes with the
// first point rescaled to it (Meloni's co-Z addition), so 2p can be added again
// and again. Each step multiplies z by a ratio; the way back makes up for that.
func (m *multiples) fill(p jacobian) element {
	twice := p
	twice.double()
	yy := p.y.square() // doubling multiplied z by y
	m[0].x, m[0].y = p.x.mul(yy), yy.square()

	var ratios [len(m)]element
	for i := 1; i < len(m); i++ {
		dx, dy := m[i-1].x.sub(twice.x), m[i-1].y.sub(twice.y)
		dx2 := dx.square()
		x := m[i-1].x.mul(dx2)
		twice.x = twice.x.mul(dx2)
		twice.y = twice.y.mul(x.sub(twice.x))
		m[i].x = dy.square().sub(x).sub(twice.x)
		m[i].y = dy.mul(twice.x.sub(m[i].x)).sub(twice.y)
		ratios[i] = dx
	}

	s := scale{z: one}
	for i := len(m) - 2; i >= 0; i-- {
		s = newScale(s.z.mul(ratios[i+1]))
		m[i].x, m[i].y = s.apply(m[i].x, m[i].y)
	}
	return twice.z.mul(s.z)
}

// lookup returns the multiple that a window stands for. It reads them all.
func (m *multiples) lookup(index, negative uint64) (x, y element) {
	wanted := uint64(1) << (index & 63)
	for i := range m {
		mask := -(wanted & 1)
		x, y = x.accumulate(mask, &m[i].x), y.accumulate(mask, &m[i].y)
		wanted >>= 1
	}
	return x, y.negateIf(negative)
}

// accumulate returns a with the bits of b that are under mask set.
func (a element) accumulate(mask uint64, b *element) element {
	return element{a.l0 | b.l0&mask, a.l1 | b.l1&mask, a.l2 | b.l2&mask}
}
