package statstest

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/summary"
)

// Figures is the whole generation in use.
type Figures struct {
	// Matches is by rising id.
	Matches   []model.JudgedMatch
	Standings map[model.Competitor]model.Standings
	Totals    map[model.Competitor]*model.TotalsByMode
	Summaries summary.Set
}

// Figures reads the generation in use.
func (w *World) Figures() Figures {
	w.tb.Helper()
	ctx := w.tb.Context()
	f := Figures{Standings: map[model.Competitor]model.Standings{}, Totals: map[model.Competitor]*model.TotalsByMode{}, Summaries: summary.Set{}}
	w.check(w.Store.Read(ctx, func(q store.Queries) error {
		state, err := q.Figures(ctx)
		w.check(err)
		ids := make([]int64, state.LastMatch)
		for i := range ids {
			ids[i] = int64(i + 1)
		}
		f.Matches, _, err = stats.Load(ctx, q, state.Generation, ids)
		w.check(err)
		w.check(q.EachStanding(ctx, state.Generation, store.Everyone(), func(c model.Competitor, s *model.Standing) {
			f.Standings[c] = append(f.Standings[c], *s)
		}))
		w.check(q.EachTotals(ctx, state.Generation, store.Everyone(), func(c model.Competitor, mode model.Mode, t *model.Totals) {
			if f.Totals[c] == nil {
				f.Totals[c] = new(model.TotalsByMode)
			}
			f.Totals[c][mode] = *t
		}))
		return q.EachSummary(ctx, state.Generation, summary.PlayerRecent, summary.PairDuels, func(key summary.Key, s summary.Summary) { f.Summaries[key] = s })
	}))
	return f
}

// Totals returns a player's totals in all modes.
func (w *World) Totals(player string) model.Totals {
	w.tb.Helper()
	if byMode := w.Figures().Totals[model.PlayerOf(w.Player(player))]; byMode != nil {
		return byMode.In(model.AnyMode)
	}
	return model.Totals{}
}
