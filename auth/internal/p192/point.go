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

// add sets p to p + q. If p = ±q it leaves z zero.
func (p *jacobian) add(q *jacobian) {
	zz := q.z.square()
	p.x, p.y = p.x.mul(zz), p.y.mul(zz.mul(q.z))
	p.addAffine(q.x, q.y)
	p.z = p.z.mul(q.z)
}

// addAffine sets p to p + (x, y). If p = ±(x, y) it leaves z zero.
func (p *jacobian) addAffine(x, y element) {
	zz := p.z.square()
	dx, dy := x.mul(zz).sub(p.x), y.mul(zz.mul(p.z)).sub(p.y)
	dx2 := dx.square()
	dx3, v := dx2.mul(dx), dx2.mul(p.x)
	p.x = dy.square().sub(dx3).sub(v.add(v))
	p.y = dy.mul(v.sub(p.x)).sub(p.y.mul(dx3))
	p.z = p.z.mul(dx)
}

// addCoZ sets p to p + q, given that they have the same z, and rescales q to
// the new z. It costs less than half of add.
func (p *jacobian) addCoZ(q *jacobian) {
	dx, dy := p.x.sub(q.x), p.y.sub(q.y)
	dx2 := dx.square()
	px, qx := p.x.mul(dx2), q.x.mul(dx2)
	*q = jacobian{qx, q.y.mul(px.sub(qx)), q.z.mul(dx)}
	p.x = dy.square().sub(px).sub(qx)
	p.y = dy.mul(qx.sub(p.x)).sub(q.y)
	p.z = q.z
}

// addOrDouble is add for when p may equal q, though not −q.
func (p *jacobian) addOrDouble(q jacobian) {
	p.add(&q)
	q.double()
	same := p.z.zeroMask()
	*p = jacobian{choose(same, q.x, p.x), choose(same, q.y, p.y), choose(same, q.z, p.z)}
}

// normalize sets each dst[i] to src[i], with one inversion for them all.
func normalize(dst []Point, src []jacobian) {
	product := one
	for i := range src {
		dst[i].x = product // of the z before i; parked here until the way back
		product = product.mul(src[i].z)
	}
	inverse := product.invert()
	for i := len(src) - 1; i >= 0; i-- {
		zinv := inverse.mul(dst[i].x)
		inverse = inverse.mul(src[i].z)
		zz := zinv.square()
		dst[i] = Point{src[i].x.mul(zz).canonical(), src[i].y.mul(zz.mul(zinv)).canonical()}
	}
}
