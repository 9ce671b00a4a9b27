package league_test

import (
	"cmp"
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

// lineOf returns the line of a player, or of a clan's member with the best result, or nil.
func lineOf(m view.Match, player, clan string) *view.Line {
	for _, result := range []model.Result{model.Win, model.Draw, model.Loss, model.NoResult} {
		for _, l := range m.Lines {
			if l.AccountID != 0 && !l.Watcher && l.Result == result && (l.Name == player || clan != "" && l.ClanTag == clan) {
				return &l
			}
		}
	}
	return nil
}

// resultsFor returns the results that a query's Result is about: that of its first player or clan, or
// else everyone's. It reports false unless all its players and clans took part.
func resultsFor(q view.MatchQuery, m view.Match) (results []model.Result, ok bool) {
	for _, name := range slices.DeleteFunc([]string{q.Player, q.SecondPlayer}, func(s string) bool { return s == "" }) {
		if lineOf(m, name, "") == nil {
			return nil, false
		}
		results = append(results, lineOf(m, name, "").Result)
	}
	for _, tag := range slices.DeleteFunc([]string{q.Clan, q.SecondClan}, func(s string) bool { return s == "" }) {
		switch side := slices.IndexFunc(m.Sides, func(s view.Side) bool { return s.ClanTag == tag }); {
		case q.Ladder == model.ClanLadder && side >= 0:
			results = append(results, m.Sides[side].Result)
		case q.Ladder != model.ClanLadder && lineOf(m, "", tag) != nil:
			results = append(results, lineOf(m, "", tag).Result)
		default:
			return nil, false
		}
	}
	if len(results) > 0 {
		return results[:1], true
	}
	for _, l := range m.Lines {
		results = append(results, l.Result)
	}
	return results, true
}

// passes is what a filter means, written the slow and obvious way. Only a query with a Player has a SecondPlayer, and the same for clans.
func passes(q view.MatchQuery, m view.Match) bool {
	results, ok := resultsFor(q, m)
	if !ok {
		return false
	}
	rated := m.Unrated == model.Rated && (q.Player == "" || lineOf(m, q.Player, "").Forecast != nil)
	if q.Ladder == model.ClanLadder {
		rated = m.ClansUnrated == model.Rated
	}
	if q.Sides != 0 && q.SecondPlayer != "" {
		a, b := lineOf(m, q.Player, "").Team, lineOf(m, q.SecondPlayer, "").Team
		if m.Mode.Teams() && (a == "" || b == "") || (m.Mode.Teams() && a == b) != (q.Sides == view.SameSide) {
			return false
		}
	}
	return (q.Mode == model.AnyMode || q.Mode == m.Mode) && (q.Map == "" || q.Map == m.Map) && (q.ServerID == 0 || q.ServerID == m.ServerID) &&
		(q.Ladder == model.NoLadder || q.Ladder == m.Ladder || q.Ladder == model.ClanLadder && m.ClanMatch) &&
		(q.Kind == 0 || q.Kind == m.Kind) && (q.Source == 0 || (q.Source == view.FromRecord) == (m.Evidence == model.Recorded)) &&
		(q.Result == model.NoResult || slices.Contains(results, q.Result)) && (q.Rated == 0 || rated == (q.Rated == view.Yes)) &&
		(q.Counted == view.CountedOrNot || m.Counted == (q.Counted == view.OnlyCounted)) &&
		!m.EndedAt.Before(q.From) && (q.Until.IsZero() || m.EndedAt.Before(q.Until))
}

// queryNear returns a few filters, most of which a match passes.
func queryNear(random *rand.Rand, m view.Match) view.MatchQuery {
	q := view.MatchQuery{Mode: model.AnyMode, Counted: view.CountedOptions()[random.IntN(3)], Paging: model.Paging{Limit: model.MaxLimit}}
	first, other := m.Sides[0].Lines[0], m.Sides[random.IntN(2)].Lines[0]
	for _, set := range []func(){
		func() { q.Player = first.Name },
		func() { q.Player, q.SecondPlayer, q.Sides = first.Name, other.Name, view.Sides(random.IntN(3)) },
		func() { q.Clan = first.ClanTag },
		func() { q.Clan, q.SecondClan = cmp.Or(first.ClanTag, other.ClanTag), other.ClanTag },
		func() { q.Mode = m.Mode }, func() { q.Map = m.Map }, func() { q.ServerID = m.ServerID }, func() { q.Kind = m.Kind },
		func() { q.Ladder = m.Ladder }, func() { q.Ladder = model.ClanLadder },
		func() { q.Result = other.Result }, func() { q.Rated = view.YesNo(1 + random.IntN(2)) }, func() { q.Source = view.SourceOf(m.Evidence) },
		func() { q.From = m.EndedAt }, func() { q.Until = m.EndedAt.Add(time.Duration(random.IntN(5)) * time.Second) },
	} {
		if random.IntN(4) == 0 {
			set()
		}
	}
	return q
}

func TestEveryMixOfFilters(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		must(demo.Generate(t.Context(), st, demo.Config{Matches: 200, Seed: 1, Now: time.Now()}))
		l, random := open(st), rand.New(rand.NewPCG(1, 1))
		all := everyPage(t, l, view.MatchQuery{Mode: model.AnyMode, Counted: view.CountedOrNot}, func() {})
		if len(all) < 200 {
			t.Fatalf("%d matches", len(all))
		}
		rated := slices.DeleteFunc(slices.Clone(all), func(m view.Match) bool { return m.Ladder == model.NoLadder })

		filled := 0
		for range 600 {
			q := queryNear(random, rated[random.IntN(len(rated))])
			want := ids(slices.DeleteFunc(slices.Clone(all), func(m view.Match) bool { return !passes(q, m) }))
			if got := ids(everyPage(t, l, q, func() {})); !slices.Equal(got, want) {
				t.Fatalf("%+v: got %v, want %v", q, got, want)
			}
			if q.Limit = 1; must(l.History(t.Context(), q)).Tally.Matches != int64(len(want)) {
				t.Fatalf("%+v: the tally is not %d", q, len(want))
			}
			filled += min(len(want), 1)
		}
		if filled < 200 {
			t.Errorf("only %d of the lists had a match", filled)
		}
	})
}

func TestCountStopsAtItsLimit(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	past := make([]stats.Past, view.MostCounted)
	for i := range past {
		past[i] = statstest.Ended(time.Now(), w.Duel("a", 1, "b", 2))
	}
	w.Backfill(past...)
	w.Record(w.Duel("a", 2, "c", 1))
	l := open(w.Store)
	if h := must(l.History(t.Context(), view.MatchQuery{Player: "a", Mode: model.AnyMode})); h.Tally != nil || h.Items[0].ID != view.MostCounted+1 {
		t.Errorf("got %+v, from match %d", h.Tally, h.Items[0].ID)
	}
	expect(t, "tally", *must(l.History(t.Context(), view.MatchQuery{Player: "b", Mode: model.AnyMode})).Tally,
		view.Tally{Matches: view.MostCounted, Record: model.Record{Wins: view.MostCounted}})
	expect(t, "head to head", must(l.Versus(t.Context(), "a", "b")).Duels, model.Record{Losses: view.MostCounted})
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
	back := must(l.History(t.Context(), view.MatchQuery{Mode: model.AnyMode, From: day(3), Until: day(4), Paging: model.Paging{Limit: 1, Cursor: "400"}}))
	expect(t, "the page before", back.Previous, "2500")
	expect(t, "far ahead", fmt.Sprint(on(999)), "[7]")
}
