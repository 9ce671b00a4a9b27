package stats_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

func eachWorld(t *testing.T, test func(*testing.T, *statstest.World)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, st *store.Store) { test(t, statstest.New(t, st)) })
}

func history(t *testing.T, w *statstest.World) []*model.Match {
	t.Helper()
	matches, err := w.Store.MatchesAfter(t.Context(), 0, 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	return matches
}

func sheet[S model.Sheet](w *statstest.World, key model.SheetKey) S {
	return model.SheetAt[S](w.Sheets(key), key)
}

func cardOf(w *statstest.World, player string) *model.Card {
	return sheet[*model.Card](w, model.PlayerCard.Of(w.Player(player)))
}

func TestReportIsStoredWithItsTotals(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		w.Record(model.Report{ServerID: statstest.Ranked, Mode: 5, Map: "Ärger", Vouched: true, Rows: []model.ReportRow{
			{AccountID: w.Player("pix"), Score: model.Score{Frags: -2, Deaths: 2}},
			{AccountID: w.Player("miu"), Score: model.Score{Frags: 2, Damage: 240, ShotDamage: 120}},
		}})
		m := history(t, w)[0]
		want := []model.Participant{
			{AccountID: 2, Score: model.Score{Frags: 2, Damage: 240, ShotDamage: 120}, Accuracy: 200, Result: model.Win},
			{AccountID: 1, Score: model.Score{Frags: -2, Deaths: 2}, Result: model.Loss},
		}
		if diff := cmp.Diff(want, m.Players); diff != "" || m.Map != "Ärger" {
			t.Errorf("on %q: %s", m.Map, diff)
		}
		if got := cardOf(w, "pix").Sum(5, model.DayOf(m.EndedAt)); got != (model.Totals{Matches: 1, Losses: 1, Frags: -2, Deaths: 2}) {
			t.Errorf("pix has %+v", got)
		}
	})
}

func TestRepeatsAreStoredOnce(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *statstest.World) {
		report, other := w.Duel("pix", 9, "miu", 5), w.Duel("pix", 9, "miu", 5)
		w.Backfill(stats.Past{EndedAt: time.Now().Add(-6 * time.Minute), Report: report})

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
		if id, n := w.Record(other), cardOf(w, "pix").Sum(model.AnyMode, 0).Matches; id != 3 || n != 3 {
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
		if players := history(t, w)[0].Players; len(players) != 128 || players[0].Nick != "p127" || cardOf(w, "p5").Sum(0, 0).Frags != 5 {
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

		matches := history(t, w)
		if len(matches) != 2 || cardOf(w, "pix").Sum(model.AnyMode, 0).Matches != 1 {
			t.Fatalf("got %d matches and %+v, want the reported game and one unverified", len(matches), cardOf(w, "pix"))
		}
		if p := matches[1].Players[0]; matches[1].Evidence != model.BoardOnly || p.AccountID != 0 || p.Nick != "pix" || p.Result != model.Win {
			t.Errorf("got %+v", matches[1])
		}
	})
}

func TestDailyCap(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	day := model.Day(20000).Time()
	var games []stats.Past
	for _, hour := range []int{1, 2, 3, 4, 5, 23, 24} {
		games = append(games, stats.Past{EndedAt: day.Add(time.Duration(hour) * time.Hour), Report: w.Duel("pix", 9, "miu", 5)})
	}
	w.Backfill(games...)
	for id := int64(1); id <= 7; id++ {
		ruling := sheet[*model.Ruling](w, model.MatchRuling.Of(id))
		pix := ruling.Players[0]
		if capped := id == 6; ruling.Capped != capped || (pix.After == pix.Before) != capped || (pix.WinChance > 0.5) != (id > 1) {
			t.Errorf("match %d: %+v", id, ruling)
		}
	}
	if card := cardOf(w, "pix"); card.Standing(model.InstaDuel).Wins != 6 || card.Sum(model.AnyMode, 0).Wins != 7 {
		t.Errorf("got %+v, want six rated wins of seven", card)
	}
}

func TestLongHistoryKeepsItsShapeAndPeak(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	games := make([]stats.Past, 1500)
	for i := range games {
		frags := 1
		if i < 100 || i%3 == 0 {
			frags = 9
		}
		games[i] = stats.Past{EndedAt: model.Day(20000 + i).Time(), Report: w.Duel("pix", frags, fmt.Sprint("p", i%4), 5)}
	}
	w.Backfill(games...)

	chart := sheet[*model.Career](w, model.PlayerCareer.Of(w.Player("pix"))).Chart(model.InstaDuel)
	points := chart.Points
	if len(points) > 180 || points[0].MatchID != 1 || points[len(points)-1].MatchID != 1500 || chart.Peak().MatchID != 100 {
		t.Errorf("%d points with the peak %+v, want few, from the first match to the last, and match 100", len(points), chart.Peak())
	}
	for i := 1; i < len(points); i++ {
		if gap := points[i].MatchID - points[i-1].MatchID; gap <= 0 || gap > 75 {
			t.Errorf("the chart jumps %d matches to %+v", gap, points[i])
		}
	}
}
