package news_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/news"
)

// reader returns a check of what a feed has had since the last one.
func reader(t *testing.T, feed func(context.Context, int64) ([]model.Notice, int64, error)) func(when string, want ...string) {
	t.Helper()
	var after int64
	return func(when string, want ...string) {
		t.Helper()
		notices, last, err := feed(t.Context(), after)
		var got []string
		for _, n := range notices {
			got = append(got, string(n.Topic)+": "+n.Title)
		}
		if after = last; err != nil || strings.Join(got, "; ") != strings.Join(want, "; ") {
			t.Errorf("%s: got %q and %v, want %q", when, got, err, want)
		}
	}
}

func importDuels(t *testing.T, w *statstest.World, rows ...string) {
	t.Helper()
	file, err := matchcsv.Read(strings.NewReader("match,time,mode,map,player,frags,deaths\n"+strings.Join(rows, "\n")), matchcsv.Options{Now: w.Now()})
	if err != nil {
		t.Fatal(err)
	}
	settle := func(ctx context.Context) error { return w.Stats.Settle(ctx, nil) }
	plan, err := history.Write(t.Context(), w.Store, history.Request{File: file, Settle: settle, Progress: func(int64, int64) {}}, w.Now)
	if err != nil {
		t.Fatal(err)
	}
	w.Write(func(tx *store.Tx) error { return plan.Finish(t.Context(), tx, w.Now()) })
}

func TestEachResultAndSeriesIsNewsOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		w, l := statstest.New(t, st), league.New(st, account.NewDirectory(st, slog.New(slog.DiscardHandler)))
		l.Now = w.Now
		feeds := news.Feeds{Store: st, League: l}
		results, series := reader(t, feeds.Results), reader(t, feeds.Series)
		w.SetTime(time.Date(2026, 3, 1, 18, 0, 0, 0, time.UTC))
		after := func(d time.Duration) { w.SetTime(w.Now().Add(d)) }

		w.Backfill(statstest.Ended(w.Now().Add(-model.NoticeLife-time.Hour), w.Duel("a", 1, "b", 0)))
		unranked := w.Duel("insult", 1, "b", 0)
		unranked.ServerID = statstest.Unranked
		w.Record(unranked)
		w.Record(w.Duel("c", 5, "d", 4))
		w.Record(w.Duel("a", 9, "b", 1))
		results("at once", "results: c beats d 5 : 4", "results: a beats b 9 : 1")
		series("at once")
		after(20 * time.Minute)
		last := w.Record(w.Duel("a", 8, "b", 2))
		results("the second game", "results: a beats b 8 : 2")
		after(view.SeriesGap)
		series("while it may go on")
		after(time.Second)
		series("once it is over", "series: a beats b 2 : 0")

		w.Write(func(tx *store.Tx) error { return tx.VoidMatch(t.Context(), last) })
		w.Write(func(tx *store.Tx) error { return tx.UnvoidMatch(t.Context(), last) })
		results("after rebuilds")
		series("after rebuilds")

		importDuels(t, w, "1,2026-03-01 18:10,insta,ot,a,1,2", "1,2026-03-01 18:10,insta,ot,b,2,1")
		after(time.Hour)
		results("after an import")
		series("after an import")
		if s, err := l.Series(t.Context(), last); err != nil || s.Record() != (model.Record{Wins: 2, Losses: 1}) || !s.Games[1].Imported() {
			t.Errorf("want the imported game between the other two, got %+v and %v", s, err)
		}
		w.Record(w.Duel("c", 3, "d", 0))
		results("the next live match", "results: c beats d 3 : 0")
	})
}
