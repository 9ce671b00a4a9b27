package e2e

import (
	"cmp"
	"encoding/csv"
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

// duelsVar names the variable that holds the path of a record of real duels.
// The record is not ours to distribute, so even CI may be without it.
const duelsVar = "SAUERWORLD_DUELS"

// duelSide is one row of the record, which has two for each duel.
type duelSide struct {
	mode          int
	arena, player string
	score         client.Score
}

func readDuels(t *testing.T) []duelSide {
	t.Helper()
	file, err := os.Open(cmp.Or(os.Getenv(duelsVar), filepath.Join(testenv.Root(t), "..", "shared", "duels", "duels.csv")))
	if err != nil {
		t.Skipf("set %s to a record of duels: %v", duelsVar, err)
	}
	defer file.Close()
	const header = "duel,event,time,mode,map,player,frags,deaths,damage,shotdamage"
	records, err := csv.NewReader(file).ReadAll()
	if err != nil || len(records) < 3 || len(records)%2 == 0 || strings.Join(records[0], ",") != header {
		t.Fatalf("the record needs the columns %s and two rows a duel: %v", header, err)
	}
	var sides []duelSide
	for _, r := range records[1:] {
		sides = append(sides, duelSide{duelNumber(t, r[3]), r[4], r[5], client.Score{
			Frags: duelNumber(t, r[6]), Deaths: duelNumber(t, r[7]), Damage: duelNumber(t, r[8]), ShotDamage: duelNumber(t, r[9]),
		}})
	}
	return sides
}

// duelNumber reads a number of the record or of a page.
func duelNumber(t *testing.T, text string) int {
	t.Helper()
	n, err := strconv.Atoi(strings.NewReplacer(",", "", "−", "-").Replace(strings.TrimSpace(text)))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestRealDuelsReachTheLeaderboard(t *testing.T) {
	sides := readDuels(t)
	keys, frags := map[string]auth.PrivateKey{}, map[string]int{}
	var accounts []byte
	for _, side := range sides {
		if _, known := keys[side.player]; !known {
			keys[side.player] = auth.GenerateKey()
			accounts = fmt.Appendf(accounts, "adduser %q %q\n", side.player, keys[side.player].Public().Reveal())
		}
		frags[side.player] += side.score.Frags
	}
	cfg := filepath.Join(t.TempDir(), "master.cfg")
	if err := os.WriteFile(cfg, accounts, 0o600); err != nil {
		t.Fatal(err)
	}

	testenv.EachDB(t, func(t *testing.T, db string) {
		chromium := browser.Start(t)
		testenv.Run(t, "import", "--db", db, cfg)
		node := testenv.Serve(t, testenv.NodeConfig{DB: db})
		playDuels(t, node, sides, keys)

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
func playDuels(t *testing.T, node *testenv.Node, sides []duelSide, keys map[string]auth.PrivateKey) {
	t.Helper()
	server, err := load.StartServer(t.Context(), netip.MustParseAddrPort(node.MasterAddr), netip.MustParseAddrPort(testenv.FreeAddr(t)))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	for i := 0; i < len(sides); i += 2 {
		match := client.Match{Mode: sides[i].mode, Map: sides[i].arena}
		for _, side := range sides[i : i+2] {
			login, err := load.Login(t.Context(), server.Client, side.player, keys[side.player])
			if err != nil {
				t.Fatal(err)
			}
			match.Players = append(match.Players, client.Player{Login: login, Score: side.score})
		}
		if err := cmp.Or(server.Play(t.Context(), match)...); err != nil {
			t.Fatalf("duel %d: %v", i/2+1, err)
		}
	}
	t.Logf("all %d rows of %d players were acknowledged", len(sides), len(keys))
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
