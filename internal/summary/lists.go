package summary

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Subtotal is the totals that belong to one mode, map or account.
type Subtotal struct {
	ID int64
	model.Totals
}

// Count is the number of matches that belong to an id.
type Count struct {
	ID, Matches int64
}

// Results is the matches against one opponent.
type Results struct {
	ID int64
	model.Record
	// Undecided counts those without a result.
	Undecided int64
}

func (r *Results) add(result model.Result) {
	if r.Add(result); result == model.NoResult {
		r.Undecided++
	}
}

// Outcome is a result and the match that it came from.
type Outcome struct {
	MatchID int64
	Result  model.Result
}

func subtotalID(t *Subtotal) *int64 { return &t.ID }
func countID(c *Count) *int64       { return &c.ID }
func resultsID(r *Results) *int64   { return &r.ID }

// entry returns the item with an id from a list sorted by id, after inserting a blank one if there is none.
func entry[T any](list *[]T, id int64, idOf func(*T) *int64) *T {
	// slices.BinarySearchFunc would copy each item to the heap for idOf.
	low, high := 0, len(*list)
	for low < high {
		middle := (low + high) / 2
		switch cmp.Compare(*idOf(&(*list)[middle]), id) {
		case 0:
			return &(*list)[middle]
		case -1:
			low = middle + 1
		default:
			high = middle
		}
	}
	var blank T
	*list = slices.Insert(*list, low, blank)
	*idOf(&(*list)[low]) = id
	return &(*list)[low]
}

// push appends item to a list that keeps only its last few.
func push[T any](list *[]T, item T, most int) {
	*list = append(slices.Delete(*list, 0, max(len(*list)+1-most, 0)), item)
}

// strayDays is how many of a list's newest days may come from a clock that was far ahead.
const strayDays = 2

// dropOldDays cuts a list that is sorted by day down to about its last span of days. It counts back
// from the third newest day, so that a wrong date does not push out the right ones.
func dropOldDays[T any](list *[]T, span model.Day, dayOf func(*T) model.Day) {
	items, newer := *list, 0
	for i := len(items) - 2; i >= 0; i-- {
		day := dayOf(&items[i])
		if day == dayOf(&items[i+1]) {
			continue
		}
		if newer++; newer == strayDays {
			old := 0
			for dayOf(&items[old]) <= day-span {
				old++
			}
			*list = slices.Delete(items, 0, old)
			return
		}
	}
}
