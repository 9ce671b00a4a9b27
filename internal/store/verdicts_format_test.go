package store

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
	"github.com/sauerworld/sauerworld/internal/packed/packedtest"
)

func TestEveryFieldOfAVerdictIsStored(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		var want, got model.JudgedMatch
		packedtest.Scribble(t, &want.Verdict, random)
		packedtest.Scribble(t, &want.Effect, random)
		packedtest.Scribble(t, &want.Weapons, random)
		if err := packed.Decode(packed.Encode(nil, verdictFormat, verdictFields(&want)), verdictFormat, verdictFields(&got)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	}
}
