package league_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
)

func open(st *store.Store) *league.League {
	return league.New(st, account.NewDirectory(st, slog.New(slog.DiscardHandler)))
}

func eachLeague(t *testing.T, test func(*testing.T, *statstest.World, *league.League)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, st *store.Store) { test(t, statstest.New(t, st), open(st)) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func fragBoard(t *testing.T, l *league.League, query view.TotalsQuery) string {
	t.Helper()
	var rows []string
	for _, row := range must(l.Totals(t.Context(), query)).Items {
		rows = append(rows, fmt.Sprint(row.Rank, ".", row.Account.Name, "=", row.Totals.Frags))
	}
	return strings.Join(rows, " ")
}

func TestTotalsBoardsFollowEveryChange(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		now := time.Now()
		l.Now = func() time.Time { return now }
		all := view.TotalsQuery{By: model.ByFrags, Mode: model.AnyMode}
		with := func(change func(*view.TotalsQuery)) string {
			query := all
			change(&query)
			return fragBoard(t, l, query)
		}
		expect(t, "empty", fragBoard(t, l, all), "")

		w.Backfill(
			statstest.Ended(now.AddDate(0, 0, -30), w.Duel("a", 100, "b", 1)),
			statstest.Ended(now.AddDate(0, 0, -6), w.Duel("c", 10, "d", -3)))
		expect(t, "backfilled", fragBoard(t, l, all), "1.a=100 2.c=10 3.b=1 4.d=-3")
		w.Record(w.Game(model.ModeEffic, "ot", statstest.Line{Player: "b", Frags: 9}))
		expect(t, "tie", fragBoard(t, l, all), "1.a=100 2.b=10 2.c=10 4.d=-3")
		expect(t, "mode", with(func(q *view.TotalsQuery) { q.Mode = model.ModeEffic }), "1.b=9")
		expect(t, "month", with(func(q *view.TotalsQuery) { q.Period = model.Month }), "1.c=10 2.b=9 3.d=-3")
		expect(t, "find", with(func(q *view.TotalsQuery) { q.Find = "C" }), "2.c=10 4.d=-3")
		expect(t, "too few for a ratio", with(func(q *view.TotalsQuery) { q.By = model.ByKD }), "")

		week := func(q *view.TotalsQuery) { q.Period = model.Week }
		expect(t, "week", with(week), "1.c=10 2.b=9 3.d=-3")
		now = now.AddDate(0, 0, 1)
		expect(t, "week, tomorrow", with(week), "1.b=9")

		a := w.Player("a")
		w.Write(func(tx *store.Tx) error { return tx.SetBanned(t.Context(), a, true, time.Now()) })
		expect(t, "ban", fragBoard(t, l, all), "1.b=10 1.c=10 3.d=-3")
		w.Write(func(tx *store.Tx) error { return tx.SetServerRanked(t.Context(), statstest.Ranked, false, time.Time{}) })
		expect(t, "unrank", fragBoard(t, l, all), "")
		expect(t, "why", must(l.Match(t.Context(), 1)).Unrated, model.UnratedServer)
	})
}

func TestRankIsEarnedAndLost(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		standing := func() view.RatingHistory { return must(l.Player(t.Context(), "A")).Ladders[0] }
		names := []string{"a", "b", "c", "d"}
		for round := range 5 {
			for i, winner := range names {
				for _, loser := range names[i+1:] {
					w.Record(w.Duel(winner, 9, loser, 8+2*(round%2)))
				}
			}
			if round == 0 {
				expect(t, "after three games", standing().Missing, model.Missing{Games: 7, Unsettled: true})
				expect(t, "peak", standing().Peak, nil)
			}
		}
		ladder := must(l.Ladder(t.Context(), view.LadderQuery{Ladder: model.InstaDuel, Find: "a"}))
		got := standing()
		if got.Rank == 0 || got.Rank != ladder.Items[0].Rank || got.Ranked != ladder.Total || got.Peak == nil || ladder.Unranked {
			t.Errorf("the profile has %+v and the ladder %+v", got.Standing, ladder)
		}
		expect(t, "record", got.Record, model.Record{Wins: 9, Losses: 6})
		expect(t, "change", got.Change, got.Rating-1500)

		l.Now = func() time.Time { return time.Now().AddDate(0, 0, 61) }
		if idle := standing(); idle.Rank != 0 || !idle.Missing.Idle || idle.Deviation <= got.Deviation || idle.Change != 0 {
			t.Errorf("after two idle months: %+v", idle.Standing)
		}
		expect(t, "unranked", must(l.Ladder(t.Context(), view.LadderQuery{Ladder: model.InstaDuel, Unranked: true})).Total, 4)
	})
}

func TestVersusMirrors(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		w.Record(w.Duel("a", 9, "b", 5))
		w.Record(w.Duel("a", 9, "b", 5))
		w.Record(w.Duel("a", 5, "b", 5))
		w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
		w.Record(w.TeamGame([]string{"b", "c"}, []string{"a", "d"}))
		elsewhere := w.TeamGame([]string{"b", "c"}, []string{"a", "d"})
		elsewhere.ServerID = statstest.Unranked
		w.Record(elsewhere)

		ab, ba := must(l.Versus(t.Context(), "a", "b")), must(l.Versus(t.Context(), "b", "a"))
		expect(t, "a's", [...]model.Record{ab.Duels, ab.Maps[0].Record, ab.With, ab.Against},
			[...]model.Record{{Wins: 2, Draws: 1}, {Wins: 2, Draws: 1}, {Wins: 1}, {Losses: 1}})
		expect(t, "b's", [...]model.Record{ba.Duels, ba.Ladders[0].Record, ba.With, ba.Against},
			[...]model.Record{{Losses: 2, Draws: 1}, {Losses: 2, Draws: 1}, {Wins: 1}, {Wins: 1}})
		expect(t, "frags", [2]int64{ab.DuelsA.Frags, ba.DuelsA.Frags}, [2]int64{23, 15})
		expect(t, "strip", [2]model.Result{ab.Form[0].Result, ba.Form[0].Result}, [2]model.Result{model.Win, model.Loss})
		expect(t, "rival", must(l.Player(t.Context(), "b")).Rivals[0], view.Rival{Name: "a", Record: ba.Duels})
	})
}

func TestMatchKeepsTheClansOfItsDay(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		w.Clan("Old", "a", "b")
		w.Clan("Foe", "c", "d")
		war := w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
		w.Clan("New", "a")
		mixed := w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))

		side := must(l.Match(t.Context(), war)).Sides[0]
		if side.ClanTag != "Old" || side.Lines[1].ClanTag != "Old" || side.ClanForecast.After <= 1500 || side.Score != 101 {
			t.Errorf("the winners of the clan match are %+v", side)
		}
		expect(t, "mixed team", must(l.Match(t.Context(), mixed)).ClanMatch, false)
		old := must(l.Clan(t.Context(), "OLD"))
		expect(t, "members", len(old.Members), 1)
		expect(t, "rival", old.Rivals[0], view.Rival{Name: "Foe", Record: model.Record{Wins: 1}})

		var tags []string
		for _, row := range must(l.Clans(t.Context(), model.Paging{})).Items {
			tags = append(tags, row.Clan.Tag)
		}
		expect(t, "clans", strings.Join(tags, " "), "Old Foe New")
	})
}

func TestOnlookerFromAThirdClan(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		w.Clan("Won", "a", "b")
		w.Clan("Lost", "c", "d")
		w.Clan("Third", "e")
		report := w.TeamGame([]string{"a", "b"}, []string{"c", "d", "e"})
		report.Board.Players[4].Spectator = true
		expect(t, "clan match", must(l.Match(t.Context(), w.Record(report))).ClanMatch, true)

		count := func(clan string, ladder model.Ladder) int {
			return len(must(l.Matches(t.Context(), view.MatchQuery{Clan: clan, Ladder: ladder, Mode: model.AnyMode})).Items)
		}
		expect(t, "matches", [...]int{count("Lost", model.ClanLadder), count("Third", model.ClanLadder), count("Third", model.NoLadder)}, [...]int{1, 0, 1})
		expect(t, "the third clan's totals", must(l.Clan(t.Context(), "Third")).Totals, model.Totals{})
	})
}

func TestMapsAndServers(t *testing.T) {
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		for i := range 5 {
			w.Record(w.Duel("a", 10+i%3, "b", 11))
		}
		w.Record(w.Duel("c", 1, "b", 2))
		elsewhere := w.Game(model.ModeFFA, "invented", statstest.Line{Player: "a", Frags: 999})
		elsewhere.ServerID = statstest.Unranked
		w.Record(elsewhere)

		ot := must(l.Map(t.Context(), "ot"))
		expect(t, "map", [...]int64{ot.Matches, ot.Players, int64(len(ot.Leaders)), ot.Leaders[0].Totals.Wins}, [...]int64{6, 3, 2, 3})
		expect(t, "record", ot.HighScores[0], view.HighScore{Name: "a", Mode: model.ModeInsta, Value: 12, MatchID: 3})
		w.Write(func(tx *store.Tx) error { return tx.SetBanned(t.Context(), w.Player("a"), true, time.Now()) })
		expect(t, "record after a ban", must(l.Map(t.Context(), "ot")).HighScores[0], view.HighScore{Name: "b", Mode: model.ModeInsta, Value: 11, MatchID: 1})
		maps := must(l.Maps(t.Context(), view.MapQuery{Mode: model.AnyMode})).Items
		expect(t, "maps with counted matches", len(maps), 1)
		expect(t, "main mode", maps[0].MainMode, model.ModeInsta)

		backyard := must(l.Server(t.Context(), statstest.Unranked))
		expect(t, "unranked server", [...]int64{backyard.MatchesThisWeek, int64(len(backyard.Leaders))}, [...]int64{1, 0})
		expect(t, "regular", must(l.Server(t.Context(), statstest.Ranked)).Leaders[0].Account.Name, "b")
	})
}

func TestRefusals(t *testing.T) {
	eachLeague(t, func(t *testing.T, _ *statstest.World, l *league.League) {
		ctx := t.Context()
		for want, errs := range map[model.Code][]error{
			model.NotFound: {
				failure(l.Player(ctx, "x")), failure(l.Clan(ctx, "x")), failure(l.Map(ctx, "x")), failure(l.Match(ctx, 1)),
				failure(l.Server(ctx, 9)), failure(l.Matches(ctx, view.MatchQuery{SecondPlayer: "x"})),
				failure(l.Log(ctx, view.LogQuery{Clan: "x"})),
			},
			model.Invalid: {
				failure(l.Totals(ctx, view.TotalsQuery{By: "x"})), failure(l.Totals(ctx, view.TotalsQuery{By: model.ByKD, Mode: 23})),
				failure(l.Servers(ctx, view.ServerQuery{Paging: model.Paging{Cursor: "NaN_1"}})), failure(l.Matches(ctx, view.MatchQuery{Paging: model.Paging{Cursor: "-1"}})),
			},
		} {
			for i, err := range errs {
				expect(t, fmt.Sprint(want, i), model.CodeOf(err), want)
			}
		}
	})
}

func failure[T any](_ T, err error) error { return err }
