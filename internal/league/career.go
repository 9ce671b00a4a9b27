package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// How much of a long list a page shows.
const (
	mapsShown   = 20
	rivalsShown = 10
)

// Player returns a player's profile. The name's case does not matter.
func (l *League) Player(ctx context.Context, name string) (view.Profile, error) {
	return answer(ctx, l, func(r *reading) (view.Profile, error) { return r.profile(ctx, name) })
}

func (r *reading) profile(ctx context.Context, name string) (view.Profile, error) {
	id, err := r.playerID(name)
	if err != nil {
		return view.Profile{}, err
	}
	if err := r.load(ctx, model.PlayerCard.Of(id), model.PlayerCareer.Of(id)); err != nil {
		return view.Profile{}, err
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
		return view.Profile{}, err
	}
	shown := r.careerView(id, r.playerCard(id), career, func(id int64) string { return accounts[id].Name })
	return view.Profile{Account: accounts[id], Career: shown}, nil
}

// careerView shows a player's or clan's sheets. nameOf names its opponents.
func (r *reading) careerView(id int64, card *model.Card, career *model.Career, nameOf func(int64) string) view.Career {
	shown := view.Career{
		Totals: card.Sum(model.AnyMode, 0), LastPlayed: model.UnixTime(card.LastPlayed),
		Modes: modeTotals(card), MapCount: len(career.Maps),
		Form: career.Form, Streak: int(career.Streak), BestStreak: int(career.BestStreak),
	}
	for _, ladder := range playedLadders(card) {
		ladderCard := view.LadderCard{Standing: r.rankedStanding(card, ladder, id)}
		if chart := career.Chart(ladder); chart != nil {
			ladderCard.Peak, ladderCard.Points = chart.Peak(), chart.Points
		}
		shown.Ladders = append(shown.Ladders, ladderCard)
	}
	shown.Maps = collect(most(career.Maps, mapsShown, tallyMatches), func(t model.Tally) view.MapTotals {
		return view.MapTotals{Map: r.maps.at(t.ID), Totals: t.Totals}
	})
	shown.Rivals = collect(topRivals(career), func(rival model.Rival) view.Rival {
		return view.Rival{Name: nameOf(rival.ID), Record: rival.Record}
	})
	shown.BestWins = collect(career.BestWins, func(win model.BestWin) view.BestWin {
		return view.BestWin{BestWin: win, Name: nameOf(win.OpponentID)}
	})
	return shown
}

func topRivals(career *model.Career) []model.Rival {
	return most(career.Rivals, rivalsShown, model.Rival.Games)
}

func modeTotals(card *model.Card) []view.ModeTotals {
	return collect(most(card.Modes, model.ModeCount, tallyMatches), func(t model.Tally) view.ModeTotals {
		return view.ModeTotals{Mode: model.Mode(t.ID), Totals: t.Totals}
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
