package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A sheet's row id packs its shelf, kind and subject, so that a shelf or a kind is one range of ids.
const (
	kindShift  = 56
	shelfShift = 62
)

// idsAtOnce stays below the length at which MariaDB turns a list into a slower join.
const idsAtOnce = 900

func (s Shelf) rowID(key model.SheetKey) int64 {
	return int64(s)<<shelfShift | int64(key.Kind)<<kindShift | key.ID
}

func sheetKey(rowID int64) model.SheetKey {
	return model.SheetKey{Kind: model.SheetKind(rowID &^ (1 << shelfShift) >> kindShift), ID: rowID & (1<<kindShift - 1)}
}

// LoadSheets reads those of keys that sheets does not hold yet. A subject without a stored sheet is left out.
func (q Queries) LoadSheets(ctx context.Context, shelf Shelf, sheets model.Sheets, keys []model.SheetKey) error {
	missing := slices.DeleteFunc(slices.Clone(keys), func(key model.SheetKey) bool { return sheets[key] != nil })
	return q.eachSheetOf(ctx, shelf, missing, func(key model.SheetKey, body []byte) error {
		sheets[key] = key.Kind.Blank()
		return decodeSheet(body, sheets[key])
	})
}

// EachCard visits the cards of all players, clans, maps and servers. A card is valid only during its visit.
func (q Queries) EachCard(ctx context.Context, shelf Shelf, visit func(model.SheetKey, *model.Card)) error {
	where := fmt.Sprintf("id >= %d AND id < %d", shelf.rowID(model.PlayerCard.Of(0)), shelf.rowID((model.ServerCard + 1).Of(0)))
	return q.eachSheet(ctx, where, asCard(visit))
}

// EachCardOf is [Queries.EachCard] for some keys of cards. It sorts keys.
func (q Queries) EachCardOf(ctx context.Context, shelf Shelf, keys []model.SheetKey, visit func(model.SheetKey, *model.Card)) error {
	return q.eachSheetOf(ctx, shelf, keys, asCard(visit))
}

func asCard(visit func(model.SheetKey, *model.Card)) func(model.SheetKey, []byte) error {
	var card model.Card
	return func(key model.SheetKey, body []byte) error {
		if err := decodeSheet(body, &card); err != nil {
			return err
		}
		visit(key, &card)
		return nil
	}
}

func (q Queries) eachSheetOf(ctx context.Context, shelf Shelf, keys []model.SheetKey, visit func(model.SheetKey, []byte) error) error {
	var ids []int64
	for chunk := range slices.Chunk(SortKeys(keys), idsAtOnce) {
		ids = ids[:0]
		for _, key := range chunk {
			ids = append(ids, shelf.rowID(key))
		}
		if err := q.eachSheet(ctx, "id"+in(ids), visit); err != nil {
			return err
		}
	}
	return nil
}

func (q Queries) eachSheet(ctx context.Context, where string, visit func(model.SheetKey, []byte) error) error {
	var id int64
	var body sql.RawBytes
	return q.each(ctx, "SELECT id, body FROM sheets WHERE "+where, []any{&id, &body}, func() error {
		return visit(sheetKey(id), body)
	})
}

// SaveSheets stores sheets, in place of those with the same keys.
func (tx *Tx) SaveSheets(ctx context.Context, shelf Shelf, sheets model.Sheets) error {
	upsert := " ON CONFLICT (id) DO UPDATE SET body = excluded.body"
	if tx.dialect == dialectMySQL {
		upsert = " ON DUPLICATE KEY UPDATE body = VALUES(body)"
	}
	rows := tx.bulkInsert(ctx, "sheets", "id, body", upsert)
	var scratch []byte
	for _, key := range SortKeys(slices.Collect(maps.Keys(sheets))) {
		scratch = encodeSheet(scratch[:0], sheets[key])
		rows.add(shelf.rowID(key), slices.Clone(scratch))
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
