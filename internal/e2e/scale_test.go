//go:build linux

package e2e

import (
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// scaleDB returns the database that SAUERWORLD_BENCH_DB names, or else a small simulated league.
func scaleDB(b *testing.B) string {
	b.Helper()
	if location := os.Getenv("SAUERWORLD_BENCH_DB"); location != "" {
		return location
	}
	location := testenv.SQLite(b)
	if _, err := demo.Generate(b.Context(), storetest.Open(b, location), demo.Config{Matches: 10_000, Now: time.Now()}); err != nil {
		b.Fatal(err)
	}
	return location
}

// boardOfTotals is the last kind of page to be ready after a start.
const boardOfTotals = "/leaderboard?by=frags"

// timePage returns how long a node takes to show a page.
func timePage(b *testing.B, node *testenv.Node, path string) time.Duration {
	b.Helper()
	start := time.Now()
	if status, body := node.Get(path); status != http.StatusOK {
		b.Fatalf("status %d: %s", status, body)
	}
	return time.Since(start)
}

// BenchmarkStartUp times a node until it takes logins, has shown its front page, and has shown a board of totals.
func BenchmarkStartUp(b *testing.B) {
	config := testenv.NodeConfig{DB: scaleDB(b), Program: []string{testenv.Binary(b)}}
	var ready, front time.Duration
	var memory int64
	for b.Loop() {
		start := time.Now()
		node := testenv.Serve(b, config)
		ready += time.Since(start)
		timePage(b, node, "/")
		front += time.Since(start)
		timePage(b, node, boardOfTotals)
		memory = max(memory, peakMemory(b, node.PID()))
		node.Kill()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ready.Seconds()/float64(b.N), "s-to-logins")
	b.ReportMetric(front.Seconds()/float64(b.N), "s-to-front-page")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s-to-all-pages")
	b.ReportMetric(float64(memory>>20), "MiB")
}

// BenchmarkRecompute times a serving node's recomputation of all totals and ratings, and the slowest page meanwhile.
func BenchmarkRecompute(b *testing.B) {
	node := testenv.Serve(b, testenv.NodeConfig{DB: scaleDB(b)})
	st := storetest.Open(b, node.DB)
	timePage(b, node, boardOfTotals)
	var slowest time.Duration
	for b.Loop() {
		err := st.Write(b.Context(), func(tx *store.Tx) error { return tx.RequestRebuild(b.Context()) })
		for stale := true; stale && err == nil; time.Sleep(100 * time.Millisecond) {
			var figures store.Figures
			figures, err = st.Figures(b.Context())
			stale, slowest = figures.Outdated(), max(slowest, timePage(b, node, boardOfTotals))
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
	b.ReportMetric(slowest.Seconds(), "s-slowest-page")
	b.ReportMetric(float64(peakMemory(b, node.PID())>>20), "MiB")
}
