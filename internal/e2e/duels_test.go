package e2e

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/load"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/master/client"
)

// duelNumber reads a number as pages print it.
func duelNumber(t *testing.T, text string) int {
	t.Helper()
	n, err := strconv.Atoi(strings.NewReplacer(",", "", "−", "-").Replace(strings.TrimSpace(text)))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestRealDuelsReachTheLeaderboard(t *testing.T) {
	t.Parallel()
	duels := testenv.Duels(t)
	keys, frags := map[string]auth.PrivateKey{}, map[string]int{}
	for _, duel := range duels {
		for _, p := range duel.Players {
			frags[p.Name] += p.Frags
		}
	}
	var accounts []byte
	for name := range frags {
		keys[name] = auth.GenerateKey()
		accounts = fmt.Appendf(accounts, "adduser %q %q\n", name, keys[name].Public().Reveal())
	}
	cfg := filepath.Join(t.TempDir(), "master.cfg")
	if err := os.WriteFile(cfg, accounts, 0o600); err != nil {
		t.Fatal(err)
	}

	testenv.EachDB(t, func(t *testing.T, db string) {
		chromium := browser.Start(t)
		testenv.Run(t, "import", "--db", db, cfg)
		node := testenv.Serve(t, testenv.NodeConfig{DB: db})
		playDuels(t, node, duels, keys)

		// A page may lag a moment behind the commit.
		var diff string
		defer func() { t.Log(cmp.Or(diff, "the leaderboard agrees with the record")) }()
		testenv.Eventually(t, "the leaderboard to show the record's totals", func() bool {
			diff = gocmp.Diff(frags, duelFragsShown(t, chromium, node))
			return diff == ""
		})
		node.Kill()
		node.Restart()
		if diff = gocmp.Diff(frags, duelFragsShown(t, chromium, node)); diff != "" {
			t.Error("the totals changed with the restart")
		}
	})
}

// playDuels plays them all on one server, where both players log in for each.
func playDuels(t *testing.T, node *testenv.Node, duels []testenv.Duel, keys map[string]auth.PrivateKey) {
	t.Helper()
	server, err := load.StartServer(t.Context(), netip.MustParseAddrPort(node.MasterAddr), netip.MustParseAddrPort(testenv.FreeAddr(t)))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	for i, duel := range duels {
		match := client.Match{Mode: duel.Mode, Map: duel.Map}
		for _, p := range duel.Players {
			login, err := load.Login(t.Context(), server.Client, p.Name, keys[p.Name])
			if err != nil {
				t.Fatal(err)
			}
			score := client.Score{Frags: p.Frags, Deaths: p.Deaths, Damage: p.Damage, ShotDamage: p.ShotDamage}
			match.Players = append(match.Players, client.Player{Login: login, Score: score})
		}
		if err := cmp.Or(server.Play(t.Context(), match)...); err != nil {
			t.Fatalf("duel %d: %v", i+1, err)
		}
	}
	t.Logf("all %d rows of %d players were acknowledged", 2*len(duels), len(keys))
}

func duelFragsShown(t *testing.T, chromium *browser.Browser, node *testenv.Node) map[string]int {
	t.Helper()
	shown := map[string]int{}
	chromium.Open(node.URL("/leaderboard?by=frags"))
	for {
		names, figures := chromium.Texts("table.board tbody a.player"), chromium.Texts("table.board tbody td.main")
		if len(names) != len(figures) {
			t.Fatalf("the board has %d names and %d figures", len(names), len(figures))
		}
		for i, name := range names {
			if _, repeated := shown[name]; repeated {
				t.Fatalf("%s is on the board twice", name)
			}
			shown[name] = duelNumber(t, figures[i])
		}
		if len(chromium.Texts("a[rel=next]")) == 0 {
			return shown
		}
		chromium.Follow("a[rel=next]")
	}
}
