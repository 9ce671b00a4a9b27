package league_test

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
)

func eachLeagueAt(t *testing.T, test func(t *testing.T, w *statstest.World, l *league.League, location string)) {
	t.Helper()
	storetest.EachLocation(t, func(t *testing.T, location string) {
		st := storetest.Open(t, location)
		test(t, statstest.New(t, st), open(st), location)
	})
}

func TestDamageIsRepairedUnseen(t *testing.T) {
	// A player's two summaries have the kinds 0 and 4.
	const ofFirstPlayer = " WHERE id IN (1, (4 << 59) + 1)"
	for name, c := range map[string]struct {
		damage  string
		rebuilt bool
	}{
		"a byte short":      {damage: "UPDATE summaries SET body = SUBSTR(body, 1, LENGTH(body) - 1)" + ofFirstPlayer},
		"deleted":           {damage: "DELETE FROM summaries", rebuilt: true},
		"every one emptied": {damage: "UPDATE summaries SET body = ''"},
		"a verdict":         {damage: "UPDATE verdicts SET detail = 'x' WHERE match_id = 3", rebuilt: true},
	} {
		t.Run(name, func(t *testing.T) {
			eachLeagueAt(t, func(t *testing.T, w *statstest.World, l *league.League, location string) {
				name := statstest.OddName
				w.Clan("Even", name(0), name(2))
				w.Clan("Odd", name(1), name(3))
				for i := range statstest.OddPlayers {
					w.Record(w.Duel(name(i), 9, name((i+3)%statstest.OddPlayers), i))
				}
				w.Record(w.TeamGame([]string{name(0), name(2)}, []string{name(1), name(3)}))
				want, before := readSite(t, l), must(w.Store.Figures(t.Context()))

				storetest.Exec(t, location, c.damage)
				if c.rebuilt {
					expect(t, "its page meanwhile", must(l.Match(t.Context(), 3)).Sides[0].Result, model.Win)
					must(l.Player(t.Context(), name(0)))
					w.Write(func(*store.Tx) error { return nil })
				}
				if diff := cmp.Diff(want, readSite(t, open(w.Store)), cmpopts.EquateEmpty()); diff != "" {
					t.Error(diff)
				}
				expect(t, "rebuilt", must(w.Store.Figures(t.Context())).Requests != before.Requests, c.rebuilt)
			})
		})
	}
}

func TestEditsInSQLAreFollowed(t *testing.T) {
	eachLeagueAt(t, func(t *testing.T, w *statstest.World, l *league.League, location string) {
		ctx, now := t.Context(), time.Now()
		l.Now = func() time.Time { return now }
		w.Clan("Kept", "a", "b")
		w.Clan("Gone", "c", "d")
		war := w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
		must(l.Home(ctx))

		storetest.Exec(t, location, "DELETE FROM clans WHERE tag = 'Gone'", "DELETE FROM accounts WHERE name = 'd'")
		w.Clan("Next", "e")
		l = league.New(w.Store, account.NewDirectory(w.Store, slog.New(slog.DiscardHandler)))
		l.Now = func() time.Time { return now }
		next := must(l.Clan(ctx, "Next"))
		expect(t, "the next clan", fmt.Sprint(next.Clan.ID, len(next.Members), next.Totals.Matches), "3 1 0")
		e := must(l.Player(ctx, "e"))
		expect(t, "the next account", fmt.Sprint(e.Account.ID, e.Totals.Matches), "5 0")
		expect(t, "board", fragBoard(t, l, view.TotalsQuery{By: model.ByFrags, Mode: model.AnyMode}), "1.b=51 2.a=50 3.c=5")
		expect(t, "ladder", must(l.Ladder(ctx, view.LadderQuery{Ladder: model.ClanLadder, Unranked: true})).Total, 1)
		losers := must(l.Match(ctx, war)).Sides[1]
		expect(t, "the match", fmt.Sprint(losers.ClanTag, losers.Lines[0].Name, losers.Lines[1].Name), view.GonePlayer+"c")

		// A snapshot that is in use sees a removal with the next change, and an edit within a minute.
		storetest.Exec(t, location, "DELETE FROM clans WHERE tag = 'Next'")
		w.Player("f")
		expect(t, "removed", model.CodeOf(failure(l.Clan(ctx, "Next"))), model.NotFound)
		storetest.Exec(t, location, "UPDATE clans SET tag = 'New', tag_key = 'new'", "UPDATE maps SET name = 'renamed'", "DELETE FROM servers WHERE id = 2")
		now = now.Add(time.Minute)
		expect(t, "edited", must(l.Clan(ctx, "New")).Totals.Wins, 1)
		expect(t, "map", must(l.Map(ctx, "renamed")).Matches, 1)
		expect(t, "old names", [...]model.Code{model.CodeOf(failure(l.Clan(ctx, "Kept"))), model.CodeOf(failure(l.Server(ctx, 2)))},
			[...]model.Code{model.NotFound, model.NotFound})
	})
}
