package stats_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestHooksHearOfEachLiveMatchOnce(t *testing.T) {
	location := testenv.SQLite(t)
	w := statstest.New(t, storetest.Open(t, location))
	var heard []model.JudgedMatch
	var refusal error
	w.Stats.Hooks = []stats.Hook{func(_ context.Context, _ *store.Tx, matches []model.JudgedMatch) error {
		if refusal == nil {
			heard = append(heard, matches...)
		}
		return refusal
	}}

	report := w.Duel("pix", 9, "miu", 5)
	w.Record(report)
	w.Record(report)
	w.Backfill(statstest.Ended(noon, w.Duel("pix", 8, "miu", 5)))
	storetest.Exec(t, location, "UPDATE summaries SET body = 'damaged'")
	w.Record(w.Duel("pix", 7, "miu", 5))
	w.Write(func(tx *store.Tx) error { return tx.RequestRebuild(t.Context()) })

	var ids []int64
	for _, m := range heard {
		if ids = append(ids, m.ID); !m.Effect.Counted || m.Verdict.Players[0].Result != model.Win {
			t.Errorf("match %d came as %+v", m.ID, m)
		}
	}
	if !slices.Equal(ids, []int64{1, 3}) || len(heard[0].Effect.Players) != 2 || heard[1].Effect.Players != nil {
		t.Fatalf("heard of %+v", heard)
	}

	refusal = errors.New("no")
	if _, err := w.Stats.Record(t.Context(), w.Duel("pix", 6, "miu", 5)); !errors.Is(err, refusal) || w.Totals("pix").Matches != 3 {
		t.Errorf("a refused match gave %v", err)
	}
}
