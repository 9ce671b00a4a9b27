package league

import (
	"context"
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Totals returns a page of the players ordered by a total. Banned players are left out.
func (l *League) Totals(ctx context.Context, query view.TotalsQuery) (view.TotalsBoard, error) {
	return answer(ctx, l, func(r *reading) (view.TotalsBoard, error) {
		ranking, err := r.rankTotals(query)
		if err != nil {
			return view.TotalsBoard{}, err
		}
		page := ranking.page()
		accounts, err := r.loadPlayers(ctx, collect(page.Items, placeID))
		if err != nil {
			return view.TotalsBoard{}, err
		}
		board := view.TotalsBoard{MinMatches: 1, Total: ranking.total}
		if query.By.Ratio() {
			board.MinMatches = int(minRatioMatches(query.Period))
		}
		board.Page = fill(page, func(p place) view.TotalsRow {
			totals := r.playerCard(p.id).Sum(query.Mode, query.Period.Start(r.boards.today))
			return view.TotalsRow{Rank: p.rank, Account: accounts[p.id], Totals: totals}
		})
		return board, nil
	})
}

func (r *reading) rankTotals(query view.TotalsQuery) (*ranking, error) {
	column := slices.Index(metrics, query.By)
	if column < 0 {
		return nil, model.Errorf(model.Invalid, "by must name a ladder or one of %v", metrics)
	}
	if err := checkMode(query.Mode); err != nil {
		return nil, err
	}
	ranking, err := newRanking(query.Paging)
	if err != nil {
		return nil, err
	}
	t := r.boards.table(query.Period, query.Mode)
	if query.Find != "" && query.Cursor == "" {
		id, err := r.playerID(query.Find)
		if err != nil {
			return nil, err
		}
		value := t.value(id, column)
		if math.IsNaN(value) || r.isHidden(id) {
			return nil, model.Errorf(model.NotFound, "%s is not on this board", query.Find)
		}
		ranking.startAt(id, value)
	}
	for row, value := range t.column(column) {
		if id := int64(t.ids[row]); !math.IsNaN(float64(value)) && !r.isHidden(id) {
			ranking.offer(id, float64(value))
		}
	}
	return ranking, nil
}
