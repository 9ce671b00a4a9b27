package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// duelsShown is the number of latest duels whose results a head to head shows.
const duelsShown = 30

// Versus compares two players, who need never have met.
func (l *League) Versus(ctx context.Context, nameA, nameB string) (view.Versus, error) {
	return answer(ctx, l, func(r *reading) (v view.Versus, err error) {
		profiles, err := r.profiles(ctx, nameA, nameB)
		if err != nil {
			return v, err
		}
		if v.A, v.B = profiles[0], profiles[1]; v.A.Account.ID == v.B.Account.ID {
			return v, nil
		}
		if err := r.addDuelTotals(ctx, &v); err != nil {
			return v, err
		}
		r.addChances(&v)
		err = r.addMeetings(ctx, &v)
		return v, err
	})
}

func (r *reading) addDuelTotals(ctx context.Context, v *view.Versus) error {
	a, b := v.A.Account.ID, v.B.Account.ID
	err := r.loadSummaries(ctx, summary.PairKey(a, b))
	duels := summary.At[*summary.Duels](r.summaries, summary.PairKey(a, b))
	if v.DuelsA, v.DuelsB = duels.Low, duels.High; a > b {
		v.DuelsA, v.DuelsB = duels.High, duels.Low
	}
	return err
}

func (r *reading) addChances(v *view.Versus) {
	ofA, ofB, now := r.standings[model.PlayerOf(v.A.Account.ID)], r.standings[model.PlayerOf(v.B.Account.ID)], r.now.Unix()
	for _, ladder := range model.Ladders() {
		if ofA.On(ladder) != nil || ofB.On(ladder) != nil {
			v.Ladders = append(v.Ladders, view.VersusLadder{
				Ladder: ladder, WinChance: rating.WinChance(rating.Current(ofA, ladder, now), rating.Current(ofB, ladder, now)),
			})
		}
	}
}

// addMeetings counts the matches that both were in. It walks the very lists that the page links to.
func (r *reading) addMeetings(ctx context.Context, v *view.Versus) error {
	f, err := r.filter(ctx, view.MatchQuery{Player: v.A.Account.Name, SecondPlayer: v.B.Account.Name, Mode: model.AnyMode})
	if err != nil {
		return err
	}
	r.index.tally(f) // so that the walks below meet only their matches
	for _, list := range []struct {
		kind   view.MatchKind
		sides  view.Sides
		record *model.Record
	}{{view.TeamGame, view.OppositeSides, &v.Against}, {view.TeamGame, view.SameSide, &v.With}, {view.FreeForAll, 0, &v.FreeForAll}} {
		f.Kind, f.Sides = list.kind, list.sides
		for _, result := range r.index.walk(f, 0, forwards) {
			list.record.Add(result)
		}
	}
	f.Kind, f.Sides = view.Duel, 0
	r.addDuels(v, f)
	return nil
}

func (r *reading) addDuels(v *view.Versus, duels *filter) {
	var byLadder [model.ClanLadder + 1]model.Record
	var byMode, byMap table[model.Record]
	d := newDraft()
	for at, result := range r.index.walk(duels, 0, forwards) {
		h := &r.index.heads[at]
		v.Duels.Add(result)
		byLadder[h.ladder].Add(result)
		byMode.edit(d, int64(h.mode)).Add(result)
		byMap.edit(d, int64(h.mapID)).Add(result)
		if result != model.NoResult {
			v.Form = append(v.Form, summary.Outcome{MatchID: int64(h.id), Result: result})
		}
	}
	v.Form = v.Form[max(len(v.Form)-duelsShown, 0):]
	for i := range v.Ladders {
		v.Ladders[i].Record = byLadder[v.Ladders[i].Ladder]
	}
	for mode, record := range byMode.all() {
		v.Modes = append(v.Modes, view.ModeRecord{Mode: model.Mode(mode), Record: *record})
	}
	for id, record := range byMap.all() {
		v.Maps = append(v.Maps, view.MapRecord{Map: r.maps.at(id), Record: *record})
	}
	slices.SortStableFunc(v.Modes, func(a, b view.ModeRecord) int { return cmp.Compare(b.Games(), a.Games()) })
	slices.SortStableFunc(v.Maps, func(a, b view.MapRecord) int { return cmp.Compare(b.Games(), a.Games()) })
}
