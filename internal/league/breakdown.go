package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// CareerMaps returns a page of a player's or clan's totals on each map.
func (l *League) CareerMaps(ctx context.Context, query view.CareerQuery) (view.CareerList[view.MapTotals], error) {
	if err := checkMode(query.Mode); err != nil {
		return view.CareerList[view.MapTotals]{}, err
	}
	rows := func(r *reading, _ model.Competitor, career *summary.Career) []view.MapTotals {
		maps := r.mapTotals(career, query.Mode)
		if query.Order == view.ByName {
			slices.SortStableFunc(maps, func(a, b view.MapTotals) int { return cmp.Compare(a.Map, b.Map) })
		}
		return maps
	}
	return careerList(ctx, l, query, rows, func(m view.MapTotals) float64 { return query.Order.Of(m.Totals) })
}

// Rivals returns a page of those whom a player has met in duels, or a clan in clan matches. The most met come first.
func (l *League) Rivals(ctx context.Context, query view.CareerQuery) (view.CareerList[view.Rival], error) {
	return careerList(ctx, l, query, (*reading).rivals, func(r view.Rival) float64 { return float64(r.Met()) })
}

// careerList pages through rows of a career by falling value. Rows of equal value keep their order.
func careerList[T any](
	ctx context.Context, l *League, query view.CareerQuery, rowsOf func(*reading, model.Competitor, *summary.Career) []T, value func(T) float64,
) (view.CareerList[T], error) {
	return answer(ctx, l, func(r *reading) (list view.CareerList[T], err error) {
		ranking, err := newRanking(query.Paging)
		if err != nil {
			return list, err
		}
		c, err := r.competitor(query.Name, query.Clan)
		if err != nil {
			return list, err
		}
		if err := r.loadSummaries(ctx, summary.CareerKey(c)); err != nil {
			return list, err
		}
		career := summary.At[*summary.Career](r.summaries, summary.CareerKey(c))
		rows := rowsOf(r, c, career)
		for i, row := range rows {
			ranking.offer(int64(i), value(row))
		}
		list = view.CareerList[T]{Query: query, Total: len(rows), Modes: career.Modes()}
		list.Query.Name, list.Page = r.nameOf(c), fill(ranking.page(), func(p place) T { return rows[p.id] })
		return list, nil
	})
}

// mapTotals returns the totals on each map in one mode or all, the most played first.
func (r *reading) mapTotals(career *summary.Career, mode model.Mode) []view.MapTotals {
	maps := collect(career.MapTotals(mode), func(t summary.Subtotal) view.MapTotals { return view.MapTotals{Map: r.maps.at(t.ID), Totals: t.Totals} })
	slices.SortStableFunc(maps, func(a, b view.MapTotals) int { return cmp.Compare(b.Totals.Matches, a.Totals.Matches) })
	return maps
}

// rivals returns the opponents that still exist, the most met first.
func (r *reading) rivals(c model.Competitor, career *summary.Career) []view.Rival {
	rivals := make([]view.Rival, 0, len(career.Rivals))
	for _, met := range career.Rivals {
		if name := r.nameOf(model.Competitor{Clan: c.Clan, ID: met.ID}); name != "" {
			rivals = append(rivals, view.Rival{Name: name, Record: met.Record, Undecided: met.Undecided})
		}
	}
	slices.SortStableFunc(rivals, func(a, b view.Rival) int { return cmp.Compare(b.Met(), a.Met()) })
	return rivals
}
