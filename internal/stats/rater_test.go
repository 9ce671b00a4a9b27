package stats_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/summary"
)

func TestDailyCap(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	day := model.DayOf(noon).Time()
	for _, hour := range []int{1, 2, 3, 4, 5, 23, 24} {
		w.SetTime(day.Add(time.Duration(hour) * time.Hour))
		w.Record(w.Duel("pix", 9, "miu", 5))
		if hour == 4 { // A rebuild must not forget the day's games.
			w.Write(func(tx *store.Tx) error { return tx.RequestRebuild(t.Context()) })
		}
	}
	figures := w.Figures()
	for _, m := range figures.Matches {
		pix, capped := m.Effect.Players[0], m.ID == 6
		if (m.Effect.Unrated == model.UnratedDailyCap) != capped || (pix.After == pix.Before) != capped || (pix.WinChance > 0.5) != (m.ID > 1) {
			t.Errorf("match %d: %+v", m.ID, m.Effect)
		}
	}
	if rated, all := figures.Standings[model.PlayerOf(1)][0].Wins, w.Totals("pix").Wins; rated != 6 || all != 7 {
		t.Errorf("got %d rated wins of %d, want six of seven", rated, all)
	}
}

func TestClansReachTheCapWithASubstitute(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	w.SetTime(noon)
	w.Clan("A", "a", "b", "substitute")
	w.Clan("B", "c", "d")
	for range 5 {
		w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
	}
	w.Record(w.TeamGame([]string{"a", "substitute"}, []string{"c", "d"}))
	matches := w.Figures().Matches
	if fifth, sixth := matches[4].Effect, matches[5].Effect; fifth.ClansUnrated() != model.Rated ||
		sixth.Unrated != model.Rated || sixth.ClansUnrated() != model.UnratedDailyCap || sixth.Clans[0].After != sixth.Clans[0].Before {
		t.Errorf("the fifth has %+v and the sixth %+v", fifth, sixth)
	}
}

func TestWrongClockSpoilsOneDate(t *testing.T) {
	for name, void := range map[string]bool{"kept": false, "voided": true} {
		t.Run(name, func(t *testing.T) {
			w := statstest.New(t, storetest.SQLite(t))
			w.SetTime(noon.AddDate(0, 0, -1))
			w.Record(w.Duel("pix", 1, "miu", 0))
			w.SetTime(noon.AddDate(1, 0, 0))
			wrong := w.Record(w.Duel("pix", 10, "miu", 0))
			if void {
				w.Write(func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), wrong) })
			}
			for day := range 2 {
				w.SetTime(noon.AddDate(0, 0, day))
				for range rating.DailyCap {
					w.Record(w.Duel("pix", 100, "miu", 0))
				}
			}

			figures := w.Figures()
			for i, m := range figures.Matches[2:] {
				if !m.EndedAt.Equal(noon.AddDate(0, 0, i/rating.DailyCap)) || m.Effect.Unrated != model.Rated {
					t.Errorf("match %d ended at %v and is %q", m.ID, m.EndedAt, m.Effect.Unrated)
				}
			}
			recent, today := figures.Summaries[summary.PlayerRecent.Of(1)].(*summary.Recent), model.DayOf(w.Now())
			week := recent.Between(model.Week.Start(today), today)
			if frags := week.In(model.AnyMode).Frags; frags != 1001 || recent.LastPlayed != w.Now().Unix() {
				t.Errorf("pix has %d frags this week, and last played at %v", frags, model.UnixTime(recent.LastPlayed))
			}
			points := figures.Summaries[summary.PlayerCareer.Of(1)].(*summary.Career).Chart(model.InstaDuel).Points
			if !slices.IsSortedFunc(points, func(a, b summary.Point) int { return cmp.Compare(a.At, b.At) }) {
				t.Errorf("the chart goes back in time: %v", points)
			}
		})
	}
}

func TestLongHistoryKeepsItsShapeAndPeak(t *testing.T) {
	w := statstest.New(t, storetest.SQLite(t))
	games := make([]stats.Past, 1500)
	for i := range games {
		frags := 1
		switch {
		case i == 99: // the peak
			frags = 90
		case i < 100 || i%3 == 0:
			frags = 9
		}
		games[i] = statstest.Ended(model.Day(20000+i).Time(), w.Duel("pix", frags, fmt.Sprint("p", i%4), 5))
	}
	w.Backfill(games...)

	chart := w.Figures().Summaries[summary.PlayerCareer.Of(w.Player("pix"))].(*summary.Career).Chart(model.InstaDuel)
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
