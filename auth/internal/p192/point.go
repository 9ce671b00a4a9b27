package p192

// Point is a point of the curve y² = x³ − 3x + b. Points can be compared with
// ==. The zero Point is not on the curve.
type Point struct{ x, y element } // both canonical

var (
	curveB    = element{0xfeb8deecc146b9b1, 0x0fa7e9ab72243049, 0x64210519e59c80e7}
	generator = Point{
		x: element{0xf4ff0afd82ff1012, 0x7cbf20eb43a18800, 0x188da80eb03090f6},
		y: element{0x73f977a11e794811, 0x631011ed6b24cdd5, 0x07192b95ffc8da78},
	}
)

// Decompress returns the point with the given x and parity of y, or false if
// the curve has none.
func Decompress(x Number, odd bool) (Point, bool) {
	e := x.element()
	if e != e.canonical() {
		return Point{}, false
	}
	y, ok := e.square().sub(element{l0: 3}).mul(e).add(curveB).sqrt()
	if !ok {
		return Point{}, false
	}
	if y = y.canonical(); (y.l0&1 == 1) != odd {
		y = element{}.sub(y).canonical()
	}
	return Point{e, y}, true
}

// Compress is the inverse of [Decompress].
func (p Point) Compress() (x Number, odd bool) { return p.x.number(), p.y.l0&1 == 1 }

// jacobian stands for the point (x/z², y/z³).
type jacobian struct{ x, y, z element }

func (p Point) jacobian() jacobian { return jacobian{p.x, p.y, one} }

// double sets p to 2p. It halves the z of the usual formulas, which rids them
// of most small factors.
func (p *jacobian) double() {
	zz, yy := p.z.square(), p.y.square()
	slope := p.x.sub(zz).mul(p.x.add(zz))
	s, y4 := p.x.mul(yy), yy.square()
	slope = slope.add(slope.half())
	p.z = p.y.mul(p.z)
	p.x = slope.square().sub(s.add(s))
	p.y = slope.mul(s.sub(p.x)).sub(y4)
}

// scale holds a z with its square and cube.
type scale struct{ z, zz, zzz element }

func newScale(z element) scale {
	zz := z.square()
	return scale{z, zz, zz.mul(z)}
}

// apply returns the x and y that stand for the same point once its z is
// multiplied by that of s.
func (s *scale) apply(x, y element) (element, element) { return x.mul(s.zz), y.mul(s.zzz) }

// add sets p to p + (x, y, s.z). If they are equal or opposite it leaves z zero.
func (p *jacobian) add(x, y element, s *scale) {
	p.x, p.y = s.apply(p.x, p.y)
	p.addAffine(x, y)
	p.z = p.z.mul(s.z)
}

// addAffine is add for a z of one.
func (p *jacobian) addAffine(x, y element) {
	zz := p.z.square()
	dx, dy := x.mul(zz).sub(p.x), y.mul(zz.mul(p.z)).sub(p.y)
	dx2 := dx.square()
	dx3, v := dx2.mul(dx), dx2.mul(p.x)
	p.x = dy.square().sub(dx3).sub(v.add(v))
	p.y = dy.mul(v.sub(p.x)).sub(p.y.mul(dx3))
	p.z = p.z.mul(dx)
}

// addOrDouble is add for when p may equal q, though not −q.
func (p *jacobian) addOrDouble(q jacobian) {
	s := newScale(q.z)
	p.add(q.x, q.y, &s)
	q.double()
	same := p.z.zeroMask()
	*p = jacobian{choose(same, q.x, p.x), choose(same, q.y, p.y), choose(same, q.z, p.z)}
}
