package league

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

const (
	daysShown    = 90
	leadersShown = 10
)

// venue reads the sheet of a map or a server, and the accounts that it names. Banned ones are dropped from it.
func (r *reading) venue(ctx context.Context, key model.SheetKey) (*model.Venue, map[int64]model.Account, error) {
	if err := r.load(ctx, key); err != nil {
		return nil, nil, err
	}
	v := model.SheetAt[*model.Venue](r.sheets, key)
	v.Leaders = first(slices.DeleteFunc(v.Leaders, func(t model.Tally) bool { return r.isHidden(t.ID) }), leadersShown)
	v.Feats = slices.DeleteFunc(v.Feats, func(f model.Feat) bool { return r.isHidden(f.AccountID) })
	accounts, err := r.q.AccountsByID(ctx, append(
		collect(v.Leaders, func(t model.Tally) int64 { return t.ID }),
		collect(v.Feats, func(f model.Feat) int64 { return f.AccountID })...))
	return v, accounts, err
}

// venueView shows a venue. Leaders who have the same measure share a rank.
func (r *reading) venueView(card *model.Card, v *model.Venue, accounts map[int64]model.Account, measure func(model.Tally) int64) view.Activity {
	shown := view.Activity{
		Matches: card.Sum(model.AnyMode, 0).Matches, Players: card.Players, LastPlayed: model.UnixTime(card.LastPlayed),
		Days: make([]view.DayCount, daysShown), Hours: v.Hours, Modes: modeTotals(card), MinMatches: 1,
	}
	start := r.boards.today + 1 - daysShown
	for i := range shown.Days {
		shown.Days[i].Day = start + model.Day(i)
	}
	for _, day := range v.Days {
		if i := model.Day(day.ID) - start; i >= 0 && i < daysShown {
			shown.Days[i].Matches = day.Matches
		}
	}
	shown.Leaders = collect(v.Leaders, func(t model.Tally) view.TotalsRow {
		rank := 1 + slices.IndexFunc(v.Leaders, func(other model.Tally) bool { return measure(other) == measure(t) })
		return view.TotalsRow{Rank: rank, Account: accounts[t.ID], Totals: t.Totals}
	})
	return shown
}
