package league_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
)

var evening = time.Date(2026, 3, 1, 18, 0, 0, 0, time.UTC)

func atMinute(minute int, report model.Report) stats.Past {
	return statstest.Ended(evening.Add(time.Duration(minute)*time.Minute), report)
}

// seriesText gives the series of a match as its kind, score and games.
func seriesText(t *testing.T, l *league.League, matchID int64) string {
	t.Helper()
	s, err := l.Series(t.Context(), matchID)
	if err != nil {
		return model.CodeOf(err).String()
	}
	var ids []int64
	for _, g := range s.Games {
		ids = append(ids, g.ID)
	}
	leader := s.Sides[0].ClanTag
	if leader == "" {
		leader = s.Sides[0].Players[0].Line.Name
	}
	return fmt.Sprintf("%s %s %d:%d %v", s.Kind, leader, s.Sides[0].Wins, s.Sides[1].Wins, ids)
}

func TestSeriesOfDuels(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		unranked := w.Duel("a", 1, "c", 0)
		unranked.ServerID = statstest.Unranked
		w.Backfill(
			atMinute(0, w.Duel("a", 10, "b", 5)),
			atMinute(5, w.Duel("c", 1, "d", 0)),
			atMinute(12, w.Duel("b", 20, "a", 7)),
			atMinute(20, unranked), // An invented match must not cut a series.
			atMinute(42, w.Duel("a", 3, "b", 3)),
			atMinute(55, w.Duel("b", 9, "a", 8)),
			atMinute(66, w.Duel("b", 9, "c", 8)),
			atMinute(77, w.Duel("a", 9, "b", 1)),
			atMinute(108, w.Duel("a", 9, "b", 2)))
		for id, want := range map[int64]string{
			1: "duels b 2:1 [1 3 5 6]", 6: "duels b 2:1 [1 3 5 6]", 2: "duels c 1:0 [2]", 4: "not_found",
			8: "duels a 1:0 [8]", 9: "duels a 1:0 [9]", 10: "not_found",
		} {
			expect(t, fmt.Sprint("match ", id), seriesText(t, l, id), want)
		}
		l.Now = func() time.Time { return evening.Add(80 * time.Minute) }
		s := must(l.Series(t.Context(), 3))
		expect(t, "over once b has played c", s.Over(), true)
		expect(t, "totals", fmt.Sprint(s.Record(), s.Sides[0].Totals.Frags, s.Sides[1].Totals.Frags, s.Games[0].Opponents[0].Score), "{2 1 1} 37 28 5")
		expect(t, "a single game shows none", must(l.Match(t.Context(), 8)).Series == nil, true)
		expect(t, "a game of one", must(l.Match(t.Context(), 5)).Series.ID(), 1)

		w.Write(func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), 1) })
		expect(t, "a link to its void first game", seriesText(t, l, 1), "duels b 2:0 [3 5 6]")
		expect(t, "the void game shows none", must(l.Match(t.Context(), 1)).Series == nil, true)
		w.Write(func(tx *store.Tx) error { return tx.MergeAccounts(t.Context(), w.Player("c"), w.Player("a"), evening) })
		expect(t, "merged", seriesText(t, l, 6), "duels b 3:1 [3 5 6 7 8]")

		w.Backfill(atMinute(90, w.Duel("b", 4, "a", 2)))
		expect(t, "a late one bridges a break", seriesText(t, l, 9), "duels b 4:2 [3 5 6 7 8 10 9]")
	})
}

func TestASeriesOfTeamsEndsWhenOneChanges(t *testing.T) {
	st := storetest.SQLite(t)
	w, l := statstest.New(t, st), open(st)
	ab, cd, ce := []string{"a", "b"}, []string{"c", "d"}, []string{"c", "e"}
	w.Backfill(
		atMinute(0, w.TeamGame(ab, cd)), atMinute(11, w.TeamGame(ab, cd)),
		atMinute(22, w.TeamGame(ce, ab)), atMinute(33, w.TeamGame(ce, ab)), atMinute(44, w.TeamGame(ce, ab)),
		atMinute(55, w.TeamGame(ab, cd)), atMinute(66, w.Duel("a", 2, "c", 1)))
	for id, want := range map[int64]string{2: "teams b 2:0 [1 2]", 4: "teams e 3:0 [3 4 5]", 6: "teams b 1:0 [6]", 7: "duels a 1:0 [7]"} {
		expect(t, fmt.Sprint("match ", id), seriesText(t, l, id), want)
	}
}

func TestAWarOutlastsSubstitutesAndASecondTeam(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		w.Clan("FR", "a", "b", "c", "d")
		w.Clan("LK", "k", "l")
		w.Clan("XY", "x", "y")
		lk, xy := []string{"k", "l"}, []string{"x", "y"}
		w.Backfill(
			atMinute(0, w.TeamGame(lk, []string{"a", "b"})), atMinute(5, w.TeamGame(xy, []string{"c", "d"})),
			atMinute(15, w.TeamGame([]string{"a", "b"}, lk)), atMinute(40, w.TeamGame([]string{"a", "c"}, lk)))
		expect(t, "war", seriesText(t, l, 3), "war FR 2:1 [1 3 4]")
		expect(t, "players", len(must(l.Series(t.Context(), 1)).Sides[0].Players), 3)

		for minutes, want := range map[int]string{70: "{{0 0 1} 1} false", 71: "{{1 0 1} 0} true"} {
			l.Now = func() time.Time { return evening.Add(time.Duration(minutes) * time.Minute) }
			expect(t, "record", fmt.Sprint(must(l.Clan(t.Context(), "fr")).Wars.Record, must(l.Series(t.Context(), 1)).Over()), want)
		}
	})
}

// The expected wars are known from how the games are made, and not from their times.
func TestWarRecordsAgreeWithTheirLists(t *testing.T) {
	st := storetest.SQLite(t)
	w, l := statstest.New(t, st), open(st)
	random, tags := rand.New(rand.NewPCG(3, 4)), []string{"A", "B", "C"}
	team := func(tag string) []string { return []string{tag + "1", tag + "2"} }
	for _, tag := range tags {
		w.Clan(tag, team(tag)...)
	}
	var games []stats.Past
	want, minute := map[view.WarOutcome][]string{}, 0
	for range 40 {
		rival, wins, losses := tags[1+random.IntN(2)], 0, 0
		for range 1 + random.IntN(4) {
			winners, losers := team("A"), team(rival)
			if minute += 1 + random.IntN(30); random.IntN(2) == 0 {
				wins++
			} else {
				winners, losers, losses = losers, winners, losses+1
			}
			games = append(games, atMinute(minute, w.TeamGame(winners, losers)))
		}
		minute += 30
		outcome := []view.WarOutcome{view.WarLost, view.WarDrawn, view.WarWon}[1+min(max(wins-losses, -1), 1)]
		for _, list := range []view.WarOutcome{outcome, view.AnyOutcome} {
			want[list] = slices.Insert(want[list], 0, fmt.Sprint(rival, wins, ":", losses))
		}
	}
	random.Shuffle(len(games), func(i, j int) { games[i], games[j] = games[j], games[i] })
	w.Backfill(games...)

	for outcome, wars := range want {
		var got []string
		query := view.WarQuery{Clan: "A", Outcome: outcome, Paging: model.Paging{Limit: 7}}
		for previous := ""; ; {
			page := must(l.Wars(t.Context(), query))
			expect(t, "count", page.Record.Of(outcome), int64(len(wars)))
			expect(t, "previous page", fmt.Sprint(page.HasPrevious, page.Previous), fmt.Sprint(query.Cursor != "", previous))
			for _, row := range page.Items {
				got = append(got, fmt.Sprint(row.Against, row.Games.Wins, ":", row.Games.Losses))
			}
			if previous, query.Cursor = query.Cursor, page.Next; page.Next == "" {
				break
			}
		}
		expect(t, "wars "+string(outcome), strings.Join(got, " "), strings.Join(wars, " "))
	}
	own, theirs := must(l.Wars(t.Context(), view.WarQuery{Clan: "A", Against: "B"})).Record, must(l.Clan(t.Context(), "B")).Wars.Record
	expect(t, "mirror", own.Record, model.Record{Wins: theirs.Losses, Draws: theirs.Draws, Losses: theirs.Wins})
}

func TestALongSeriesIsCut(t *testing.T) {
	st := storetest.SQLite(t)
	w, l := statstest.New(t, st), open(st)
	var games []stats.Past
	const earlier = 1020 // The series then starts in the index's first span, and ends after it.
	for i := range earlier {
		games = append(games, atMinute((i-earlier)*60, w.Duel("a", 9, "b", 1)))
	}
	for i := range view.MaxSeriesGames + 2 {
		games = append(games, atMinute(10*i, w.Duel("a", 9, "b", 1)))
	}
	w.Backfill(games...)
	expect(t, "first", len(must(l.Series(t.Context(), earlier+25)).Games), 25)
	expect(t, "second", seriesText(t, l, earlier+27), "duels a 2:0 [1046 1047]")
}

// BenchmarkWars reads the record of a clan that has played a best of three every day for nine years.
func BenchmarkWars(b *testing.B) {
	st := storetest.SQLite(b)
	w, l := statstest.New(b, st), open(st)
	team := func(clan int) []string { return []string{fmt.Sprint("a", clan), fmt.Sprint("b", clan)} }
	for clan := range 21 {
		w.Clan(fmt.Sprint("C", clan), team(clan)...)
	}
	var games []stats.Past
	for i := range 10_000 {
		games = append(games, atMinute((i/3-4000)*24*60+i%3*12, w.TeamGame(team(0), team(1+i/3%20))))
	}
	w.Backfill(games...)
	must(l.Series(b.Context(), 1))
	b.Run("record", func(b *testing.B) {
		for b.Loop() {
			must(l.Wars(b.Context(), view.WarQuery{Clan: "C0"}))
		}
	})
	b.Run("series", func(b *testing.B) {
		for b.Loop() {
			must(l.Series(b.Context(), 5000))
		}
	})
}
