package p192

import (
	"crypto/elliptic"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func (a element) big() *big.Int {
	n := a.number()
	return new(big.Int).SetBytes(n[:])
}

func fromBig(v *big.Int) (n Number) {
	v.FillBytes(n[:])
	return n
}

// reference is the standard library's generic implementation.
var reference = &elliptic.CurveParams{
	P: element{math.MaxUint64, math.MaxUint64 - 1, math.MaxUint64}.big(),
	N: order.big(), B: curveB.big(), Gx: generator.x.big(), Gy: generator.y.big(), BitSize: 192,
}

// samples has every mix of the limbs that make carries run, which random
// values all but never do, and some random values.
func samples() []element {
	edges := []uint64{0, 1, 2, 1 << 63, math.MaxUint64 - 1, math.MaxUint64}
	var all []element
	for _, l0 := range edges {
		for _, l1 := range edges {
			for _, l2 := range edges {
				all = append(all, element{l0, l1, l2})
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		all = append(all, element{random.Uint64(), random.Uint64(), random.Uint64()})
	}
	return all
}

func TestFieldAgreesWithBigInt(t *testing.T) {
	all, p := samples(), reference.P
	for _, a := range all {
		check := func(op string, b, got element, want *big.Int) {
			if got.canonical().big().Cmp(want.Mod(want, p)) != 0 {
				t.Fatalf("%x %s %x = %x, want %x", a.big(), op, b.big(), got.big(), want)
			}
		}
		x := a.big()
		for _, b := range all {
			check("+", b, a.add(b), new(big.Int).Add(x, b.big()))
			check("-", b, a.sub(b), new(big.Int).Sub(x, b.big()))
			check("*", b, a.mul(b), new(big.Int).Mul(x, b.big()))
		}
		check("halved and doubled", a, a.half().add(a.half()), a.big())
		check("squared", a, a.square(), new(big.Int).Mul(x, x))
		check("inverted", a, a.invert(), new(big.Int).Exp(x, new(big.Int).Sub(p, big.NewInt(2)), p))
		if _, ok := a.sqrt(); ok != (big.Jacobi(x, p) >= 0) {
			t.Errorf("sqrt of %x: ok = %v", x, ok)
		}
		if got, want := a.zeroMask() != 0, new(big.Int).Mod(x, p).Sign() == 0; got != want {
			t.Errorf("%x is zero: %v", x, got)
		}
	}
}

// trickyScalars has those near 0 and n, and those whose last window equals the
// sum of the others modulo n, so that the last addition is a doubling.
func trickyScalars() []*big.Int {
	var all []*big.Int
	add := func(k *big.Int) {
		k.Mod(k, reference.N)
		all = append(all, k, new(big.Int).Sub(reference.N, k))
	}
	for i := int64(1); i < 2<<width; i++ {
		add(big.NewInt(i))
	}
	for window := int64(1); window < 1<<width; window += 2 {
		add(new(big.Int).Lsh(big.NewInt(2*window), 192-width))
	}
	for _, e := range samples()[1:] {
		all = append(all, e.big())
	}
	return all
}

//nolint:staticcheck // The deprecated generic curve is the only other P-192 at hand.
func TestMultiplesAgreeWithCryptoElliptic(t *testing.T) {
	var got [1]Point
	for _, k := range trickyScalars() {
		scalar, ok := NewScalar(fromBig(k))
		if !ok {
			t.Fatalf("%x was refused", k)
		}
		x, y := reference.ScalarBaseMult(k.Bytes())
		want := Point{fromBig(x).element(), fromBig(y).element()}
		if BaseMult(got[:], []Scalar{scalar}); got[0] != want {
			t.Fatalf("BaseMult is wrong for %x", k)
		}
		if back, ok := Decompress(want.Compress()); !ok || back != want {
			t.Fatalf("%x·G does not survive compression", k)
		}
		x, _ = reference.ScalarMult(x, y, k.Bytes())
		product := want.MultX(scalar)
		if product.Number() != fromBig(x) || !product.Equal(fromBig(x)) {
			t.Fatalf("MultX is wrong for %x", k)
		}
		if !want.Table().MultX(scalar).Equal(fromBig(x)) {
			t.Fatalf("MultX by a table is wrong for %x", k)
		}
		if product.Equal(fromBig(x.Xor(x, big.NewInt(1)))) {
			t.Fatalf("a wrong x passes for %x", k)
		}
	}
}

func TestEqualWantsTheCanonicalForm(t *testing.T) {
	zero := Fraction{element{}, one}
	if !zero.Equal(Number{}) || zero.Equal(fromBig(reference.P)) {
		t.Error("zero must equal 0 and not p")
	}
	if (Point{}).MultX(RandomScalar()).Equal(Number{}) {
		t.Error("a multiple of the zero Point has a value")
	}
}

func BenchmarkFieldMul(b *testing.B) {
	x := generator.x
	for b.Loop() {
		x = x.mul(generator.y)
	}
}

func BenchmarkBaseMult(b *testing.B) {
	k := RandomScalar()
	for b.Loop() {
		baseTable().mult(k)
	}
}

func BenchmarkMultX(b *testing.B) {
	k := RandomScalar()
	for b.Loop() {
		generator.MultX(k)
	}
}
