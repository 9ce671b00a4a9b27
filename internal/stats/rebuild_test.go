package stats_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/summary"
)

const seasonPlayers = 8

// season returns the same mix of duels, team games and clan matches on both servers for any world.
func season(w *statstest.World, games int) []model.Report {
	w.SetTime(noon)
	w.Clan("A", "p0", "p1", "p2")
	w.Clan("B", "p3", "p4", "p5")
	random := rand.New(rand.NewPCG(7, 7))
	reports := make([]model.Report, games)
	for i := range reports {
		var p []string
		for _, n := range random.Perm(seasonPlayers) {
			p = append(p, fmt.Sprint("p", n))
		}
		switch random.IntN(4) {
		case 0:
			reports[i] = w.TeamGame(p[:3], p[3:6])
		case 1:
			reports[i] = w.TeamGame([]string{"p0", "p1"}, []string{"p3", "p4"})
		default:
			reports[i] = w.Duel(p[0], random.IntN(5), p[1], random.IntN(5))
		}
		reports[i].ServerID = 1 + random.Int64N(2)
	}
	return reports
}

func mustEqual(t *testing.T, want, got statstest.Figures) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func state(t *testing.T, w *statstest.World) store.Figures {
	t.Helper()
	figures, err := w.Store.Figures(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return figures
}

func TestRebuildEqualsAFreshDatabase(t *testing.T) {
	const games = 200
	rank := func(w *statstest.World) {
		w.Write(func(tx *store.Tx) error {
			return tx.SetServerRanked(t.Context(), statstest.Unranked, true, time.Time{})
		})
	}
	fresh := statstest.New(t, storetest.SQLite(t))
	rank(fresh)
	for _, report := range season(fresh, games) {
		fresh.Record(report)
	}
	want := fresh.Figures()

	eachWorld(t, func(t *testing.T, w *statstest.World) {
		reports := season(w, games)
		for _, report := range reports[:games/2] {
			w.Record(report)
		}
		// The other half arrives while the server is ranked, unranked and ranked again.
		played := make(chan error)
		go func() {
			var err error
			for _, report := range reports[games/2:] {
				_, failure := w.Stats.Record(t.Context(), report)
				err = errors.Join(err, failure)
			}
			played <- err
		}()
		rank(w)
		w.Write(func(tx *store.Tx) error {
			return tx.SetServerRanked(t.Context(), statstest.Unranked, false, time.Time{})
		})
		if w.Figures().Matches[slices.IndexFunc(reports, func(r model.Report) bool { return r.ServerID == statstest.Unranked })].Effect.Counted {
			t.Error("unranking changed nothing")
		}
		rank(w)
		if err := <-played; err != nil {
			t.Fatal(err)
		}
		mustEqual(t, want, w.Figures())
	})
}

func TestVoidMatchLeavesNoTrace(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		w.Record(w.Duel("pix", 9, "miu", 5))
		before := w.Figures()
		id := w.Record(w.Duel("pix", 0, "miu", 50))
		w.Write(func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), id) })
		after := w.Figures()
		after.Matches = after.Matches[:1]
		mustEqual(t, before, after)
		for id, want := range map[int64]model.Code{id: model.Conflict, 99: model.NotFound} {
			if err := w.Store.Write(t.Context(), func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), id) }); model.CodeOf(err) != want {
				t.Errorf("voiding match %d: got %v, want %v", id, err, want)
			}
		}
	})
}

func TestAbandonedRebuildIsTakenOverAndSwept(t *testing.T) {
	eachWorldAt(t, func(t *testing.T, w *statstest.World, location string) {
		w.SetTime(noon)
		w.Record(w.Duel("pix", 9, "miu", 5))
		want := w.Figures()
		// What a process leaves that was killed halfway, under a clock that was far ahead.
		w.Write(func(tx *store.Tx) error {
			f, err := tx.Figures(t.Context())
			f.Requests, f.Building, f.Heartbeat = f.Requests+1, store.Generation(tx.Revision()), noon.AddDate(1, 0, 0).Unix()
			return errors.Join(err, tx.SaveFigures(t.Context(), f),
				tx.SaveSummaries(t.Context(), f.Building, summary.Set{summary.MapUsage.Of(77): &summary.Usage{Players: 1}}))
		})
		mustEqual(t, want, w.Figures())

		generations := func() (count int) {
			const query = `SELECT COUNT(*) FROM (SELECT generation FROM summaries UNION SELECT generation FROM verdicts
				UNION SELECT generation FROM pairings UNION SELECT generation FROM player_totals UNION SELECT generation FROM player_ratings
				UNION SELECT generation FROM match_packs) AS g`
			if err := storetest.SQL(t, location).QueryRow(query).Scan(&count); err != nil {
				t.Fatal(err)
			}
			return count
		}
		if n := generations(); n != 3 {
			t.Errorf("%d generations, want the replaced one kept for now", n)
		}
		w.SetTime(noon.Add(time.Minute))
		w.Write(func(*store.Tx) error { return nil })
		if n, f := generations(), state(t, w); n != 1 || f.Oldest != f.Generation {
			t.Errorf("%d generations a minute later, in the state %+v", n, f)
		}
		mustEqual(t, want, w.Figures())
	})
}

func TestDeletedMatchLeavesAGapAndItsID(t *testing.T) {
	eachWorldAt(t, func(t *testing.T, w *statstest.World, location string) {
		for frags := range 4 {
			w.Record(w.Duel("pix", 10<<frags, "miu", 5))
		}
		storetest.Exec(t, location, "DELETE FROM matches WHERE id IN (2, 4)", "DELETE FROM match_players WHERE match_id IN (2, 4)")
		w.Write(func(tx *store.Tx) error { return tx.RequestRebuild(t.Context()) })
		if id, frags := w.Record(w.Duel("pix", 1, "miu", 5)), w.Totals("pix").Frags; id != 5 || frags != 10+40+1 {
			t.Errorf("the next match is %d, and pix has %d frags", id, frags)
		}
	})
}

// A report that meets a damaged summary is stored all the same, and entered once that is repaired.
func TestEachKindOfSummaryIsRepaired(t *testing.T) {
	const games = 60
	whole := statstest.New(t, storetest.SQLite(t))
	for _, report := range season(whole, games) {
		whole.Record(report)
	}
	want := whole.Figures()

	eachWorldAt(t, func(t *testing.T, w *statstest.World, location string) {
		reports := season(w, games)
		for _, report := range reports[:games/2] {
			w.Record(report)
		}
		before := state(t, w).Generation
		storetest.Exec(t, location, "UPDATE summaries SET body = SUBSTR(body, 1, LENGTH(body) - 1)")
		for _, report := range reports[games/2:] {
			w.Record(report)
		}
		w.Write(func(*store.Tx) error { return nil })

		// Those that no later match touched are left for their first reader.
		err := w.Store.EachSummary(t.Context(), before, summary.PlayerRecent, summary.PairDuels, func(summary.Key, summary.Summary) {})
		if damage, ok := errors.AsType[*store.DamagedError](err); ok {
			_, err = stats.Repair(t.Context(), w.Store, before, damage.Keys)
		}
		if err != nil || state(t, w).Generation != before {
			t.Errorf("got %v and %+v, want no rebuild", err, state(t, w))
		}
		mustEqual(t, want, w.Figures())
	})
}

func TestStoppedServiceRefuses(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	service := stats.New(w.Store, slog.New(slog.DiscardHandler))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := service.Run(ctx); err != nil {
		t.Fatal(err)
	}
	if _, err := service.Record(t.Context(), w.Duel("pix", 9, "miu", 5)); model.CodeOf(err) != model.Unavailable {
		t.Errorf("got %v", err)
	}
}
