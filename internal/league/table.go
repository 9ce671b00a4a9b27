package league

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"
)

// blockSize is the number of consecutive ids whose rows are copied together.
const blockSize = 512

// A draft is one round of changes to tables. They copy whatever an earlier draft made before they change it.
type draft int64

var drafts atomic.Int64

func newDraft() draft { return draft(drafts.Add(1)) }

// table holds values by id. A copy of it shares all memory, and is not affected when the other is
// changed under a new draft: only the blocks that change are copied.
type table[V any] struct {
	owner  draft
	blocks []block[V]
	size   int
}

type block[V any] struct {
	owner draft
	rows  []row[V]
}

type row[V any] struct {
	id    int32
	value V
}

func (b *block[V]) find(id int64) (at int, found bool) {
	if n := len(b.rows); n == 0 || int64(b.rows[n-1].id) < id {
		return n, false // as for each row of a table that is loaded in order
	}
	return slices.BinarySearchFunc(b.rows, id, func(r row[V], id int64) int { return cmp.Compare(int64(r.id), id) })
}

// get returns an id's value, or the zero value.
func (t *table[V]) get(id int64) (value V, found bool) {
	if id < 0 || id/blockSize >= int64(len(t.blocks)) {
		return value, false
	}
	b := &t.blocks[id/blockSize]
	at, found := b.find(id)
	if found {
		value = b.rows[at].value
	}
	return value, found
}

// at is [table.get] for a caller to whom the zero value will do.
func (t *table[V]) at(id int64) V {
	value, _ := t.get(id)
	return value
}

// edit returns where to put an id's value, which is zero for a new id. It is valid until the next edit.
func (t *table[V]) edit(d draft, id int64) *V {
	if t.owner != d {
		t.owner, t.blocks = d, slices.Clone(t.blocks)
	}
	if missing := int(id/blockSize) + 1 - len(t.blocks); missing > 0 {
		t.blocks = append(t.blocks, make([]block[V], missing)...)
	}
	b := &t.blocks[id/blockSize]
	if b.owner != d {
		b.owner, b.rows = d, slices.Clone(b.rows)
	}
	at, found := b.find(id)
	if !found {
		if n := len(b.rows); n == cap(b.rows) { // Insert would double it, and these rows are most of a node's memory.
			b.rows = append(make([]row[V], 0, n+n/8+4), b.rows...)
		}
		b.rows = slices.Insert(b.rows, at, row[V]{id: int32(id)})
		t.size++
	}
	return &b.rows[at].value
}

// all yields each id and its value, which must not be changed, by rising id.
func (t *table[V]) all() iter.Seq2[int64, *V] {
	return func(yield func(int64, *V) bool) {
		for i := range t.blocks {
			rows := t.blocks[i].rows
			for j := range rows {
				if !yield(int64(rows[j].id), &rows[j].value) {
					return
				}
			}
		}
	}
}
