package p192

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// BenchmarkTimingLeak times each multiplication with a fixed, extreme secret and with random ones, in
// a random order, and reports Welch's t for the two sets. Beyond about 4.5 their times differ. The
// standard library's generic curve, which does leak, shows that the method can tell.
func BenchmarkTimingLeak(b *testing.B) {
	key := generator.Table()
	var point [1]Point
	for _, subject := range []struct {
		name string
		mult func(Scalar)
	}{
		{"challenge", func(k Scalar) { BaseMult(point[:], []Scalar{k}) }},
		{"answer", func(k Scalar) { generator.MultX(k).Equal(Number{}) }},
		{"answer-by-table", func(k Scalar) { key.MultX(k).Equal(Number{}) }},
		{"known-to-leak", func(k Scalar) { reference.ScalarBaseMult(k.limbs.big().Bytes()) }}, //nolint:staticcheck // Its leak is the point.
	} {
		for name, value := range map[string]*big.Int{"one": big.NewInt(1), "one-bit": new(big.Int).Lsh(big.NewInt(1), 191), "n-2": new(big.Int).Sub(reference.N, big.NewInt(2))} {
			b.Run(subject.name+"/"+name, func(b *testing.B) {
				fixed, _ := NewScalar(fromBig(value))
				secrets := make([]Scalar, b.N)
				for i := range secrets {
					secrets[i] = [2]Scalar{fixed, RandomScalar()}[rand.N(2)]
				}
				times := make([]float64, b.N)
				for i, k := range secrets {
					start := time.Now()
					subject.mult(k)
					times[i] = float64(time.Since(start))
				}
				t, gap := welch(times, func(i int) bool { return secrets[i] == fixed })
				b.ReportMetric(t, "t")
				b.ReportMetric(gap, "ns-apart")
			})
		}
	}
}

// welch compares the times in and out of a set, after dropping the slowest tenth of all, which are interruptions.
func welch(times []float64, inSet func(int) bool) (t, gap float64) {
	limit := slices.Sorted(slices.Values(times))[len(times)*9/10]
	var sets [2]struct{ n, sum, squares float64 }
	for i, x := range times {
		set := &sets[0]
		if inSet(i) {
			set = &sets[1]
		}
		if x <= limit {
			set.n, set.sum, set.squares = set.n+1, set.sum+x, set.squares+x*x
		}
	}
	var means [2]float64
	var variance float64
	for i, set := range sets {
		means[i] = set.sum / set.n
		variance += (set.squares/set.n - means[i]*means[i]) / (set.n - 1)
	}
	gap = math.Abs(means[0] - means[1])
	return gap / math.Sqrt(variance), gap
}
