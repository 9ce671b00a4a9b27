package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// How much of a long list a page shows.
const (
	mapsShown   = 20
	rivalsShown = 10
)

// Player returns a player's profile. The name's case does not matter.
func (l *League) Player(ctx context.Context, name string) (model.Profile, error) {
	return answer(ctx, l, func(r *reading) (model.Profile, error) { return r.profile(ctx, name) })
}

func (r *reading) profile(ctx context.Context, name string) (model.Profile, error) {
	id, err := r.playerID(name)
	if err != nil {
		return model.Profile{}, err
	}
	if err := r.load(ctx, model.PlayerCard.Of(id), model.PlayerCareer.Of(id)); err != nil {
		return model.Profile{}, err
	}
	career := model.SheetAt[*model.Career](r.sheets, model.PlayerCareer.Of(id))
	ids := []int64{id}
	for _, rival := range topRivals(career) {
		ids = append(ids, rival.ID)
	}
	for _, win := range career.BestWins {
		ids = append(ids, win.OpponentID)
	}
	accounts, err := r.q.AccountsByID(ctx, ids)
	if err != nil {
		return model.Profile{}, err
	}
	view := r.careerView(id, r.playerCard(id), career, func(id int64) string { return accounts[id].Name })
	return model.Profile{Account: accounts[id], CareerView: view}, nil
}

// careerView shows a player's or clan's sheets. nameOf names its opponents.
func (r *reading) careerView(id int64, card *model.Card, career *model.Career, nameOf func(int64) string) model.CareerView {
	view := model.CareerView{
		Totals: card.Sum(model.AnyMode, 0), LastPlayed: model.UnixTime(card.LastPlayed),
		Modes: modeTotals(card), MapCount: len(career.Maps),
		Form: career.Form, Streak: int(career.Streak), BestStreak: int(career.BestStreak),
	}
	for _, ladder := range playedLadders(card) {
		ladderCard := model.LadderCard{StandingView: r.rankedStanding(card, ladder, id)}
		if chart := career.Chart(ladder); chart != nil {
			ladderCard.Peak, ladderCard.Points = chart.Peak(), chart.Points
		}
		view.Ladders = append(view.Ladders, ladderCard)
	}
	view.Maps = collect(most(career.Maps, mapsShown, tallyMatches), func(t model.Tally) model.MapTotals {
		return model.MapTotals{Map: r.maps.at(t.ID), Totals: t.Totals}
	})
	view.Rivals = collect(topRivals(career), func(rival model.Rival) model.RivalView {
		return model.RivalView{Name: nameOf(rival.ID), Record: rival.Record}
	})
	view.BestWins = collect(career.BestWins, func(win model.BestWin) model.BestWinView {
		return model.BestWinView{BestWin: win, Name: nameOf(win.OpponentID)}
	})
	return view
}

func topRivals(career *model.Career) []model.Rival {
	return most(career.Rivals, rivalsShown, model.Rival.Games)
}

func modeTotals(card *model.Card) []model.ModeTotals {
	return collect(most(card.Modes, model.ModeCount, tallyMatches), func(t model.Tally) model.ModeTotals {
		return model.ModeTotals{Mode: model.Mode(t.ID), Totals: t.Totals}
	})
}

func tallyMatches(t model.Tally) int64 { return t.Matches }

// most returns the n items with the highest count, highest first. Equal ones keep their order.
func most[T any](items []T, n int, count func(T) int64) []T {
	var best []T
	for _, item := range items {
		at, _ := slices.BinarySearchFunc(best, count(item), func(kept T, c int64) int { return cmp.Or(cmp.Compare(c, count(kept)), -1) })
		if at < n {
			best = first(slices.Insert(best, at, item), n)
		}
	}
	return best
}
