package rating_test

import (
	"math"
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
)

const day = model.SecondsPerDay

func rated(value, deviation float64) model.Rating {
	return model.Rating{Value: value, Deviation: deviation}
}

// regular returns a player who is known to have a rating on every ladder.
func regular(value float64) *player {
	return &player{standings: model.Standings{
		{Ladder: model.InstaDuel, Rating: rated(value, 80)}, {Ladder: model.TeamLadder, Rating: rated(value, 80)},
	}}
}

// The figures are from a separate program that follows the formulas in docs/ratings.md.
func TestWorkedExample(t *testing.T) {
	a, b, c := &player{id: 1}, &player{id: 2}, &player{id: 3}
	for i, g := range []struct {
		day    int64
		ladder model.Ladder
		x, y   *player
		scores [2]model.SideScore
		chance float64
		want   [2][3]int32 // before, after and deviation
	}{
		{0, model.InstaDuel, a, b, [2]model.SideScore{{Score: 20}, {Score: 10}}, 0.5, [2][3]int32{{1500, 1681, 274}, {1500, 1345, 274}}},
		{1, model.InstaDuel, b, c, [2]model.SideScore{{Score: 30, Damage: 3000}, {Score: 28, Damage: 2900}}, 0.36378, [2][3]int32{{1345, 1451, 232}, {1500, 1360, 258}}},
		{11, model.EfficDuel, c, a, [2]model.SideScore{{Score: 50, Damage: 13000}, {Score: 60, Damage: 12000}}, 0.31244, [2][3]int32{{1409, 1409, 248}, {1627, 1631, 250}}},
		{11, model.FFADuel, a, b, [2]model.SideScore{{Score: 15}, {Score: 15}}, 0.64631, [2][3]int32{{1634, 1591, 237}, {1475, 1546, 240}}},
		{400, model.InstaDuel, b, a, [2]model.SideScore{{Score: 200}, {Score: 100}}, 0.29642, [2][3]int32{{1451, 1774, 193}, {1681, 1359, 203}}},
		{400, model.InstaDuel, a, c, [2]model.SideScore{{Score: 5}, {Score: -2}}, 0.47834, [2][3]int32{{1359, 1465, 177}, {1360, 1247, 199}}},
		{400, model.EfficDuel, a, b, [2]model.SideScore{{Score: 80}, {Score: 20}}, 0.32818, [2][3]int32{{1631, 1846, 198}, {1699, 1277, 217}}},
	} {
		game := gameOf(g.ladder, g.day*day, []*player{g.x}, []*player{g.y}, g.scores)
		predicted, got := game.Predict(), game.Rate()
		for s, f := range got {
			if [3]int32{f.Before, f.After, int32(f.Deviation)} != g.want[s] || predicted[s].After != f.Before || predicted[s].WinChance != f.WinChance {
				t.Errorf("game %d: got %+v after predicting %+v, want %v", i, f, predicted[s], g.want[s])
			}
		}
		if math.Abs(got[0].WinChance-g.chance) > 1e-5 || math.Abs(got[1].WinChance-(1-g.chance)) > 1e-5 {
			t.Errorf("game %d: chances of %v and %v, want %v and the rest", i, got[0].WinChance, got[1].WinChance, g.chance)
		}
	}
}

func TestAnyResultMovesARatingTheRightWay(t *testing.T) {
	l := newLeague(1, 12)
	score := func() model.SideScore {
		return model.SideScore{Score: l.IntN(1<<l.IntN(31)) - 2, Damage: l.IntN(1 << l.IntN(31))}
	}
	for range 20_000 {
		l.now += l.Int64N(1<<l.IntN(28)) - day // clocks can go back
		ladder, size := model.Ladders()[l.IntN(4)], 2
		if ladder == model.TeamLadder {
			size = 4 + l.IntN(8)
		}
		players := l.draw(size)
		g := gameOf(ladder, l.now, players[:size/2], players[size/2:], [2]model.SideScore{})
		g.Result, g.Margin = model.Win+model.Result(l.IntN(3)), model.Margin{Winner: score(), Loser: score(), Forfeit: l.IntN(5) == 0}
		for _, side := range g.Sides {
			for i := range side {
				side[i].NoGain, side[i].Missed = l.IntN(9) == 0, uint8(l.IntN(67))
			}
		}
		chance := chanceOf(ladder, l.now, players[:size/2], players[size/2:])
		forecasts := g.Rate()
		if !(chance > 0 && chance < 1) || forecasts[0].WinChance != chance {
			t.Fatalf("%+v: the chance was %v, and is stored as %v", g, chance, forecasts[0].WinChance)
		}
		for i, e := range slices.Concat(g.Sides[:]...) {
			f, result := forecasts[i], g.Result
			if i >= size/2 {
				result = result.Opposite()
			}
			if result == model.Win && f.After < f.Before || (result == model.Loss || e.NoGain) && f.After > f.Before ||
				f.Deviation <= 0 || f.Deviation > rating.StartDeviation {
				t.Fatalf("%+v: a %s gives %+v", g, result, f)
			}
		}
	}
}

func TestAWiderWinGainsMoreUpToAPoint(t *testing.T) {
	gain := func(frags int) float64 {
		winner := regular(1500)
		gameOf(model.InstaDuel, 0, []*player{winner}, []*player{regular(1500)}, [2]model.SideScore{{Score: frags}, {Score: 150 - frags}}).Rate()
		return winner.shown(model.InstaDuel) - 1500
	}
	if narrow, wide, rout, total := gain(76), gain(95), gain(135), gain(150); narrow <= 0 || wide < 2*narrow || rout <= wide || total > 1.06*rout {
		t.Errorf("gains of %.1f, %.1f, %.1f and %.1f", narrow, wide, rout, total)
	}
}

func TestTeammatesGainAlikeForTheSameTime(t *testing.T) {
	team := []*player{regular(2000), regular(1000), regular(1500)}
	g := gameOf(model.TeamLadder, 0, team, []*player{regular(1500), regular(1500), regular(1500)}, [2]model.SideScore{{Score: 10}, {Score: 0}})
	g.Sides[0][2].Missed = 50
	f := g.Rate()
	if strong, weak, late := f[0].After-2000, f[1].After-1000, f[2].After-1500; strong != weak || late <= 0 || late >= weak {
		t.Errorf("gains of %d and %d, and %d for half the time", strong, weak, late)
	}
}

func TestCurrent(t *testing.T) {
	standings := model.Standings{{Ladder: model.InstaDuel, Rating: rated(1800, 40), LastPlayed: day}}
	for name, c := range map[string]struct {
		got  rating.Estimate
		want model.Rating
	}{
		"newcomer":      {rating.Current(nil, model.FFADuel, day), rated(1500, 350)},
		"empty side":    {rating.Side(model.ClanLadder, day, nil), rated(1500, 350)},
		"same day":      {rating.Current(standings, model.InstaDuel, 2*day-1), rated(1800, 40)},
		"600 idle days": {rating.Current(standings, model.InstaDuel, 601*day), rated(1800, 100)},
		"decades":       {rating.Current(standings, model.InstaDuel, 9000*day), rated(1800, 350)},
	} {
		if math.Abs(c.got.Value-c.want.Value) > 1e-9 || math.Abs(c.got.Deviation-c.want.Deviation) > 1e-9 {
			t.Errorf("%s: got %+v, want %+v", name, c.got, c.want)
		}
	}
}

func TestRank(t *testing.T) {
	standing := func(games int64, opponents int, deviation float64) *model.Standing {
		return &model.Standing{Rating: rated(1500, deviation), Record: model.Record{Wins: games}, Opponents: make([]int64, opponents), LastPlayed: day}
	}
	for name, c := range map[string]struct {
		standing *model.Standing
		until    int64
		after    model.Missing
	}{
		"new":       {standing(4, 1, 200), 0, model.Missing{Games: 6, Opponents: 2, Unsettled: true}},
		"one rival": {standing(50, 2, 60), 0, model.Missing{Opponents: 1}},
		"goes idle": {standing(10, 3, 60), 61 * day, model.Missing{Idle: true}},
		"unsettles": {standing(10, 3, 149), 23 * day, model.Missing{Unsettled: true}},
	} {
		until := rating.RankedUntil(c.standing)
		if after := rating.Missing(c.standing, until); until != c.until || after != c.after {
			t.Errorf("%s: ranked until %d and then lacks %+v, want %d and %+v", name, until, after, c.until, c.after)
		}
		if before := rating.Missing(c.standing, until-1); until != 0 && before != (model.Missing{}) {
			t.Errorf("%s: lacks %+v a second early", name, before)
		}
	}
}

func BenchmarkRate(b *testing.B) {
	for name, size := range map[string]int{"duel": 1, "4v4": 4} {
		b.Run(name, func(b *testing.B) {
			players := newLeague(1, 2*size).players
			g := gameOf(model.TeamLadder, 0, players[:size], players[size:], [2]model.SideScore{{Score: 80}, {Score: 70}})
			for b.Loop() {
				g.Result = g.Result.Opposite()
				g.Rate()
			}
		})
	}
}
