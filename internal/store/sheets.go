package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A sheet's row id packs its shelf, kind and subject, so that a shelf or a kind is one range of ids.
const (
	kindShift  = 56
	shelfShift = 62
)

func (s Shelf) rowID(key model.SheetKey) int64 {
	return int64(s)<<shelfShift | int64(key.Kind)<<kindShift | key.ID
}

func sheetKey(rowID int64) model.SheetKey {
	return model.SheetKey{Kind: model.SheetKind(rowID &^ (1 << shelfShift) >> kindShift), ID: rowID & (1<<kindShift - 1)}
}

// LoadSheets reads those of keys that sheets does not hold yet. A subject without a stored sheet is left out.
func (q Queries) LoadSheets(ctx context.Context, shelf Shelf, sheets model.Sheets, keys []model.SheetKey) error {
	ids := make([]int64, 0, len(keys))
	for _, key := range keys {
		if sheets[key] == nil {
			ids = append(ids, shelf.rowID(key))
		}
	}
	slices.Sort(ids)
	for chunk := range slices.Chunk(slices.Compact(ids), 2000) {
		err := q.eachSheet(ctx, "id"+in(chunk), func(key model.SheetKey, body []byte) error {
			sheets[key] = key.Kind.Blank()
			return decodeSheet(body, sheets[key])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// EachCard visits all cards of one kind, by rising id. The card is valid only during the visit.
func (q Queries) EachCard(ctx context.Context, shelf Shelf, kind model.SheetKind, visit func(id int64, card *model.Card)) error {
	var card model.Card
	where := fmt.Sprintf("id >= %d AND id < %d ORDER BY id", shelf.rowID(kind.Of(0)), shelf.rowID((kind + 1).Of(0)))
	return q.eachSheet(ctx, where, func(key model.SheetKey, body []byte) error {
		if err := decodeSheet(body, &card); err != nil {
			return err
		}
		visit(key.ID, &card)
		return nil
	})
}

func (q Queries) eachSheet(ctx context.Context, where string, visit func(model.SheetKey, []byte) error) error {
	var id int64
	var body sql.RawBytes
	return q.each(ctx, "SELECT id, body FROM sheets WHERE "+where, []any{&id, &body}, func() error {
		return visit(sheetKey(id), body)
	})
}

// SaveSheets stores those of keys that sheets holds. It sorts keys.
func (tx *Tx) SaveSheets(ctx context.Context, shelf Shelf, sheets model.Sheets, keys []model.SheetKey) error {
	upsert := " ON CONFLICT (id) DO UPDATE SET body = excluded.body"
	if tx.dialect == dialectMySQL {
		upsert = " ON DUPLICATE KEY UPDATE body = VALUES(body)"
	}
	rows := tx.bulkInsert(ctx, "sheets", "id, body", upsert)
	var scratch []byte
	for _, key := range SortKeys(keys) {
		if sheet := sheets[key]; sheet != nil {
			scratch = encodeSheet(scratch[:0], sheet)
			rows.add(shelf.rowID(key), slices.Clone(scratch))
		}
	}
	return rows.close()
}

// SortKeys puts keys in the order of their rows, in place, and returns them without repeats.
func SortKeys(keys []model.SheetKey) []model.SheetKey {
	slices.SortFunc(keys, func(a, b model.SheetKey) int { return cmp.Compare(Shelf(0).rowID(a), Shelf(0).rowID(b)) })
	return slices.Compact(keys)
}

// ClearShelf deletes some sheets of a shelf, few enough to hold up no other writer, and reports
// whether it is empty now.
func (tx *Tx) ClearShelf(ctx context.Context, shelf Shelf) (empty bool, err error) {
	const atOnce = 5000
	first := shelf.rowID(model.SheetKey{})
	last := first | (1<<shelfShift - 1)
	stop, err := tx.number(ctx, "SELECT id FROM sheets WHERE id BETWEEN ? AND ? ORDER BY id LIMIT 1 OFFSET ?", first, last, atOnce)
	if err != nil {
		return false, err
	}
	return stop == 0, failed(tx.db(ctx).Exec("DELETE FROM sheets WHERE id BETWEEN ? AND ?", first, cmp.Or(stop, last)).Error)
}
