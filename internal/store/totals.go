package store

import (
	"context"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
)

// EachTotals visits competitors' totals in each mode that they have played, players first and by rising id.
func (q Queries) EachTotals(ctx context.Context, g Generation, whose Whose, visit func(model.Competitor, model.Mode, *model.Totals)) error {
	var mode int64
	var totals model.Totals
	targets := []any{&mode}
	for _, counter := range totals.Counters() {
		targets = append(targets, counter)
	}
	return q.eachOf(ctx, "totals", g, whose, "mode, "+strings.Join(model.CounterColumns[:], ", "), targets, func(c model.Competitor) error {
		if model.Mode(mode).Valid() {
			visit(c, model.Mode(mode), &totals)
		}
		return nil
	})
}

// AddTotals adds to the totals of a generation.
func (tx *Tx) AddTotals(ctx context.Context, g Generation, added []summary.AddedTotals) error {
	var values []any
	for _, t := range competitorTables("totals") {
		key, columns := t.columns("mode", model.CounterColumns[:])
		rows := tx.bulkInsert(ctx, t.name, columns, tx.dialect.addTo(key, model.CounterColumns[:]...))
		for i := range added {
			if a := &added[i]; a.Clan == t.clans {
				values = append(values[:0], int64(g), a.ID, int64(a.Mode))
				for _, counter := range a.Counters() {
					values = append(values, *counter)
				}
				rows.add(values...)
			}
		}
		if err := rows.close(); err != nil {
			return err
		}
	}
	return nil
}
