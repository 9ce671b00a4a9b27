package stats

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

func tallyID(t *model.Tally) *int64 { return &t.ID }
func countID(c *model.Count) *int64 { return &c.ID }
func rivalID(r *model.Rival) *int64 { return &r.ID }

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

// dropWhile removes the items at the start of a list that are old.
func dropWhile[T any](list *[]T, old func(*T) bool) {
	n := 0
	for n < len(*list) && old(&(*list)[n]) {
		n++
	}
	*list = slices.Delete(*list, 0, n)
}
