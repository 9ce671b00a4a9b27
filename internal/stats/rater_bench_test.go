package stats_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// BenchmarkRatingsInARebuild times the rating of a simulated league, and gives it as a share of that league's whole rebuild.
func BenchmarkRatingsInARebuild(b *testing.B) {
	const size = 10_000
	ctx, st := b.Context(), storetest.SQLite(b)
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	_, err := demo.Generate(ctx, st, demo.Config{Matches: size, Now: time.Now()})
	must(err)
	must(st.Write(ctx, func(tx *store.Tx) error { return tx.RequestRebuild(ctx) }))
	began := time.Now()
	must(stats.New(st, slog.New(slog.DiscardHandler)).Settle(ctx, nil))
	rebuild := time.Since(began)

	figures, err := st.Figures(ctx)
	must(err)
	ids := make([]int64, figures.LastMatch)
	for i := range ids {
		ids[i] = int64(i + 1)
	}
	matches, _, err := stats.Load(ctx, st.Queries, figures.Generation, ids)
	must(err)
	for b.Loop() {
		must(stats.RateFromScratch(ctx, st.Queries, matches))
	}
	b.ReportMetric(100*b.Elapsed().Seconds()/float64(b.N)/rebuild.Seconds(), "%-of-rebuild")
}
