//go:build linux

package e2e

import (
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/client"
)

// A footprint is what a node holds on to.
type footprint struct{ goroutines, files, heapMiB, residentMiB float64 }

func (f footprint) String() string {
	return fmt.Sprintf("%.0f goroutines, %.0f files, %.1f MiB of heap, %.1f MiB resident", f.goroutines, f.files, f.heapMiB, f.residentMiB)
}

// measureFootprint measures a node at rest. Pooled buffers outlive one
// collection, so it takes the least heap that several leave.
func measureFootprint(t *testing.T, node *testenv.Node) footprint {
	t.Helper()
	heap := math.Inf(1)
	for range 4 {
		_, profile := testenv.Get(t, "http://"+node.MetricsAddr+"/debug/pprof/heap?gc=1&debug=1")
		heap = min(heap, numberAfter(t, profile, "# HeapAlloc = "))
	}
	return footprint{
		goroutines:  metric(t, node, "go_goroutines"),
		files:       metric(t, node, "process_open_fds"),
		heapMiB:     heap / (1 << 20),
		residentMiB: metric(t, node, "process_resident_memory_bytes") / (1 << 20),
	}
}

// TestMixedLoadStaysFlat makes and drops links, logins, lobby visits and page
// views by the thousand, so that a leak of one goroutine or of a few hundred
// bytes in each would show between the second minute and the tenth.
func TestMixedLoadStaysFlat(t *testing.T) {
	testenv.Long(t)
	players := newRoster()
	node := testenv.Serve(t, testenv.NodeConfig{DB: players.startRoundRobin(t, players.importInto(t, testenv.SQLite(t)))})
	tr, reporters := newTraffic(t, players, 400*time.Millisecond), newReporters(t, node, 8)

	if err := tr.report(t.Context(), reporters[0]); err != nil {
		t.Fatal(err)
	}

	var (
		requests atomic.Int64
		rest     sync.RWMutex // held to stop the load
	)
	keepDoing := func(what string, pause time.Duration, do func(ctx context.Context, turn int) error) {
		turn := 0
		repeatEvery(t, pause, func(ctx context.Context) {
			rest.RLock()
			defer rest.RUnlock()
			turn++
			requests.Add(1)
			if err := do(ctx, turn); err != nil && ctx.Err() == nil {
				t.Errorf("%s: %v", what, err)
			}
		})
	}
	lasting := plainLink(t, node, "127.0.0.1")
	keepDoing("login", 10*time.Millisecond, func(ctx context.Context, turn int) error {
		if turn%10 == 0 {
			_, err := lasting.Challenge(ctx, players[0].name) // left to expire
			return err
		}
		_, err := players[turn%len(players)].login(ctx, lasting)
		return err
	})
	keepDoing("list", 20*time.Millisecond, func(ctx context.Context, _ int) error {
		_, err := client.List(ctx, node.MasterAddr)
		return err
	})
	keepDoing("lobby visit", 500*time.Millisecond, func(ctx context.Context, turn int) error {
		return canary.Visit(ctx, netip.MustParseAddrPort(node.LobbyAddr), canary.Try{Domain: "sauerworld", Name: players[turn%len(players)].name})
	})
	keepDoing("page", 100*time.Millisecond, func(ctx context.Context, turn int) error {
		paths := []string{
			"/", "/leaderboard", "/matches", "/servers", "/log", "/api/v1/matches", "/events/1", "/play", "/matches/1",
			"/players/" + players[turn%len(players)].name, fmt.Sprint("/search?q=", turn),
		}
		return viewPage(ctx, node.URL(paths[turn%len(paths)]))
	})

	var warm, last footprint
	for minute := 1; minute <= 10; minute++ {
		for range 6 {
			for _, rep := range reporters {
				rep.connect(t)
			}
			stop := tr.start(reporters...)
			time.Sleep(10 * time.Second)
			stop()
		}
		rest.Lock()
		last = measureFootprint(t, node)
		rest.Unlock()
		t.Logf("minute %2d: %6d requests, %5d matches, %v", minute, requests.Load(), tr.ackedCount(), last)
		if minute == 2 {
			warm = last
		}
	}

	// The heap includes the league's index of matches, which gains a third of a MiB here.
	// Resident memory includes SQLite's page caches, which fill up to a fixed size.
	if last.goroutines > warm.goroutines+20 || last.files > warm.files+20 ||
		last.heapMiB > warm.heapMiB+1 || last.residentMiB > warm.residentMiB+20 {
		t.Errorf("grew from %v to %v", warm, last)
	}
	tr.settle(reporters...)
	tr.audit(node)
	auditRoundRobin(t, node)
}

func viewPage(ctx context.Context, url string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, resp.Status)
	}
	_, err = io.Copy(io.Discard, resp.Body)
	return err
}
