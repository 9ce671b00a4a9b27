package league_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
)

// The expectations in this file are worked out by hand from the games above them.

func TestStreaksAndForm(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	l := open(w.Store)
	for _, step := range []struct {
		results      string
		streak, best int64
	}{
		{"WW", 2, 2}, {"L", -1, 2}, {"WWW", 3, 3}, {"D", 0, 3}, {"W", 1, 3}, {"LL", -2, 3}, {"D", 0, 3}, {"L", -1, 3},
	} {
		for _, result := range step.results {
			w.Record(w.Duel("a", map[rune]int{'W': 9, 'D': 5, 'L': 1}[result], "b", 5))
		}
		a := must(l.Player(t.Context(), "a"))
		expect(t, "after "+step.results, [2]int64{a.Streak, a.BestStreak}, [2]int64{step.streak, step.best})
	}
	// The last ten of twelve.
	expect(t, "form", fmt.Sprint(must(l.Player(t.Context(), "a")).Form),
		"[{3 loss} {4 win} {5 win} {6 win} {7 draw} {8 win} {9 loss} {10 loss} {11 draw} {12 loss}]")
	b := must(l.Player(t.Context(), "b"))
	expect(t, "the opponent", [2]int64{b.Streak, b.BestStreak}, [2]int64{1, 2})
}

func TestBestWins(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	l, day := open(w.Store), 0
	play := func(winner string, loser string, margin int) int64 {
		day++
		w.SetTime(model.Day(20000 + day).Time())
		return w.Record(w.Duel(winner, 10+margin, loser, 10))
	}
	// Four regulars settle their ratings, mostly with draws. Strong also beats weak in each round.
	regulars := []string{"strong", "even", "level", "weak"}
	for range 6 {
		for i, one := range regulars {
			for _, other := range regulars[i+1:] {
				play(one, other, 0)
			}
		}
		play("strong", "weak", 1)
	}
	overWeak := play("hero", "weak", 1)
	play("hero", "newcomer", 1) // whose rating has not settled
	play("even", "hero", 1)     // a loss
	play("hero", "level", 0)    // a draw
	overStrong := play("hero", "strong", 1)
	play("hero", "strong", 1) // who is rated lower by now

	wins := must(l.Player(t.Context(), "hero")).BestWins
	if len(wins) != 2 {
		t.Fatalf("got %+v", wins)
	}
	for i, want := range []struct {
		name  string
		match int64
	}{{"strong", overStrong}, {"weak", overWeak}} {
		before := must(l.Match(t.Context(), want.match)).Sides[1].Forecast.Before
		expect(t, "win", fmt.Sprint(wins[i].Name, wins[i].MatchID, wins[i].Ladder, wins[i].Rating), fmt.Sprint(want.name, want.match, model.InstaDuel, before))
	}
}

func TestActivityByHourAndDay(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	l := open(w.Store)
	at := func(text string) time.Time { return must(time.Parse(time.RFC3339, text)) }
	l.Now = func() time.Time { return at("2026-03-31T22:00:00Z") }
	for _, ended := range []string{
		"2025-12-31T23:59:59Z", // the day before the 90 that are shown
		"2026-01-01T00:00:00Z",
		"2026-03-29T01:30:00+02:00", // 23:30 on the 28th
		"2026-03-31T20:00:00Z",
		"2026-03-28T20:59:59Z", // out of order
		"2026-03-31T21:00:00Z",
	} {
		w.SetTime(at(ended))
		w.Record(w.Duel("a", 9, "b", 5))
	}
	for name, got := range map[string]view.Activity{
		"map": must(l.Map(t.Context(), "ot")).Activity, "server": must(l.Server(t.Context(), statstest.Ranked)).Activity,
	} {
		expect(t, name+" hours", got.Hours, [24]int64{0: 1, 20: 2, 21: 1, 23: 2})
		days := map[string]int64{}
		for _, day := range got.Days {
			if day.Matches != 0 {
				days[day.Day.Time().Format(time.DateOnly)] = day.Matches
			}
		}
		expect(t, name+" days", fmt.Sprint(len(got.Days), days), "90 map[2026-01-01:1 2026-03-28:2 2026-03-31:2]")
	}
	expect(t, "this week", must(l.Server(t.Context(), statstest.Ranked)).MatchesThisWeek, 4)
}
