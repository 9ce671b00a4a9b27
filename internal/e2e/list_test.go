package e2e

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/master/client"
)

// listRow is what these tests read of the API's server.
type listRow struct {
	Name, State string
	Port        uint16
	Listed      bool
	Live        struct {
		Map     string
		Players []struct{ Nick string }
	}
}

// listAwait waits until the API shows the server in a way that done accepts.
func listAwait(t *testing.T, node *testenv.Node, server *game.Server, what string, done func(listRow) bool) (row listRow) {
	t.Helper()
	testenv.Eventually(t, what, func() bool {
		var page struct{ Items []listRow }
		node.GetJSON("/api/v1/servers", &page)
		at := slices.IndexFunc(page.Items, func(r listRow) bool { return r.Port == server.Addr.Port() })
		if at >= 0 {
			row = page.Items[at]
		}
		return at >= 0 && done(row)
	})
	return row
}

func TestStockServerThatTakesUsForItsMasterIsRefused(t *testing.T) {
	t.Parallel()
	node := testenv.Serve(t, testenv.NodeConfig{})
	key := auth.GenerateKey()
	node.Run("admin", "adduser", "pix", key.Public().Reveal())
	pix := game.StartClient(t, game.ClientConfig{Name: "pix"})

	stock := game.StartServer(t, game.ServerConfig{MasterPort: int(netip.MustParseAddrPort(node.MasterAddr).Port())})
	stock.Expect("master server registration succeeded")
	listAwait(t, node, stock, "the canary's verdict", func(r listRow) bool { return r.State == "unsafe" })

	list, err := client.List(t.Context(), node.MasterAddr)
	if err != nil || slices.ContainsFunc(list.Servers, func(s client.Server) bool { return s.Port == stock.Addr.Port() }) {
		t.Errorf("the list is %v, with error %v", list.Servers, err)
	}
	_, page := node.Get("/servers")
	for _, want := range []string{"takes us for the official master", "Remove the mastername line"} {
		if !strings.Contains(page, want) {
			t.Errorf("/servers does not say %q", want)
		}
	}

	// The right key, offered as if it were for gauth, would earn kick rights here.
	refused := listFailedLogins(t, node)
	pix.Do(fmt.Sprintf(`authkey pix %s ""`, key.Reveal()))
	pix.Connect(stock.Addr)
	pix.Do("auth")
	testenv.Eventually(t, "the login to be refused", func() bool { return listFailedLogins(t, node) != refused })
	if pix.Int("ismaster (getclientnum)") != 0 {
		t.Error("the account has privilege")
	}
}

// listFailedLogins returns the number of logins that the master has refused, as text.
func listFailedLogins(t *testing.T, node *testenv.Node) string {
	t.Helper()
	_, metrics := testenv.Get(t, "http://"+node.MetricsAddr+"/metrics")
	_, rest, _ := strings.Cut(metrics, "\nsauerworld_master_failed_logins_total ")
	count, _, _ := strings.Cut(rest, "\n")
	return count
}

func TestClientKnowsTheListedServersAndThePortalShowsThemLive(t *testing.T) {
	t.Parallel()
	node := testenv.Serve(t, testenv.NodeConfig{})
	masterPort := int(netip.MustParseAddrPort(node.MasterAddr).Port())
	browser := game.StartClient(t, game.ClientConfig{MasterPort: masterPort})
	server := game.StartServer(t, game.ServerConfig{
		Patched: true,
		Script:  statsServerSetting("sauerworld", node.MasterAddr) + "\n" + `serverdesc "^f3Café ^f7club"`,
	})
	listAwait(t, node, server, "the server to be listed", func(r listRow) bool { return r.Listed })
	node.Restart()

	browser.Do("updatefrommaster")
	got := browser.KnownServers()
	want := []string{fmt.Sprint("127.0.0.1 ", server.Addr.Port()), strings.Replace(node.LobbyAddr, ":", " ", 1)}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the client knows %q, want %q", got, want)
	}

	guest := game.StartClient(t, game.ClientConfig{Name: "Žofie"})
	guest.Connect(server.Addr)
	row := listAwait(t, node, server, "the guest to show", func(r listRow) bool {
		return len(r.Live.Players) == 1 && r.Live.Players[0].Nick == "Žofie"
	})
	if row.Name != "Café club" {
		t.Errorf("the server's name is %q", row.Name)
	}
}
