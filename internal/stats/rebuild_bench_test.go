package stats_test

import (
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// BenchmarkRebuild rebuilds the database that SAUERWORLD_BENCH_DB names, or else a small simulated league, in this process, for profiling.
func BenchmarkRebuild(b *testing.B) {
	ctx, location := b.Context(), os.Getenv("SAUERWORLD_BENCH_DB")
	if location == "" {
		location = testenv.SQLite(b)
		if _, err := demo.Generate(ctx, storetest.Open(b, location), demo.Config{Matches: 10_000, Now: time.Now()}); err != nil {
			b.Fatal(err)
		}
	}
	st := storetest.Open(b, location)
	service := stats.New(st, slog.New(slog.DiscardHandler))
	for b.Loop() {
		if err := st.Write(ctx, func(tx *store.Tx) error { return tx.RequestRebuild(ctx) }); err != nil {
			b.Fatal(err)
		}
		if err := service.Settle(ctx, nil); err != nil {
			b.Fatal(err)
		}
	}
}
