package e2e

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/load"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/master/client"
)

func TestShellCommandsReachARunningNode(t *testing.T) {
	t.Parallel()
	testenv.EachDB(t, func(t *testing.T, db string) {
		node, key := testenv.Serve(t, testenv.NodeConfig{DB: db}), auth.GenerateKey()
		server, err := load.StartServer(t.Context(), netip.MustParseAddrPort(node.MasterAddr), netip.MustParseAddrPort(testenv.FreeAddr(t)))
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()

		var login *client.Login
		loginAfter := func(want bool, args ...string) {
			t.Helper()
			node.Run("admin", args...)
			testenv.Eventually(t, "logins to follow "+args[0], func() bool {
				login, err = load.Login(t.Context(), server.Client, "pix", key)
				return (err == nil) == want
			})
		}
		loginAfter(true, "adduser", "pix", key.Public().Reveal())
		loginAfter(false, "ban", "pix")
		loginAfter(true, "unban", "pix")

		for _, frags := range []int{10, 5} {
			match := client.Match{Mode: 3, Map: "turbine", Players: []client.Player{{Login: login, Score: client.Score{Frags: frags, Deaths: 1}}}}
			if err := server.Play(t.Context(), match)[0]; err != nil {
				t.Fatal(err)
			}
		}
		var last struct{ Server struct{ ID int } }
		node.GetJSON("/api/v1/matches/2", &last)
		fragsAfter := func(want int, args ...string) {
			t.Helper()
			if out := node.Run("admin", args...); !strings.Contains(out, "up to date") {
				t.Errorf("%s printed: %s", args[0], out)
			}
			testenv.Eventually(t, "totals to follow "+args[0], func() bool {
				var player struct{ Totals struct{ Frags int } }
				node.GetJSON("/api/v1/players/pix", &player)
				return player.Totals.Frags == want
			})
		}
		fragsAfter(0, "unrank", strconv.Itoa(last.Server.ID))
		fragsAfter(15, "rank", strconv.Itoa(last.Server.ID))
		fragsAfter(5, "void", "1")

		// Only a recomputation brings an edit made in SQL into the totals.
		if _, err := storetest.SQL(t, db).ExecContext(t.Context(), "UPDATE match_players SET frags = 7"); err != nil {
			t.Fatal(err)
		}
		fragsAfter(7, "recompute")
		var log struct{ Items []struct{ Text string } }
		node.GetJSON("/api/v1/log?kind=admin", &log)
		if got := log.Items[0].Text; got != "The operator asked for all totals and ratings to be recomputed." {
			t.Errorf("the newest entry is %q", got)
		}
		loginAfter(false, "resetkey", "pix")
	})
}

// Each name means something to CubeScript if it is left bare.
func TestPrintedLinesRegisterAnyNameInTheRealGame(t *testing.T) {
	t.Parallel()
	node := testenv.Serve(t, testenv.NodeConfig{})
	player := game.StartClient(t, game.ClientConfig{Name: "someone"})
	player.Connect(netip.MustParseAddrPort(node.LobbyAddr))
	for _, name := range []string{"[SW]pix", "$x(y)@z", `a//b\`, "]'<b>{|}#)", "-007"} {
		for _, line := range regexp.MustCompile(`(?m)^/(.*)`).FindAllStringSubmatch(node.Run("admin", "makeacc", name), -1) {
			player.Do(line[1])
		}
		player.Expect("registered as " + regexp.QuoteMeta(name) + ",")
		player.Do("authkey " + game.Quote(name) + ` "" sauerworld`)
	}
}
