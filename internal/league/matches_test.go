package league_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
)

// everyPage follows the cursor to the end, and calls between before each page but the first.
func everyPage(t *testing.T, l *league.League, query view.MatchQuery, between func()) []view.Match {
	t.Helper()
	var matches []view.Match
	for {
		page := must(l.Matches(t.Context(), query))
		if matches, query.Cursor = append(matches, page.Items...), page.Next; page.Next == "" {
			return matches
		}
		between()
	}
}

func ids(matches []view.Match) []int64 {
	var ids []int64
	for _, m := range matches {
		ids = append(ids, m.ID)
	}
	return ids
}

func TestNewMatchesShiftNoPage(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		play := func() { w.Record(w.Duel("a", 1, "b", 2)) }
		for range 5 {
			play()
		}
		got := ids(everyPage(t, l, view.MatchQuery{Mode: model.AnyMode, Paging: model.Paging{Limit: 2}}, play))
		if !slices.Equal(got, []int64{5, 4, 3, 2, 1}) {
			t.Errorf("got %v", got)
		}
	})
}

func TestLongCareerListsEveryMatch(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		const games = 2020 // enough to be remembered as long
		w.Clan("A", "a")
		past := make([]stats.Past, 2000)
		for i := range past {
			past[i] = statstest.Ended(time.Now(), w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
		}
		w.Backfill(past...)
		for range games - len(past) {
			must(l.Versus(t.Context(), "c", "a"))
			w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
		}
		query := view.MatchQuery{Player: "b", Clan: "A", Mode: model.AnyMode, Paging: model.Paging{Limit: model.MaxLimit}}
		expect(t, "matches", len(everyPage(t, l, query, func() {})), games)
		expect(t, "against", must(l.Versus(t.Context(), "c", "a")).Against, model.Record{Losses: games})
	})
}

// passes is what a filter means, written the slow and obvious way.
func passes(q view.MatchQuery, m view.Match) bool {
	has := func(want string, field func(view.Line) string) bool {
		return want == "" || slices.ContainsFunc(m.Lines, func(l view.Line) bool { return l.AccountID != 0 && !l.Watcher && field(l) == want })
	}
	name := func(l view.Line) string { return l.Name }
	return has(q.Player, name) && has(q.SecondPlayer, name) && has(q.Clan, func(l view.Line) string { return l.ClanTag }) &&
		(q.Mode == model.AnyMode || q.Mode == m.Mode) && (q.Map == "" || q.Map == m.Map) && (q.ServerID == 0 || q.ServerID == m.ServerID) &&
		(q.Ladder == model.NoLadder || q.Ladder == m.Ladder || q.Ladder == model.ClanLadder && m.ClanMatch) &&
		(q.Ladder != model.ClanLadder || q.Clan == "" || slices.ContainsFunc(m.Sides, func(s view.Side) bool { return s.ClanTag == q.Clan })) &&
		(q.Counted == view.CountedOrNot || m.Counted == (q.Counted == view.OnlyCounted)) &&
		!m.EndedAt.Before(q.From) && (q.Until.IsZero() || m.EndedAt.Before(q.Until))
}

func TestEveryMixOfFilters(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		must(demo.Generate(t.Context(), st, demo.Config{Matches: 200, Seed: 1, Now: time.Now()}))
		l, random := open(st), rand.New(rand.NewPCG(1, 1))
		everything := view.MatchQuery{Mode: model.AnyMode, Counted: view.CountedOrNot, Paging: model.Paging{Limit: model.MaxLimit}}
		all := everyPage(t, l, everything, func() {})
		expect(t, "matches", len(all), 200)
		rated := slices.DeleteFunc(slices.Clone(all), func(m view.Match) bool { return m.Ladder == model.NoLadder })

		for mix := range 1 << 9 {
			m, q := rated[random.IntN(len(rated))], everything
			q.Counted = view.CountedOptions()[random.IntN(3)]
			for bit, set := range []func(){
				func() { q.Player = m.Lines[0].Name }, func() { q.SecondPlayer = m.Lines[1].Name }, func() { q.Clan = m.Lines[0].ClanTag },
				func() { q.Mode = m.Mode }, func() { q.Map = m.Map }, func() { q.ServerID = m.ServerID },
				func() { q.Ladder = []model.Ladder{m.Ladder, m.Ladder, model.ClanLadder}[mix%3] },
				func() { q.From = m.EndedAt }, func() { q.Until = m.EndedAt.Add(time.Duration(mix%5) * time.Second) },
			} {
				if mix>>bit&1 == 1 {
					set()
				}
			}
			want := ids(slices.DeleteFunc(slices.Clone(all), func(m view.Match) bool { return !passes(q, m) }))
			if got := ids(everyPage(t, l, q, func() {})); !slices.Equal(got, want) {
				t.Fatalf("%+v: got %v, want %v", q, got, want)
			}
		}
	})
}

func TestDatesFindMatchesThatArrivedOutOfOrder(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	l := open(w.Store)
	day := func(n int) time.Time { return model.Day(20000 + n).Time() }
	// A hundred a day, but match 2500 is of day 3 and match 7 is years ahead.
	past := make([]stats.Past, 3500)
	for i := range past {
		past[i] = statstest.Ended(day(i/100), w.Duel("a", 1, "b", 2))
	}
	past[2499].EndedAt, past[6].EndedAt = day(3), day(999)
	w.Backfill(past...)

	on := func(n int) []int64 {
		return ids(everyPage(t, l, view.MatchQuery{Mode: model.AnyMode, From: day(n), Until: day(n + 1)}, func() {}))
	}
	third := on(3)
	expect(t, "day 3", [...]int64{int64(len(third)), third[0], third[1], third[100]}, [...]int64{101, 2500, 400, 301})
	expect(t, "days 0, 24 and 34", [...]int{len(on(0)), len(on(24)), len(on(34))}, [...]int{99, 99, 100})
	expect(t, "far ahead", fmt.Sprint(on(999)), "[7]")
}
