package league

import (
	"math"
	"slices"
)

// table is columns of numbers with a row for each id. NaN keeps a row off a column's board.
type table[V float32 | float64] struct {
	ids     []int32
	columns [][]V
	// The first rows came in the order of their ids, as they do when all are loaded, and are found
	// by bisection. late finds the others.
	sorted int
	late   map[int32]int32
}

func (t *table[V]) row(id int32) (int, bool) {
	if t.sorted > 0 && id <= t.ids[t.sorted-1] {
		if row, ok := slices.BinarySearch(t.ids[:t.sorted], id); ok {
			return row, true
		}
	}
	row, ok := t.late[id]
	return int(row), ok
}

func (t *table[V]) set(id int64, values ...V) {
	if row, ok := t.row(int32(id)); ok {
		for i, value := range values {
			t.columns[i][row] = value
		}
		return
	}
	if t.columns == nil {
		t.columns, t.late = make([][]V, len(values)), make(map[int32]int32)
	}
	if n := len(t.ids); n == t.sorted && (n == 0 || t.ids[n-1] < int32(id)) {
		t.sorted++
	} else {
		t.late[int32(id)] = int32(n)
	}
	t.ids = append(t.ids, int32(id))
	for i, value := range values {
		t.columns[i] = append(t.columns[i], value)
	}
}

func (t *table[V]) column(i int) []V {
	if t.columns == nil {
		return nil
	}
	return t.columns[i]
}

// value returns NaN for an id without a row.
func (t *table[V]) value(id int64, column int) float64 {
	if row, ok := t.row(int32(id)); ok {
		return float64(t.columns[column][row])
	}
	return math.NaN()
}
