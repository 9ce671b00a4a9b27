package league

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/summary"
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
	if err := r.loadSummaries(ctx, summary.PairKey(a, b)); err != nil {
		return err
	}
	duels := summary.At[*summary.Duels](r.summaries, summary.PairKey(a, b))
	if a > b {
		turn(duels)
	}
	v.DuelsA, v.DuelsB, v.Form = duels.Low, duels.High, duels.Form
	v.Duels = model.Record{Wins: duels.Low.Wins, Draws: duels.Low.Draws, Losses: duels.Low.Losses}
	v.Maps = collect(most(duels.Maps, mapsShown, summary.Results.Games), func(m summary.Results) view.MapRecord {
		return view.MapRecord{Map: r.maps.at(m.ID), Record: m.Record}
	})

	ofA, ofB, now := r.standings[model.PlayerOf(a)], r.standings[model.PlayerOf(b)], r.now.Unix()
	for _, ladder := range model.Ladders() {
		if ofA.On(ladder) == nil && ofB.On(ladder) == nil {
			continue
		}
		row := view.VersusLadder{
			Ladder: ladder, WinChance: rating.WinChance(rating.Current(ofA, ladder, now), rating.Current(ofB, ladder, now)),
		}
		if at := slices.IndexFunc(duels.Ladders, func(l summary.Results) bool { return l.ID == int64(ladder) }); at >= 0 {
			row.Record = duels.Ladders[at].Record
		}
		v.Ladders = append(v.Ladders, row)
	}
	return nil
}

// turn shows duels from the other player's side.
func turn(d *summary.Duels) {
	d.Low, d.High = d.High, d.Low
	for _, records := range [][]summary.Results{d.Ladders, d.Maps} {
		for i := range records {
			records[i].Wins, records[i].Losses = records[i].Losses, records[i].Wins
		}
	}
	for i := range d.Form {
		d.Form[i].Result = [...]model.Result{model.Win: model.Loss, model.Draw: model.Draw, model.Loss: model.Win}[d.Form[i].Result]
	}
}

func (r *reading) addTeamGames(ctx context.Context, v *view.Versus) error {
	as, err := r.appearances(ctx, r.q, model.PlayerOf(v.A.Account.ID))
	if err != nil {
		return err
	}
	bs, err := r.appearances(ctx, r.q, model.PlayerOf(v.B.Account.ID))
	if err != nil {
		return err
	}
	for _, a := range as {
		for len(bs) > 0 && bs[0].MatchID < a.MatchID {
			bs = bs[1:]
		}
		if len(bs) == 0 || bs[0].MatchID != a.MatchID || !r.index.head(int64(a.MatchID)).counted {
			continue
		}
		switch own, other := r.index.outcome(a), r.index.outcome(bs[0]); {
		case own.team() == 0 || other.team() == 0:
		case own.team() == other.team():
			v.With.Add(own.result())
		default:
			v.Against.Add(own.result())
		}
	}
	return nil
}
