package league

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// tier is added to a value to put it ahead of any time, rating or count without it.
const tier = 1e12

// place is a position in a list that is ordered by falling value, and then by rising id.
type place struct {
	value float64
	id    int64
	// rank is shared by equal values: 1, 2, 2, 4.
	rank int
}

func (p place) before(other place) bool {
	return p.value > other.value || p.value == other.value && p.id < other.id
}

func (p place) cursor() string {
	return strconv.FormatFloat(p.value, 'f', -1, 64) + "_" + strconv.FormatInt(p.id, 10)
}

func placeID(p place) int64 { return p.id }

// ranking picks one page out of values that are offered in any order, in one pass. A deep page
// costs no more than the first.
type ranking struct {
	// after is the place that the page follows.
	after place
	size  int

	// best holds the page so far, and one more to show that another follows.
	best []place
	// earlier holds the page before, nearest first, and one more to give its cursor.
	earlier []place
	// floor is the value below which nothing can enter best any more.
	floor float64
	// Of all values offered, passed are not behind after, and above are higher than it.
	total, passed, above int
}

// top returns the ranking of a first page.
func top(size int) *ranking {
	return &ranking{after: place{value: math.Inf(1)}, size: size, floor: math.Inf(-1)}
}

func newRanking(p model.Paging) (*ranking, error) {
	r := top(p.Size())
	if p.Cursor == "" {
		return r, nil
	}
	valueText, idText, _ := strings.Cut(p.Cursor, "_")
	value, valueErr := strconv.ParseFloat(valueText, 64)
	id, idErr := strconv.ParseInt(idText, 10, 64)
	if valueErr != nil || idErr != nil || math.IsNaN(value) {
		return nil, model.ErrCursor
	}
	r.after = place{value: value, id: id}
	return r, nil
}

// rankAll ranks what offer offers, for a page at a cursor.
func rankAll(p model.Paging, offer func(*ranking)) (*ranking, error) {
	r, err := newRanking(p)
	if err == nil {
		offer(r)
	}
	return r, err
}

// rankFrom ranks what offer offers, for a page that has the row at after some others: so many, or up to half the page.
func rankFrom(at place, above, size int, offer func(*ranking)) *ranking {
	r := top(size)
	r.after = place{value: at.value, id: at.id - 1}
	offer(r)
	if above = min(above, size/2); above == 0 {
		return r
	}
	moved := top(size)
	if above < len(r.earlier) {
		moved.after = r.earlier[above]
	}
	offer(moved)
	return moved
}

func (r *ranking) offer(id int64, value float64) {
	if r.total++; value >= r.floor {
		r.consider(place{value: value, id: id})
	}
}

// consider is the slow part of offer, apart so that the rest is inlined.
func (r *ranking) consider(p place) {
	if !r.after.before(p) {
		r.passed++
		if p.value > r.after.value {
			r.above++
		}
		r.earlier = r.insert(r.earlier, p, func(p, other place) bool { return other.before(p) })
	} else if r.best = r.insert(r.best, p, place.before); len(r.best) > r.size {
		r.floor = r.best[r.size].value
	}
}

// insert puts p in its place in an ordered list that holds a page and one more.
func (r *ranking) insert(list []place, p place, precedes func(p, other place) bool) []place {
	at := len(list)
	for at > 0 && precedes(p, list[at-1]) {
		at--
	}
	if at > r.size {
		return list
	}
	return first(slices.Insert(list, at, p), r.size+1)
}

func (r *ranking) page() model.Page[place] {
	page := model.Page[place]{Items: first(r.best, r.size), HasPrevious: r.passed > 0}
	last := place{value: r.after.value, rank: r.above + 1}
	for i := range page.Items {
		p := &page.Items[i]
		if p.rank = last.rank; p.value != last.value {
			p.rank = r.passed + i + 1
		}
		last = *p
	}
	if len(r.best) > r.size {
		page.Next = last.cursor()
	}
	if len(r.earlier) > r.size {
		page.Previous = r.earlier[r.size].cursor()
	}
	return page
}

// fill makes the rows of a page of places.
func fill[T any](page model.Page[place], row func(place) T) model.Page[T] {
	return model.WithItems(page, collect(page.Items, row))
}

func checkMode(mode model.Mode) error {
	if mode != model.AnyMode && !mode.Valid() {
		return model.Errorf(model.Invalid, "mode must be from 0 to %d", model.ModeCount-1)
	}
	return nil
}
