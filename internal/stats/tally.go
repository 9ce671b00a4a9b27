package stats

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// tally enters the next matches of the history on a shelf's sheets.
func tally(ctx context.Context, tx *store.Tx, shelf store.Shelf, matches []*model.Match) error {
	b, err := newBatch(ctx, tx.Queries, matches)
	if err != nil {
		return err
	}
	var keys []model.SheetKey
	for _, m := range matches {
		keys = appendKeys(keys, m)
	}
	l := newLedger()
	if err := tx.LoadSheets(ctx, shelf, l.sheets, keys); err != nil {
		return err
	}
	b.enter(l)
	return tx.SaveSheets(ctx, shelf, l.takeAll())
}

// batch is a stretch of the history, and which of its servers are ranked.
type batch struct {
	matches []*model.Match
	ranked  map[int64]bool
}

func newBatch(ctx context.Context, q store.Queries, matches []*model.Match) (batch, error) {
	ids := make([]int64, len(matches))
	for i, m := range matches {
		ids[i] = m.ServerID
	}
	ranked, err := q.RankedServers(ctx, ids)
	return batch{matches, ranked}, err
}

func (b batch) enter(l *ledger) {
	for _, m := range b.matches {
		l.enter(m, b.ranked[m.ServerID])
	}
}
