package model

import "strconv"

// The sizes of a page of any list.
const (
	DefaultLimit = 25
	MaxLimit     = 100
)

// Paging asks for one page of a list.
type Paging struct {
	// Limit is the most items wanted; 0 means DefaultLimit.
	Limit int
	// Cursor is an earlier page's Next, or empty for the start.
	Cursor string
}

// Page is one page of a list.
type Page[T any] struct {
	Items []T
	// Next is the cursor of the following page, or empty on the last.
	Next string
	// HasPrevious is set if items come before this page. Previous is then the cursor
	// of the page that ends where this one starts, or empty if that is the first.
	HasPrevious bool
	Previous    string
}

// WithItems returns a page that has other items, and the same place in its list.
func WithItems[T, V any](page Page[V], items []T) Page[T] {
	return Page[T]{Items: items, Next: page.Next, HasPrevious: page.HasPrevious, Previous: page.Previous}
}

// ErrCursor refuses a cursor that no page gave out.
var ErrCursor = Errorf(Invalid, "cursor must be the next value of an earlier page, or empty")

// Size returns the number of items to fetch, within 1 and MaxLimit.
func (p Paging) Size() int {
	if p.Limit <= 0 {
		return DefaultLimit
	}
	return min(p.Limit, MaxLimit)
}

// Number reads the cursor of a list that pages by an id or a position. The start is 0.
func (p Paging) Number() (int64, error) {
	if p.Cursor == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(p.Cursor, 10, 64)
	if err != nil || n <= 0 {
		return 0, ErrCursor
	}
	return n, nil
}

// PageByID makes a page from items that were fetched with a limit of p.Size()+1.
// The spare item only shows that another page follows.
func PageByID[T any](p Paging, items []T, id func(T) int64) Page[T] {
	if len(items) <= p.Size() {
		return Page[T]{Items: items}
	}
	items = items[:p.Size()]
	return Page[T]{Items: items, Next: strconv.FormatInt(id(items[len(items)-1]), 10)}
}

// SetPreviousByID completes a page of a list whose ids fall. Earlier holds the lowest ids
// of the list that are not below the cursor, rising, and fetched with a limit of p.Size()+1.
func (page *Page[T]) SetPreviousByID(p Paging, earlier []int64) {
	page.HasPrevious = len(earlier) > 0
	if len(earlier) > p.Size() {
		page.Previous = strconv.FormatInt(earlier[p.Size()], 10)
	}
}
