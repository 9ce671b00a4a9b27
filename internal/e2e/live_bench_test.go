package e2e

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/templates/link"
)

const (
	liveWatchers = 2000
	busyServers  = 20
	// boardPace is that of the master's polls, and watcherPace that of live.js.
	boardPace   = 5 * time.Second
	watcherPace = 4 * time.Second
)

// BenchmarkLivePages has 2,000 pages open on a portal in a process of its own: half the front page,
// and half those of 20 servers with 24 players each. One round is 20 seconds. It reports the portal's
// CPU time, and the longest that a change in the database took to reach a watcher.
func BenchmarkLivePages(b *testing.B) {
	location := testenv.SQLite(b)
	st := storetest.Open(b, location)
	if _, err := demo.Generate(b.Context(), st, demo.Config{Matches: 1000, Seed: 1, Now: time.Now()}); err != nil {
		b.Fatal(err)
	}
	node := testenv.Serve(b, testenv.NodeConfig{DB: location, Args: []string{"--roles", "portal"}})
	games := &busyGames{b: b, store: st}
	for i := range busyServers {
		games.change(b.Context(), i)
	}

	ctx, stop := context.WithCancel(b.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for i := 0; retry.Sleep(ctx, boardPace/busyServers) == nil; i++ {
			games.change(ctx, i%busyServers)
		}
	})
	behind := make([]time.Duration, liveWatchers)
	for i := range liveWatchers {
		server, path := 0, link.Live
		if i%2 == 1 {
			server = i / 2 % busyServers
			path = link.ServerLive(games.ids[server])
		}
		running.Go(func() {
			behind[i] = games.watch(ctx, node.URL(path), server, watcherPace*time.Duration(i)/liveWatchers)
		})
	}
	time.Sleep(watcherPace + time.Second) // for all to connect

	before := cpuSeconds(b, node)
	for b.Loop() {
		time.Sleep(20 * time.Second)
	}
	b.ReportMetric(100*(cpuSeconds(b, node)-before)/b.Elapsed().Seconds(), "%core")
	stop()
	running.Wait()
	b.ReportMetric(slices.Max(behind).Seconds(), "s-behind")
}

// busyGames numbers each server's boards, in the name of the map.
type busyGames struct {
	b     *testing.B
	store *store.Store
	ids   [busyServers]int64

	mu       sync.Mutex
	storedAt [busyServers][]time.Time
}

func (g *busyGames) change(ctx context.Context, server int) {
	g.mu.Lock()
	now, version := time.Now(), len(g.storedAt[server])
	g.storedAt[server] = append(g.storedAt[server], now)
	g.mu.Unlock()
	board := &model.Scoreboard{
		Mode: instaTeam, Map: fmt.Sprintf("game%d-%d", server, version), SecondsLeft: 600 - version, Clients: 100 - server,
		Teams: []model.Team{{Name: "good", Score: version}, {Name: "evil"}}, Outlook: &model.Outlook{Ladder: model.TeamLadder},
	}
	for i := range 24 {
		board.Players = append(board.Players, model.BoardPlayer{
			Client: i, Nick: fmt.Sprint("nick", i), Team: board.Teams[i%2].Name, Frags: i * version, Login: model.Login{AccountID: int64(1 + i), Rating: 1500},
		})
	}
	facts := model.Server{
		Addr: netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), uint16(10000+10*server)), Ranked: true,
		SeenAt: now, Live: board, LiveAt: now, Canary: model.Canary{Verdict: model.VerdictPassed, VerdictAt: now},
	}
	err := g.store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		changes, err := tx.MergeServers(context.WithoutCancel(ctx), facts)
		if err == nil && version == 0 {
			g.ids[server] = changes[0].After.ID
		}
		return err
	})
	if err != nil {
		g.b.Error(err)
	}
}

// watch asks as a browser does, and returns the longest that it has been without a board that was stored.
func (g *busyGames) watch(ctx context.Context, url string, server int, wait time.Duration) (behind time.Duration) {
	client := &http.Client{Transport: &http.Transport{DisableCompression: true}}
	defer client.CloseIdleConnections()
	mapName := regexp.MustCompile(fmt.Sprintf(`game%d-(\d+)`, server))
	for etag, seen := "", -1; retry.Sleep(ctx, wait) == nil; wait = watcherPace {
		var page []byte
		var err error
		if page, etag, err = fetchChanged(client, url, etag); err != nil {
			g.b.Error(err)
			break
		}
		g.mu.Lock()
		if seen >= 0 && seen+1 < len(g.storedAt[server]) {
			behind = max(behind, time.Since(g.storedAt[server][seen+1]))
		}
		g.mu.Unlock()
		if match := mapName.FindSubmatch(page); match != nil {
			seen, _ = strconv.Atoi(string(match[1]))
		} else if page != nil {
			g.b.Errorf("%s does not show the game", url)
		}
	}
	return behind
}

// fetchChanged returns a page and its ETag, or no page if that is still the one given.
func fetchChanged(client *http.Client, url, etag string) (page []byte, _ string, _ error) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return nil, "", err
	}
	request.Header = http.Header{"Accept-Encoding": {"gzip"}, "If-None-Match": {etag}}
	response, err := client.Do(request)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotModified {
		return nil, etag, nil
	}
	body, err := gzip.NewReader(response.Body)
	if err == nil {
		page, err = io.ReadAll(body)
	}
	return page, response.Header.Get("ETag"), err
}
