package stats_test

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

func eachWorld(t *testing.T, test func(*testing.T, *statstest.World)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, st *store.Store) { test(t, statstest.New(t, st)) })
}

// eachWorldAt is eachWorld for a test that also needs the database's location.
func eachWorldAt(t *testing.T, test func(t *testing.T, w *statstest.World, location string)) {
	t.Helper()
	storetest.EachLocation(t, func(t *testing.T, location string) { test(t, statstest.New(t, storetest.Open(t, location)), location) })
}

// noon is a time at which no test crosses midnight.
var noon = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

func TestReportIsStoredWithItsTotals(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		w.Record(model.Report{ServerID: statstest.Ranked, Mode: 5, Map: "Ärger", Vouched: true, Rows: []model.ReportRow{
			{AccountID: w.Player("pix"), Score: model.Score{Frags: -2, Deaths: 4}},
			{AccountID: w.Player("miu"), Score: model.Score{Frags: 2, Damage: 240, ShotDamage: 120}},
		}})
		m := w.Figures().Matches[0]
		want := []model.Participant{
			{AccountID: 2, Score: model.Score{Frags: 2, Damage: 240, ShotDamage: 120}, Accuracy: 200},
			{AccountID: 1, Score: model.Score{Frags: -2, Deaths: 4}},
		}
		if diff := cmp.Diff(want, m.Players); diff != "" || m.Map != "Ärger" {
			t.Errorf("on %q: %s", m.Map, diff)
		}
		if got := w.Figures().Totals[model.PlayerOf(1)][5]; got != (model.Totals{Matches: 1, Losses: 1, Frags: -2, Deaths: 4}) {
			t.Errorf("pix has %+v", got)
		}
	})
}

func TestRepeatsAreStoredOnce(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		report, other := w.Duel("pix", 9, "miu", 5), w.Duel("pix", 9, "miu", 5)
		w.Backfill(statstest.Ended(time.Now().Add(-6*time.Minute), report))

		again := report
		again.Board, again.Rows = nil, []model.ReportRow{report.Rows[1], report.Rows[0]}
		var wg sync.WaitGroup
		for _, r := range []model.Report{report, again, report, again} {
			wg.Go(func() {
				if id, err := w.Stats.Record(t.Context(), r); id != 2 || err != nil {
					t.Errorf("got match %d and %v, want match 2", id, err)
				}
			})
		}
		wg.Wait()
		if id, n := w.Record(other), w.Totals("pix").Matches; id != 3 || n != 3 {
			t.Errorf("another game in the same second is match %d, and pix has %d", id, n)
		}
	})
}

func TestFullServerReports(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		lines := make([]statstest.Line, 128)
		for i := range lines {
			lines[i] = statstest.Line{Player: fmt.Sprint("p", i), Frags: i}
		}
		w.Record(w.Game(model.ModeFFA, "ot", lines...))
		if players := w.Figures().Matches[0].Players; len(players) != 128 || players[0].Nick != "p127" || w.Totals("p5").Frags != 5 {
			t.Errorf("got %+v", players)
		}
	})
}

func TestBadReportsAreRefused(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	for name, spoil := range map[string]func(*model.Report){
		"mode":      func(r *model.Report) { r.Mode = 99 },
		"map":       func(r *model.Report) { r.Map = "a\nb" },
		"no rows":   func(r *model.Report) { r.Rows = nil },
		"huge":      func(r *model.Report) { r.Rows[0].Frags = 1 << 30 },
		"same name": func(r *model.Report) { r.Rows[0].AccountID = r.Rows[1].AccountID },
	} {
		report := w.Duel("pix", 9, "miu", 5)
		spoil(&report)
		if _, err := w.Stats.Record(t.Context(), report); model.CodeOf(err) != model.Invalid {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRefusedReportIsNeverStored(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		report := w.Duel("pix", 9, "miu", 5)
		w.Write(func(*store.Tx) error {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			defer cancel()
			if _, err := w.Stats.Record(ctx, report); model.CodeOf(err) != model.Unavailable {
				t.Errorf("got %v while the database was held", err)
			}
			return nil
		})
		if id := w.Record(w.Duel("pix", 1, "miu", 2)); id != 1 {
			t.Errorf("the next report is match %d", id)
		}
	})
}

func TestObservedGames(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		report := w.Duel("pix", 9, "miu", 5)
		w.Record(report)
		for _, server := range []int64{statstest.Ranked, statstest.Unranked, statstest.Unranked} {
			if err := w.Stats.Observe(t.Context(), server, report.Board); err != nil {
				t.Fatal(err)
			}
		}
		w.Write(func(tx *store.Tx) error {
			return tx.SetServerRanked(t.Context(), statstest.Unranked, true, time.Time{})
		})

		matches := w.Figures().Matches
		if len(matches) != 2 || w.Totals("pix").Matches != 1 {
			t.Fatalf("got %d matches and %+v, want the reported game and one unverified", len(matches), w.Totals("pix"))
		}
		if p := matches[1].Players[0]; matches[1].Evidence != model.BoardOnly || p.AccountID != 0 || p.Nick != "pix" || matches[1].Verdict.Players[0].Result != model.Win {
			t.Errorf("got %+v", matches[1])
		}
	})
}

func TestOneBadReportFailsAlone(t *testing.T) {
	eachWorldAt(t, func(t *testing.T, w *statstest.World, location string) {
		// The database refuses the report that has a nickname twice, and the judge panics at the one on "crash".
		storetest.Exec(t, location, "CREATE UNIQUE INDEX nick_once ON match_players (match_id, nick)")
		reports := make([]model.Report, 9)
		for i := range reports {
			reports[i] = w.Duel("pix", 10+i, "miu", 5)
		}
		reports[2].Board.Players[1].Nick = "pix"
		reports[6].Map, reports[6].Board.Map = "crash", "crash"

		service := stats.New(w.Store, slog.New(slog.DiscardHandler))
		service.Rules.Judge = func(m *model.Match) model.Verdict {
			if m.Map == "crash" {
				panic("a bug")
			}
			return judge.Match(m)
		}
		errs := make([]error, len(reports))
		var wg sync.WaitGroup
		for i, report := range reports {
			wg.Go(func() { _, errs[i] = service.Record(t.Context(), report) })
		}
		testenv.Eventually(t, "all reports wait for one commit", func() bool { return service.Queued() == len(reports) })
		run(t, service)
		wg.Wait()

		for i, err := range errs {
			if bad := i == 2 || i == 6; bad != (err != nil) || bad && model.CodeOf(err) != model.Internal {
				t.Errorf("report %d: %v", i, err)
			}
		}
		// 10 + 11 + 13 + 14 + 15 + 17 + 18
		if got := w.Totals("pix"); got.Matches != 7 || got.Frags != 98 {
			t.Errorf("pix has %+v", got)
		}
	})
}

// run runs a service until the test ends.
func run(t *testing.T, service *stats.Service) {
	t.Helper()
	var wg sync.WaitGroup
	wg.Go(func() { _ = service.Run(t.Context()) })
	t.Cleanup(wg.Wait)
}

func duelRecord(w *statstest.World, fragsOfPix, fragsOfMiu int) *record.Record {
	return recordtest.Duel(recordtest.Insta, "ot",
		recordtest.Duellist{Nick: "pix", Account: w.Player("pix"), Frags: fragsOfPix},
		recordtest.Duellist{Nick: "miu", Account: w.Player("miu"), Frags: fragsOfMiu})
}

func TestLateRecordIsRatedWhenItArrivesAndStoredOnce(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		w.SetTime(noon)
		w.Record(w.Duel("pix", 9, "miu", 5))
		rec, playedAt := duelRecord(w, 3, 20), noon.AddDate(0, 0, -3)
		first, err := w.Stats.AddRecord(t.Context(), statstest.Ranked, playedAt, rec)
		if err != nil || first.Repeat || !first.EndedAt.Equal(playedAt) || !first.ReceivedAt.Equal(noon) {
			t.Fatalf("got %+v, %v", first, err)
		}
		// The narrowest win takes a newcomer to 1570.
		if pix := first.Effect.Players.Of(w.Player("pix")); pix.Before != 1570 || pix.After >= pix.Before {
			t.Errorf("pix went from %d to %d, want a fall from where the earlier arrival left them", pix.Before, pix.After)
		}

		w.SetTime(noon.AddDate(0, 0, 3))
		again, err := w.Stats.AddRecord(t.Context(), statstest.Ranked, playedAt.Add(time.Second), rec)
		if diff := cmp.Diff(first.Effect, again.Effect, cmpopts.EquateEmpty()); err != nil || !again.Repeat || again.ID != first.ID || diff != "" {
			t.Errorf("sent again, it is match %d: %v %s", again.ID, err, diff)
		}
		if other, err := w.Stats.AddRecord(t.Context(), statstest.Unranked, playedAt, rec); err != nil || other.Repeat {
			t.Errorf("another server's record with that id: %+v, %v", other, err)
		}
		if got := w.Totals("miu"); got.Matches != 2 || got.Frags != 25 {
			t.Errorf("miu has %+v", got)
		}
	})
}

func TestPreviewStoresNothing(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	w.Record(w.Duel("pix", 9, "miu", 5))
	b := recordtest.New(recordtest.Insta, "ot").Lock()
	pix, miu := b.Player("pix", w.Player("pix"), ""), b.Player("miu", w.Player("miu"), "")
	soFar := b.Frag(pix, miu, 2).At(record.Start.Duration()).Record()

	for server, want := range map[int64]model.Unrated{statstest.Ranked: model.Rated, statstest.Unranked: model.UnratedServer} {
		m, err := w.Stats.Preview(t.Context(), server, soFar)
		if err != nil || m.Effect.Unrated != want {
			t.Fatalf("on server %d: %+v, %v", server, m, err)
		}
		if f := m.Effect.Players.Of(w.Player("miu")); f.Before != 1457 || f.After != 1457 || f.WinChance >= 0.5 {
			t.Errorf("miu has %+v", f)
		}
	}
	if _, err := w.Stats.AddRecord(t.Context(), statstest.Ranked, time.Now(), soFar); model.CodeOf(err) != model.Invalid || len(w.Figures().Matches) != 1 {
		t.Errorf("a record so far was stored: %v", err)
	}
}
