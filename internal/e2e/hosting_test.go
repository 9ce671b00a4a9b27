//go:build linux

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"net/http"
	"net/netip"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/canary"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

var stylesheetLink = regexp.MustCompile(`<link rel="stylesheet" href="([^"]+)"`)

func TestBinaryServesFromAnEmptyFolder(t *testing.T) {
	t.Parallel()
	node := testenv.Serve(t, testenv.NodeConfig{DB: "sauerworld.db"})
	for _, addr := range []string{node.MasterAddr, node.LobbyAddr, node.URL("")} {
		if !strings.Contains(node.Output(), addr) {
			t.Errorf("the banner does not name %s", addr)
		}
	}

	lobby := netip.MustParseAddrPort(node.LobbyAddr)
	testenv.Eventually(t, "the lobby to be listed", func() bool { return listHolds(t, node, lobby) })
	if err := canary.Visit(t.Context(), lobby); err != nil {
		t.Errorf("joining the lobby: %v", err)
	}

	for _, path := range []string{"/", "/join", "/leaderboard"} {
		status, page := node.Get(path)
		link := stylesheetLink.FindStringSubmatch(page)
		if status != http.StatusOK || link == nil {
			t.Fatalf("%s: status %d, or no stylesheet:\n%s", path, status, page)
		}
		if status, styles := node.Get(link[1]); status != http.StatusOK || !strings.Contains(styles, "font-family") {
			t.Errorf("%s: status %d, or no styles in it", link[1], status)
		}
	}
	if out, err := checkHealth(t, node); err != nil {
		t.Errorf("health: %v\n%s", err, out)
	}
	if err := node.Terminate(); err != nil {
		t.Errorf("exit: %v", err)
	}
}

func checkHealth(t *testing.T, node *testenv.Node, args ...string) (string, error) {
	t.Helper()
	return testenv.Try(t, append([]string{"health", "--master-addr", node.MasterAddr, "--lobby-addr", node.LobbyAddr, "--http-addr", node.HTTPAddr}, args...)...)
}

func TestEachRoleRunsOnANodeOfItsOwn(t *testing.T) {
	t.Parallel()
	players := newRoster()
	db := players.importInto(t, testenv.MySQL(t))
	master := testenv.Serve(t, testenv.NodeConfig{DB: db, Args: []string{"--roles", "master"}})
	lobby := testenv.Serve(t, testenv.NodeConfig{DB: db, Args: []string{"--roles", "lobby", "--lobby-master", master.MasterAddr}})
	portal := testenv.Serve(t, testenv.NodeConfig{DB: db, Env: []string{"SAUERWORLD_ROLES=portal"}})

	nodes := map[string]*testenv.Node{"master": master, "lobby": lobby, "portal": portal}
	for plays, node := range nodes {
		for role := range nodes {
			if out, err := checkHealth(t, node, "--roles", role); (err == nil) != (role == plays) {
				t.Errorf("health of the %s on the %s's node: %v\n%s", role, plays, err, out)
			}
		}
	}

	testenv.Eventually(t, "the lobby to be listed", func() bool { return listHolds(t, master, netip.MustParseAddrPort(lobby.LobbyAddr)) })
	tr := newTraffic(t, players, 0)
	if err := tr.report(t.Context(), newReporter(t, master)); err != nil {
		t.Fatal(err)
	}
	tr.audit(portal)
}

func TestNodesMayStartTogetherOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	testenv.EachDB(t, func(t *testing.T, db string) {
		var nodes []*testenv.Process
		for range 3 {
			nodes = append(nodes, testenv.Start(t, testenv.Command(t, "--db", db, "--roles", "master", "--master-addr", testenv.FreeAddr(t), "--log-format", "json")))
		}
		for _, node := range nodes {
			node.WaitFor(`"msg":"ready"`)
			_, record, _ := strings.Cut(node.Output(), "\n{")
			if line, _, _ := strings.Cut("{"+record, "\n"); !json.Valid([]byte(line)) {
				t.Errorf("not JSON: %s", line)
			}
		}
	})
}

func TestPortalServesHTTPS(t *testing.T) {
	t.Parallel()
	pem, roots := filepath.Join(t.TempDir(), "site.pem"), x509.NewCertPool()
	roots.AddCert(testenv.WriteCertificate(t, pem))
	flags := []string{"--tls-cert", pem, "--tls-key", pem}
	node := testenv.Serve(t, testenv.NodeConfig{Args: flags})

	web := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	resp, err := web.Get("https://" + node.HTTPAddr + "/")
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		t.Errorf("status %s", resp.Status)
	}
	if out, err := checkHealth(t, node, flags...); err != nil {
		t.Errorf("health: %v\n%s", err, out)
	}
}

func TestServerBehindAProxyIsListedAtItsOwnAddress(t *testing.T) {
	t.Parallel()
	players, proxyPort := newRoster(), testenv.FreeAddr(t)
	node := testenv.Serve(t, testenv.NodeConfig{
		DB:   players.importInto(t, testenv.SQLite(t)),
		Args: []string{"--proxy-addr", proxyPort, "--trusted-proxy", "127.0.0.1"},
	})
	server, err := mastertest.Listen(netip.MustParseAddr("127.0.0.9"))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	link := dialLines(t, "127.0.0.1", proxyPort)
	link.send("PROXY TCP4 127.0.0.9 127.0.0.1 50000 28787\r")
	link.register(server, players[0])
	testenv.Eventually(t, "the server to be listed", func() bool { return listHolds(t, node, server.Addr()) })
}

func TestMetricsCountWorkAndKeepThePassword(t *testing.T) {
	t.Parallel()
	players := newRoster()
	node := testenv.Serve(t, testenv.NodeConfig{DB: players.importInto(t, testenv.SQLite(t))})
	if err := newTraffic(t, players, 0).report(t.Context(), newReporter(t, node)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{"accounts": len(players), "master_logins_total": 2, "master_rows_total": 2, "matches_total": 1} {
		if got := metric(t, node, "sauerworld_"+name); got != float64(want) {
			t.Errorf("%s is %v, want %d", name, got, want)
		}
	}
	// The command line holds --db.
	for path, want := range map[string]int{"goroutine": http.StatusOK, "cmdline": http.StatusNotFound} {
		if status, _ := testenv.Get(t, "http://"+node.MetricsAddr+"/debug/pprof/"+path); status != want {
			t.Errorf("pprof's %s: status %d, want %d", path, status, want)
		}
	}
}
