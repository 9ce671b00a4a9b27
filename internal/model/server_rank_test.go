package model_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// The expectation is a flag for each second, which each decision overwrites from its time on.
func TestRanksFollowASeriesOfDecisions(t *testing.T) {
	const seconds = 12
	at := func(second int) time.Time { return time.Unix(1_800_000_000+int64(second), 0) }
	random := rand.New(rand.NewPCG(1, 1))
	var ranks model.Ranks
	var want [seconds]bool
	for range 2000 {
		first, ranked := random.IntN(seconds), random.IntN(2) == 0
		from := at(first)
		if first == 0 {
			from = time.Time{}
		}
		before, wantBefore := ranks, want
		ranks = ranks.From(from, ranked)
		for second := first; second < seconds; second++ {
			want[second] = ranked
		}

		differences := model.Ranks(ranks.Differences(before))
		for second := range seconds {
			if ranks.Cover(at(second)) != want[second] || differences.Cover(at(second)) != (want[second] != wantBefore[second]) {
				t.Fatalf("at second %d, %v became %v with differences %v; want %v", second, before, ranks, differences, want)
			}
		}
		if runs := len(slices.DeleteFunc(slices.Compact(slices.Clone(want[:])), func(b bool) bool { return !b })); len(ranks) != runs || ranks.Open() != ranked {
			t.Fatalf("%v is not the shortest way to say %v", ranks, want)
		}
	}
}
