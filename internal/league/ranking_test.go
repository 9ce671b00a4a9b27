package league

import (
	"cmp"
	"maps"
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
		var previous string
		for paging := (model.Paging{Limit: 1 + random.IntN(7)}); ; {
			r, err := newRanking(paging)
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range places {
				r.offer(p.id, p.value)
			}
			page := r.page()
			if page.HasPrevious != (paging.Cursor != "") || page.Previous != previous {
				t.Fatalf("before %q comes %q (%v), want %q", paging.Cursor, page.Previous, page.HasPrevious, previous)
			}
			previous = paging.Cursor
			if got, paging.Cursor = append(got, page.Items...), page.Next; page.Next == "" {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestCopiesOfATableStayAsTheyWere(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var latest table[int]
	want := map[int64]int{}
	var copies []table[int]
	var wants []map[int64]int
	for range 50 {
		d := newDraft()
		for range random.IntN(40) {
			id, value := random.Int64N(4*blockSize), random.Int()
			*latest.edit(d, id), want[id] = value, value
		}
		copies, wants = append(copies, latest), append(wants, maps.Clone(want))
	}
	for i, got := range copies {
		var ids []int64
		for id, value := range got.all() {
			if ids = append(ids, id); *value != wants[i][id] || got.at(id) != *value {
				t.Fatalf("copy %d has %d at %d, want %d", i, *value, id, wants[i][id])
			}
		}
		if !slices.Equal(ids, slices.Sorted(maps.Keys(wants[i]))) || got.size != len(ids) {
			t.Fatalf("copy %d has the ids %v and the size %d", i, ids, got.size)
		}
	}
}
