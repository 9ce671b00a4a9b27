package league_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/view"
)

// site is a league's answers about its matches.
type site struct {
	Matches []view.Match
	Players []view.Profile
	Versus  []view.Versus
	Clans   []view.ClanProfile
	Ladders []view.LadderBoard
	Boards  []view.TotalsBoard
	Maps    []view.MapProfile
	Servers []view.Activity
}

func readSite(t *testing.T, l *league.League) (s site) {
	t.Helper()
	ctx := t.Context()
	s.Matches = everyPage(t, l, view.MatchQuery{Mode: model.AnyMode, Counted: view.CountedOrNot, Paging: model.Paging{Limit: model.MaxLimit}}, func() {})
	for i := range statstest.OddPlayers {
		s.Players = append(s.Players, must(l.Player(ctx, statstest.OddName(i))))
		s.Versus = append(s.Versus, must(l.Versus(ctx, statstest.OddName(i), statstest.OddName(3))))
	}
	for _, row := range must(l.Clans(ctx, model.Paging{})).Items {
		s.Clans = append(s.Clans, must(l.Clan(ctx, row.Clan.Tag)))
	}
	for _, ladder := range model.Ladders() {
		for _, unranked := range []bool{false, true} {
			s.Ladders = append(s.Ladders, must(l.Ladder(ctx, view.LadderQuery{Ladder: ladder, Unranked: unranked})))
		}
	}
	for _, by := range model.Metrics {
		for _, period := range model.Periods() {
			s.Boards = append(s.Boards, must(l.Totals(ctx, view.TotalsQuery{By: by, Mode: model.AnyMode, Period: period})))
		}
	}
	for _, row := range must(l.Maps(ctx, view.MapQuery{Mode: model.AnyMode})).Items {
		s.Maps = append(s.Maps, must(l.Map(ctx, row.Name)))
	}
	for _, row := range must(l.Servers(ctx, view.ServerQuery{})).Items {
		s.Servers = append(s.Servers, must(l.Server(ctx, row.Server.ID)).Activity)
	}
	return s
}

// flaw returns what no match may show, or "".
func flaw(m view.Match) string {
	seen := make(map[int64]bool)
	for i, side := range m.Sides {
		if i > 0 && side.Result == model.Win {
			return "the winner is not first"
		}
		for _, line := range side.Lines {
			if line.AccountID != 0 && seen[line.AccountID] {
				return line.Name + " is on two sides"
			}
			if seen[line.AccountID] = true; line.Result != side.Result {
				return line.Name + " has another result than the side"
			}
		}
	}
	if m.Ladder != model.NoLadder && slices.ContainsFunc(m.Lines, func(l view.Line) bool { return l.Presence == model.Playing && l.Forecast == nil }) {
		return "it fits a ladder without everyone who played"
	}
	return ""
}

func TestOddGamesAddUp(t *testing.T) {
	const games = 400
	eachLeague(t, func(t *testing.T, w *statstest.World, l *league.League) {
		name := statstest.OddName
		w.Clan("Even", name(0), name(2), name(6))
		w.Clan("Odd", name(1), name(3), name(5))
		w.Clan("Third", name(4))
		now := time.Now()
		l.Now = func() time.Time { return now }
		random := rand.New(rand.NewPCG(1, 1))
		for i := range games {
			report := w.OddGame(random)
			if i%10 != 0 || report.Board == nil {
				w.Record(report)
			} else if err := w.Stats.Observe(t.Context(), report.ServerID, report.Board); err != nil {
				t.Fatal(err)
			}
			if i%7 == 0 {
				must(l.Home(t.Context()))
			}
		}

		live := readSite(t, l)
		sums, kinds := make(map[string]model.Totals), make(map[model.Unrated]bool)
		for _, m := range live.Matches {
			if why := flaw(m); why != "" {
				t.Errorf("match %d: %s", m.ID, why)
			}
			kinds[m.Unrated] = true
			for _, line := range m.Lines {
				if sum := sums[line.Name]; m.Counted && line.AccountID != 0 && !line.Watcher {
					sum.Add(line.Totals(line.Result))
					sums[line.Name] = sum
				}
			}
		}
		if !kinds[model.Rated] || len(kinds) < 12 || live.Clans[0].Ladders == nil {
			t.Errorf("the games are too much alike: %v", kinds)
		}
		for _, p := range live.Players {
			expect(t, p.Account.Name, p.Totals, sums[p.Account.Name])
		}

		w.Write(func(tx *store.Tx) error { return tx.RequestRebuild(t.Context()) })
		restarted := open(w.Store)
		restarted.Now = l.Now
		if diff := cmp.Diff(live, readSite(t, restarted), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("a recomputation and a restart changed the answers: %s", diff)
		}
	})
}
