package p192

import "sync"

// A Table holds multiples of one point, with which multiplying that point takes few doublings or
// none. Each row has the affine multiples for the lowest place of a run of windows, and takes 384 bytes.
type Table struct{ rows []multiples }

// baseTable has a row for each window of the generator, so no doubling is left to do.
var baseTable = sync.OnceValue(func() Table { return generator.table(windows) })

// Table costs about as much as one [Point.MultX], and makes further ones three times as fast. It takes 3 KiB.
func (p Point) Table() Table { return p.table(8) }

// table makes a Table of so many rows, which must divide the number of windows.
func (p Point) table(rows int) Table {
	t, place, zs := Table{make([]multiples, rows)}, p.jacobian(), make([]element, rows)
	for i := range t.rows {
		if i > 0 {
			for range windows / rows * width {
				place.double()
			}
		}
		zs[i] = t.rows[i].fill(place)
	}
	invertAll(zs)
	for i := range t.rows {
		row, affine := &t.rows[i], newScale(zs[i])
		for j := range row {
			row[j].x, row[j].y = affine.apply(row[j].x, row[j].y)
		}
	}
	return t
}

// mult takes one window of each row's run at a time, from the highest, and the lowest window of all last.
func (t Table) mult(k Scalar) jacobian {
	digits, run := k.recode(), windows/len(t.rows)
	var sum jacobian
	for step := run - 1; step >= 0; step-- {
		for row := len(t.rows) - 1; row >= 0; row-- {
			window := row*run + step
			switch x, y := t.rows[row].lookup(digits.window(window)); window {
			case windows - 1:
				sum = jacobian{x, y, one}
			case 0:
				sum.addOrDouble(jacobian{x, y, one})
			default:
				sum.addAffine(x, y)
			}
		}
		if step > 0 {
			for range width {
				sum.double()
			}
		}
	}
	return sum
}

// MultX is [Point.MultX] for the table's point.
func (t Table) MultX(k Scalar) Fraction { return t.mult(k).fraction() }

// Batch is how many of [BaseMult]'s results share an inversion.
const Batch = 32

// BaseMult sets each dst[i] to scalars[i] times the generator. It takes up to [Batch] scalars.
func BaseMult(dst []Point, scalars []Scalar) {
	var zs [Batch]element
	for i, k := range scalars {
		product := baseTable().mult(k)
		dst[i], zs[i] = Point{product.x, product.y}, product.z
	}
	invertAll(zs[:len(scalars)])
	for i := range scalars {
		affine := newScale(zs[i])
		x, y := affine.apply(dst[i].x, dst[i].y)
		dst[i] = Point{x.canonical(), y.canonical()}
	}
}
