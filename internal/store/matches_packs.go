package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/sauerworld/sauerworld/internal/packed"
)

// A pack holds the next [PackSize] or fewer of a generation's listed matches in one row. A portal
// that starts reads all matches, and so has a row to fetch where it would have thousands.
// Packs are numbered from 1 in the order of history, and never change.
const (
	PackSize = 2000
	// packFormat numbers the stored form of a pack: see [packed.Encode].
	packFormat = 1
)

// migratePacks adds the table of packs. Their up_to is the highest id of a match in this one and all before it.
func migratePacks(m *migrator) {
	m.createTables(table{
		name: "match_packs", key: "generation, number", longRows: true,
		columns: []string{"generation BIGINT", "number BIGINT", "up_to BIGINT", "body MEDIUMBLOB"},
	})
}

func packFields(rows *[]listedRow) func(*packed.Codec) {
	return func(c *packed.Codec) {
		var before listedRow
		packed.List(c, rows, func(c *packed.Codec, row *listedRow) {
			packed.Near(c, &row.head, before.head)
			packed.Near(c, &row.endedAt, before.endedAt)
			packed.Int(c, &row.where)
			packed.Int(c, &row.clans)
			c.Blob(&row.letters)
			before = *row
		})
	}
}

// lastPack returns zeros for a generation that has none.
func (q Queries) lastPack(ctx context.Context, g Generation) (number, upTo int64, err error) {
	query := fmt.Sprintf("SELECT number, up_to FROM match_packs WHERE generation = %d ORDER BY number DESC LIMIT 1", g)
	err = q.each(ctx, query, []any{&number, &upTo}, func() error { return nil })
	return number, upTo, err
}

// NextToPack returns the ids of a generation's matches that its next pack takes, or none if they would not fill it.
func (q Queries) NextToPack(ctx context.Context, g Generation, entered int64) (ids []int64, err error) {
	_, after, err := q.lastPack(ctx, g)
	if err != nil || entered-after < PackSize {
		return nil, err
	}
	err = q.db(ctx).Table("verdicts").Where("generation = ? AND match_id > ?", g, after).Order("match_id").Limit(PackSize).Pluck("match_id", &ids).Error
	if len(ids) < PackSize {
		ids = nil
	}
	return ids, failed(err)
}

// AddPack packs the matches that come next in a generation's history, whose verdicts have been saved.
func (tx *Tx) AddPack(ctx context.Context, g Generation, ids []int64) error {
	number, upTo, err := tx.lastPack(ctx, g)
	if err != nil || len(ids) == 0 {
		return err
	}
	rows, err := tx.listedRows(ctx, g, ids)
	if err != nil {
		return err
	}
	return tx.exec(ctx, "INSERT INTO match_packs (generation, number, up_to, body) VALUES (?, ?, ?, ?)",
		g, number+1, max(upTo, slices.Max(ids)), packed.Encode(nil, packFormat, packFields(&rows)))
}

// eachPackedRow visits the matches in the packs that go no further than an id, and returns the highest id among them.
// It stops with [packed.ErrDamaged] before a pack that is damaged or missing.
func (q Queries) eachPackedRow(ctx context.Context, g Generation, upTo int64, visit func(*listedRow)) (last int64, err error) {
	var (
		number, read int64
		body         sql.RawBytes
		rows         []listedRow
	)
	query := fmt.Sprintf("SELECT number, up_to, body FROM match_packs WHERE generation = %d AND up_to <= %d ORDER BY number", g, upTo)
	err = q.each(ctx, query, []any{&number, &last, &body}, func() error {
		if read++; number != read || packed.Decode(body, packFormat, packFields(&rows)) != nil {
			return packed.ErrDamaged
		}
		for i := range rows {
			visit(&rows[i])
		}
		return nil
	})
	return last, err
}
