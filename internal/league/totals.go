package league

import (
	"context"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Totals returns a page of the players ordered by a total. Banned players are left out.
func (l *League) Totals(ctx context.Context, query view.TotalsQuery) (view.TotalsBoard, error) {
	if err := l.awaitTotals(ctx); err != nil {
		return view.TotalsBoard{}, err
	}
	return answer(ctx, l, func(r *reading) (view.TotalsBoard, error) {
		ranking, err := r.rankTotals(query)
		if err != nil {
			return view.TotalsBoard{}, err
		}
		page := ranking.page()
		ids := collect(page.Items, placeID)
		accounts, err := r.q.AccountsByID(ctx, ids)
		if err != nil {
			return view.TotalsBoard{}, err
		}
		players := collect(ids, model.PlayerOf)
		totalsOf, err := r.periodTotals(ctx, players, query.Period)
		if err == nil && query.By.Timed() && query.Period == model.AllTime {
			err = r.loadSummaries(ctx, collect(players, summary.RecentKey)...)
		}
		if err != nil {
			return view.TotalsBoard{}, err
		}
		board := view.TotalsBoard{Minimum: minimum(query.By, query.Period), Total: ranking.total}
		board.Page = fill(page, func(p place) view.TotalsRow {
			player := model.PlayerOf(p.id)
			row := view.TotalsRow{Rank: p.rank, Account: accounts[p.id], Totals: totalsOf(player).In(query.Mode)}
			if query.By.Timed() {
				row.Timed = r.timed(player, query.Period).In(query.Mode)
			}
			return row
		})
		return board, nil
	})
}

// periodTotals reads some players' totals in a period, and returns a function that gives them.
func (r *reading) periodTotals(ctx context.Context, players []model.Competitor, period model.Period) (func(model.Competitor) *model.TotalsByMode, error) {
	if period == model.AllTime {
		return r.totalsOf, r.loadTotals(ctx, players)
	}
	return func(c model.Competitor) *model.TotalsByMode {
		return new(r.recent(c).Between(period.Start(r.boards.today), r.boards.today))
	}, r.loadSummaries(ctx, collect(players, summary.RecentKey)...)
}

// timed returns a player's time in play in a period. Their [summary.Recent] must have been loaded.
func (r *reading) timed(player model.Competitor, period model.Period) *model.TimedByMode {
	return new(r.recent(player).Timing.In(period, r.boards.today))
}

func (r *reading) rankTotals(query view.TotalsQuery) (*ranking, error) {
	if err := checkMode(query.Mode); err != nil {
		return nil, err
	}
	if !query.By.PossibleIn(query.Mode) { // All would be first, with 0.
		return newRanking(query.Paging)
	}
	if column := slices.Index(model.Metrics[:], query.By); column >= 0 {
		return rankColumn(r, query, r.boards.table(query.Period, query.Mode), column)
	}
	if column := slices.Index(model.TimedMetrics[:], query.By); column >= 0 {
		return rankColumn(r, query, r.boards.timedTable(query.Period, query.Mode), column)
	}
	return nil, model.Errorf(model.Invalid, "by must name a ladder or one of %v", model.AllMetrics())
}

func rankColumn[V metricValues | timedValues](r *reading, query view.TotalsQuery, t *table[V], column int) (*ranking, error) {
	offer := func(to *ranking) {
		for id, values := range t.all() {
			if value := float64((*values)[column]); !math.IsNaN(value) && !r.hidden.has(id) {
				to.offer(id, value)
			}
		}
	}
	if query.Find == "" || query.Cursor != "" {
		return rankAll(query.Paging, offer)
	}
	id, err := r.playerID(query.Find)
	if err != nil {
		return nil, err
	}
	var why string
	switch values, played := t.get(id); {
	case r.hidden.has(id):
		why = whyHidden
	case !played:
		why = "it covers none of their matches"
	case math.IsNaN(float64(values[column])):
		why = "they have played too little for it"
	default:
		return rankFrom(place{value: float64(values[column]), id: id}, query.Above, query.Size(), offer), nil
	}
	return nil, model.Errorf(model.NotFound, "%s is not on this board: %s", query.Find, why)
}
