package rating_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
)

const day = model.SecondsPerDay

func rated(value, deviation float64) model.Rating {
	return model.Rating{Value: value, Deviation: deviation, Volatility: rating.StartVolatility}
}

func TestGlickmansExample(t *testing.T) {
	got := rating.Update(rated(1500, 200),
		rating.Game{Opponent: rated(1400, 30), Score: 1},
		rating.Game{Opponent: rated(1550, 100), Score: 0},
		rating.Game{Opponent: rated(1700, 300), Score: 0})
	if math.Abs(got.Value-1464.05) > 0.005 || math.Abs(got.Deviation-151.52) > 0.005 || math.Abs(got.Volatility-0.059996) > 5e-7 {
		t.Errorf("got %+v, want 1464.05, 151.52 and 0.059996", got)
	}
}

func TestAnyResultMovesARatingTheRightWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		a := rated(random.Float64()*8000-2000, 20+random.Float64()*330)
		b := rated(random.Float64()*8000-2000, 20+random.Float64()*330)
		win, loss := rating.AfterMatch(a, a, b, model.Win), rating.AfterMatch(a, a, b, model.Loss)
		if !(win.Value >= a.Value && loss.Value <= a.Value && win.Value > loss.Value && loss.Deviation <= rating.StartDeviation) {
			t.Fatalf("%+v against %+v: win %+v, loss %+v", a, b, win, loss)
		}
		if sum := rating.WinChance(a, b) + rating.WinChance(b, a); math.Abs(sum-1) > 1e-12 {
			t.Fatalf("%+v against %+v: chances sum to %v", a, b, sum)
		}
	}
}

func TestTeammatesOfEqualDeviationGainAlike(t *testing.T) {
	strong, weak := rated(2000, 80), rated(1200, 80)
	own, other := rating.Team([]model.Rating{strong, weak}), rated(1600, 80)
	a := rating.AfterMatch(strong, own, other, model.Win).Value - strong.Value
	b := rating.AfterMatch(weak, own, other, model.Win).Value - weak.Value
	if a < 10 || math.Abs(a-b) > 1e-6 {
		t.Errorf("gains of %v and %v", a, b)
	}
}

func TestCurrent(t *testing.T) {
	standings := model.Standings{
		{Ladder: model.InstaDuel, Rating: rated(1800, 30), LastPlayed: day},
		{Ladder: model.TeamLadder, Rating: rated(1600, 90), LastPlayed: day},
	}
	for name, c := range map[string]struct{ got, want model.Rating }{
		"newcomer":     {rating.Current(nil, model.FFADuel, day), rated(1500, 350)},
		"other ladder": {rating.Current(standings, model.FFADuel, day), rated(1700, 250)},
		"same day":     {rating.Current(standings, model.InstaDuel, 2*day-1), rated(1800, 30)},
		"64 idle days": {rating.Current(standings, model.InstaDuel, 65*day), rated(1800, 50)},
		"decades":      {rating.Current(standings, model.InstaDuel, 9000*day), rated(1800, 350)},
	} {
		if c.got != c.want {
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
		"unsettles": {standing(10, 3, 149), 13 * day, model.Missing{Unsettled: true}},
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
