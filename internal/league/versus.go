package league

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Versus compares two players, who need never have met.
func (l *League) Versus(ctx context.Context, nameA, nameB string) (view.Versus, error) {
	return answer(ctx, l, func(r *reading) (v view.Versus, err error) {
		if v.A, err = r.profile(ctx, nameA); err != nil {
			return v, err
		}
		if v.B, err = r.profile(ctx, nameB); err != nil {
			return v, err
		}
		if v.A.Account.ID == v.B.Account.ID {
			return v, nil
		}
		if err := r.addDuels(ctx, &v); err != nil {
			return v, err
		}
		err = r.addTeamGames(ctx, &v)
		return v, err
	})
}

func (r *reading) addDuels(ctx context.Context, v *view.Versus) error {
	a, b := v.A.Account.ID, v.B.Account.ID
	if err := r.load(ctx, model.PairKey(a, b)); err != nil {
		return err
	}
	duels := model.SheetAt[*model.Duels](r.sheets, model.PairKey(a, b))
	if a > b {
		turn(duels)
	}
	v.DuelsA, v.DuelsB, v.Form = duels.Low, duels.High, duels.Form
	v.Duels = model.Record{Wins: duels.Low.Wins, Draws: duels.Low.Draws, Losses: duels.Low.Losses}
	v.Maps = collect(most(duels.Maps, mapsShown, model.Rival.Games), func(m model.Rival) view.MapRecord {
		return view.MapRecord{Map: r.maps.at(m.ID), Record: m.Record}
	})

	cardA, cardB, now := r.playerCard(a), r.playerCard(b), r.now.Unix()
	for _, ladder := range playedLadders(cardA, cardB) {
		row := view.VersusLadder{
			Ladder: ladder, WinChance: rating.WinChance(rating.Current(cardA, ladder, now), rating.Current(cardB, ladder, now)),
		}
		if at := slices.IndexFunc(duels.Ladders, func(l model.Rival) bool { return l.ID == int64(ladder) }); at >= 0 {
			row.Record = duels.Ladders[at].Record
		}
		v.Ladders = append(v.Ladders, row)
	}
	return nil
}

// turn shows duels from the other player's side.
func turn(d *model.Duels) {
	d.Low, d.High = d.High, d.Low
	for _, records := range [][]model.Rival{d.Ladders, d.Maps} {
		for i := range records {
			records[i].Wins, records[i].Losses = records[i].Losses, records[i].Wins
		}
	}
	for i := range d.Form {
		d.Form[i].Result = [...]model.Result{model.Win: model.Loss, model.Draw: model.Draw, model.Loss: model.Win}[d.Form[i].Result]
	}
}

func (r *reading) addTeamGames(ctx context.Context, v *view.Versus) error {
	as, err := r.appearances(ctx, model.PlayerCareer.Of(v.A.Account.ID))
	if err != nil {
		return err
	}
	bs, err := r.appearances(ctx, model.PlayerCareer.Of(v.B.Account.ID))
	if err != nil {
		return err
	}
	for _, a := range as {
		for len(bs) > 0 && bs[0].MatchID < a.MatchID {
			bs = bs[1:]
		}
		switch {
		case len(bs) == 0 || bs[0].MatchID != a.MatchID || a.Team == 0 || bs[0].Team == 0 || !r.counted(int64(a.MatchID)):
		case a.Team == bs[0].Team:
			v.With.Add(a.Result)
		default:
			v.Against.Add(a.Result)
		}
	}
	return nil
}

// counted reports whether a match is known, and part of the totals.
func (r *reading) counted(matchID int64) bool {
	if matchID > r.history.last() {
		return false
	}
	head := &r.history.heads[matchID-1]
	server := r.servers[int64(head.serverID)]
	return head.countsIfRanked && server != nil && server.Ranked
}
