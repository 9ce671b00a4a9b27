package league

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
)

func TestPagesEqualASortedList(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		places := make([]place, random.IntN(40))
		for i, id := range random.Perm(len(places)) {
			places[i] = place{id: int64(id + 1), value: float64(random.IntN(9)-4) / 3}
		}
		want := slices.SortedFunc(slices.Values(places), func(a, b place) int {
			return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.id, b.id))
		})
		for i := range want {
			want[i].rank = 1 + slices.IndexFunc(want, func(p place) bool { return p.value == want[i].value })
		}

		var got []place
		for paging := (model.Paging{Limit: 1 + random.IntN(7)}); ; {
			r, err := newRanking(paging)
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range places {
				r.offer(p.id, p.value)
			}
			page := r.page()
			if got, paging.Cursor = append(got, page.Items...), page.Next; page.Next == "" {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestTableKeepsOneRowAnID(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var got table[float32]
	want := map[int64]float64{}
	for i := range 500 {
		id := int64(3 * i)
		if i > 20 {
			id = random.Int64N(100)
		}
		got.set(id, float32(i))
		want[id] = float64(i)
	}
	for id, value := range want {
		if got.value(id, 0) != value || len(got.ids) != len(want) {
			t.Fatalf("id %d has %v among %d rows, want %v among %d", id, got.value(id, 0), len(got.ids), value, len(want))
		}
	}
}
