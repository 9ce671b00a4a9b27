package packed_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/packed"
)

type sample struct {
	Number       int64
	Fraction     float64
	Yes, No      bool
	Zero, Amount int64
	List         []int16
	Blob         []byte
	// Added stands for a field of a later release.
	Added int
}

func (s *sample) older(c *packed.Codec) {
	packed.Near(c, &s.Number, 1000)
	c.Float(&s.Fraction)
	c.Bools(&s.Yes, &s.No)
	c.Counters([]*int64{&s.Zero, &s.Amount})
	packed.List(c, &s.List, packed.Int)
	c.Blob(&s.Blob)
}

func (s *sample) newer(c *packed.Codec) {
	s.older(c)
	packed.Int(c, &s.Added)
}

var want = sample{Number: math.MinInt64, Fraction: 0.1, Yes: true, Amount: -7, List: []int16{math.MaxInt16, -1}, Blob: []byte{0, 255}}

func TestOlderDocumentReadsIntoNewerFields(t *testing.T) {
	got := sample{No: true, Zero: 5, List: []int16{1, 2, 3}, Added: 9}
	if err := packed.Decode(packed.Encode(nil, 1, want.older), 1, got.newer); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	document := packed.Encode([]byte("before"), 1, want.newer)[len("before"):]
	damaged := [][]byte{append(slices.Clone(document), 0), packed.Encode(nil, 2, want.newer)}
	for i := range document {
		flipped := slices.Clone(document)
		flipped[i] ^= 1
		damaged = append(damaged, document[:i], flipped)
	}
	if err := packed.Decode(document, 1, new(sample).newer); err != nil {
		t.Fatal(err)
	}
	for _, bytes := range damaged {
		if err := packed.Decode(bytes, 1, new(sample).newer); !errors.Is(err, packed.ErrDamaged) {
			t.Errorf("%x: got %v", bytes, err)
		}
	}
}

func TestBlobOfAnImpossibleLengthIsDamage(t *testing.T) {
	for _, length := range []int{-1, 1} {
		document := packed.Encode(nil, 1, func(c *packed.Codec) { packed.Int(c, &length) })
		if err := packed.Decode(document, 1, func(c *packed.Codec) { c.Blob(new([]byte)) }); !errors.Is(err, packed.ErrDamaged) {
			t.Errorf("length %d: got %v", length, err)
		}
	}
}
