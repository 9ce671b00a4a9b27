//go:build linux

package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

const memoryCap = 512 << 20

// underLimit returns the program wrapped in one of prlimit's limits.
func underLimit(tb testing.TB, resource string, most int) []string {
	tb.Helper()
	return []string{testenv.Program(tb, "prlimit"), fmt.Sprintf("--%s=%d", resource, most), testenv.Binary(tb)}
}

// visit fetches url from the given address of this machine, on a new connection.
func visit(ctx context.Context, from, url string, secure *tls.Config) (status int, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	transport := &http.Transport{DialContext: dialerAt(from).DialContext, TLSClientConfig: secure, DisableKeepAlives: true, DisableCompression: true}
	resp, err := (&http.Client{Transport: transport, Timeout: testenv.Patience}).Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	_, err = io.Copy(io.Discard, resp.Body)
	return resp.StatusCode, err
}

// serveCrowdedMatches serves 100 matches of 256 players each, under the cap on memory.
func serveCrowdedMatches(tb testing.TB, players roster) *testenv.Node {
	tb.Helper()
	db := players.importInto(tb, testenv.SQLite(tb))
	world := statstest.New(tb, storetest.Open(tb, db))
	lines := make([]statstest.Line, 256)
	for i := range lines {
		lines[i] = statstest.Line{Player: fmt.Sprint("crowd", 1000+2*i), Frags: i}
	}
	games := make([]stats.Past, 100)
	for i := range games {
		games[i] = statstest.Ended(time.Now().Add(time.Duration(i-200)*time.Hour), world.Game(3, "ot", lines...))
	}
	world.Backfill(games...)
	return testenv.Serve(tb, testenv.NodeConfig{DB: db, Program: underLimit(tb, "data", memoryCap)})
}

var heaviestPages = []string{"/api/v1/matches?limit=100", "/matches?limit=100", "/matches/1", "/feed.atom"}

// rush asks for path 200 times at once from one address. Meanwhile another visitor reads the front
// page and a player logs in, over and over. It returns the slowest of each.
func rush(tb testing.TB, node *testenv.Node, player rosterEntry, from, path string) (front, login time.Duration) {
	tb.Helper()
	ctx, link := tb.Context(), plainLink(tb, node, "127.0.0.1")
	var (
		asking sync.WaitGroup
		served atomic.Int64
		left   atomic.Int64
	)
	left.Store(200)
	for range 200 {
		asking.Go(func() {
			defer left.Add(-1)
			switch status, err := visit(ctx, from, node.URL(path), nil); {
			case err == nil && status == http.StatusOK:
				served.Add(1)
			case err != nil || status != http.StatusTooManyRequests:
				tb.Errorf("%s: status %d (%v)", path, status, err)
			}
		})
	}
	for going := true; going; time.Sleep(60 * time.Millisecond) {
		going = left.Load() > 0
		start := time.Now()
		if status, err := visit(ctx, "127.0.0.2", node.URL("/"), nil); status != http.StatusOK {
			tb.Errorf("another visitor got status %d (%v)", status, err)
		}
		front, start = max(front, time.Since(start)), time.Now()
		if _, err := player.login(ctx, link); err != nil {
			tb.Errorf("a login failed: %v", err)
		}
		login = max(login, time.Since(start))
	}
	if asking.Wait(); served.Load() == 0 {
		tb.Errorf("%s was not served once", path)
	}
	return front, login
}

func TestHeavyPagesLeaveRoomForOthers(t *testing.T) {
	t.Parallel()
	players := newRoster()
	node := serveCrowdedMatches(t, players)
	rush(t, node, players[0], "127.0.0.3", heaviestPages[0])
	if peak := peakMemory(t, node.PID()); peak > memoryCap/2 {
		t.Errorf("one visitor took the node to %d MiB", peak>>20)
	}
}

func BenchmarkBesideHeavyPages(b *testing.B) {
	players := newRoster()
	node, rushes := serveCrowdedMatches(b, players), 0
	for _, path := range heaviestPages {
		b.Run(path, func(b *testing.B) {
			var fronts, logins []time.Duration
			for b.Loop() {
				rushes++
				front, login := rush(b, node, players[0], fmt.Sprint("127.0.1.", rushes), path)
				fronts, logins = append(fronts, front), append(logins, login)
			}
			b.ReportMetric(slices.Max(fronts).Seconds()*1000, "front-page-ms")
			b.ReportMetric(slices.Max(logins).Seconds()*1000, "login-ms")
			b.ReportMetric(float64(peakMemory(b, node.PID())>>20), "peak-MiB")
		})
	}
}

// holdSilent opens n connections to addr that send nothing, 200 from each address.
func holdSilent(t *testing.T, addr string, n int) []net.Conn {
	t.Helper()
	conns := make([]net.Conn, n)
	for i := range conns {
		conns[i] = dialLines(t, fmt.Sprint("127.0.2.", 1+i/200), addr)
	}
	return conns
}

func TestASilentConnectionPastTheCapHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	pem, secure := filepath.Join(t.TempDir(), "site.pem"), &tls.Config{RootCAs: x509.NewCertPool()}
	secure.RootCAs.AddCert(testenv.WriteCertificate(t, pem))
	node := testenv.Serve(t, testenv.NodeConfig{Args: []string{"--roles", "portal", "--tls-cert", pem, "--tls-key", pem}})

	conns := holdSilent(t, node.HTTPAddr, 4096+1)
	if _, err := conns[4096].Read(make([]byte, 1)); err == nil {
		t.Error("the connection past the cap was answered")
	}
	// A machine so slow that the first connections have timed out has not reached the cap.
	t.Logf("%v connections were refused", metric(t, node, "sauerworld_portal_refusals_total"))
	conns[0].Close()
	testenv.Eventually(t, "a visitor to be served", func() bool {
		status, _ := visit(t.Context(), "127.0.0.2", "https://"+node.HTTPAddr+"/", secure)
		return status == http.StatusOK
	})
}

func TestOutOfDescriptorsForAWhile(t *testing.T) {
	t.Parallel()
	players := newRoster()
	node := testenv.Serve(t, testenv.NodeConfig{DB: players.importInto(t, testenv.SQLite(t)), Program: underLimit(t, "nofile", 100)})
	link := plainLink(t, node, "127.0.0.2")
	login := func(when string) {
		if _, err := players[0].login(t.Context(), link); err != nil {
			t.Errorf("a login %s: %v", when, err)
		}
	}
	login("beforehand")

	conns := slices.Concat(holdSilent(t, node.HTTPAddr, 150), holdSilent(t, node.MasterAddr, 20), holdSilent(t, node.MetricsAddr, 20))
	node.WaitFor("the portal cannot accept a connection")
	node.WaitFor("cannot accept a link")
	login("on an open link, meanwhile")
	if err := canary.Visit(t.Context(), netip.MustParseAddrPort(node.LobbyAddr)); err != nil {
		t.Errorf("joining the lobby meanwhile: %v", err)
	}
	for _, conn := range conns {
		conn.Close()
	}
	testenv.Eventually(t, "all roles to be healthy", func() bool {
		_, err := checkHealth(t, node, "--db", node.DB)
		return err == nil
	})
	testenv.MustLack(t, node.Output(), "a role has failed")
}
