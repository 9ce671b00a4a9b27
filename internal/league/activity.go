package league

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

const (
	daysShown    = 90
	leadersShown = 10
)

// activity reads and shows a map's or server's summary. Leaders who have the same measure share a rank.
func (r *reading) activity(
	ctx context.Context, key summary.Key, usage *summary.Usage, measure func(summary.Subtotal) int64,
) (*summary.Activity, view.Activity, error) {
	if err := r.loadSummaries(ctx, key); err != nil {
		return nil, view.Activity{}, err
	}
	a := summary.At[*summary.Activity](r.summaries, key)
	byMode := usage.Between(0, r.boards.today)
	shown := view.Activity{
		Matches: byMode.In(model.AnyMode).Matches, Players: usage.Players, LastPlayed: model.UnixTime(usage.LastPlayed),
		Days: make([]view.DayCount, daysShown), Hours: a.Hours, Modes: modeTotals(&byMode), MinMatches: 1,
	}
	start := r.boards.today + 1 - daysShown
	for i := range shown.Days {
		shown.Days[i].Day = start + model.Day(i)
	}
	for _, day := range a.Days {
		if i := model.Day(day.ID) - start; i >= 0 && i < daysShown {
			shown.Days[i].Matches = day.Matches
		}
	}

	leaders := first(slices.DeleteFunc(a.Leaders, func(t summary.Subtotal) bool { return r.hidden.has(t.ID) }), leadersShown)
	accounts, err := r.q.AccountsByID(ctx, collect(leaders, func(t summary.Subtotal) int64 { return t.ID }))
	shown.Leaders = collect(leaders, func(t summary.Subtotal) view.TotalsRow {
		rank := 1 + slices.IndexFunc(leaders, func(other summary.Subtotal) bool { return measure(other) == measure(t) })
		return view.TotalsRow{Rank: rank, Account: accounts[t.ID], Totals: t.Totals}
	})
	return a, shown, err
}
