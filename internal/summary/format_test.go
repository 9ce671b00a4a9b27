package summary_test

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/packed/packedtest"
	"github.com/sauerworld/sauerworld/internal/summary"
)

func TestEveryFieldIsStored(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for kind := range summary.PairDuels + 1 {
		for range 20 {
			want, got := kind.Blank(), kind.Blank()
			packedtest.Scribble(t, want, random)
			if err := summary.Decode(summary.Encode(nil, want), got); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatal(diff)
			}
		}
	}
}
