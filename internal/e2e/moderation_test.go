package e2e

import (
	"net/netip"
	"regexp"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/templates/link"
)

// staffBrowser is Chromium without scripts, signed in to a node.
type staffBrowser struct {
	*browser.Browser
	t    *testing.T
	node *testenv.Node
}

func signInStaff(t *testing.T, node *testenv.Node, name string) staffBrowser {
	t.Helper()
	b := staffBrowser{browser.Start(t), t, node}
	b.AllowScripts(false)
	b.Open(node.URL(link.Login))
	b.Type("main [name=code]", regexp.MustCompile(`type this code: (.+)`).FindStringSubmatch(node.Run("admin", "login", name))[1])
	b.Follow("main .form button")
	b.Follow("main .form button")
	return b
}

// press sends the form whose address ends so, and checks what the next page says of it.
func (b staffBrowser) press(action, outcome string) {
	b.t.Helper()
	b.Follow(`main form[action$="` + action + `"] button`)
	testenv.MustHold(b.t, b.Texts("body")[0], outcome)
}

func TestTheStaffKickAndMuteInTheRealGame(t *testing.T) {
	t.Parallel()
	db := testenv.SQLite(t)
	node := testenv.Serve(t, testenv.NodeConfig{DB: db})
	mod, troll := startLobbyPlayer(t, node, "mod"), startLobbyPlayer(t, node, "troll")
	lines := regexp.MustCompile(`(?m)^/.*`).FindAllString(node.Run("admin", "promote", "mod", "moderator"), -1)
	mod.enter()
	mod.types(lines[0])
	mod.types(lines[len(lines)-1], "recognised as the moderator mod")

	troll.Connect(netip.MustParseAddrPort(node.LobbyAddr)) // from a trusted address, which is not kept out
	b := signInStaff(t, testenv.Serve(t, testenv.NodeConfig{DB: db, Args: []string{"--roles", "portal"}}), "mod")
	for _, order := range [][2]string{{"mute", "you are muted for 15 minutes"}, {"kick", "you are kicked for 15 minutes"}} {
		testenv.Eventually(t, "the console to list the visitor", func() bool {
			b.Open(b.node.URL(link.Console))
			return len(b.Texts(".cases li")) == 2
		})
		b.Follow(`.cases li:last-child a[href*="/` + order[0] + `?"]`)
		b.press(order[0], "Done: visitor troll is")
		troll.Expect(order[1])
	}
	troll.Until("! (isconnected)")

	troll.enter()
	troll.types("/kick mod", "kick is for admins and moderators")
	mod.types("/servcmd mute troll 1h spam", "visitor troll is muted for 1 hour")
	troll.Expect("you are muted for 1 hour: spam")
	troll.types("/say buy gold", "you are muted, with")
	mod.types(`/kick troll "no more"`, "visitor troll is kicked")
	troll.Expect("you are kicked for 15 minutes: no more")
	troll.Until("! (isconnected)")
	troll.types("/reconnect", "ip is banned")
	if mod.Saw("buy gold") {
		t.Error("a muted visitor was heard")
	}
}

func TestAnOperatorClaimsARealServer(t *testing.T) {
	t.Parallel()
	node := testenv.Serve(t, testenv.NodeConfig{})
	server := game.StartServer(t, game.ServerConfig{Patched: true, Script: statsServerSetting("sauerworld", node.MasterAddr)})
	server.Expect("registered with stats server")
	recovery := regexp.MustCompile(`private: (\S+)`).FindStringSubmatch(node.Run("admin", "adduser", "pix", auth.GenerateKey().Public().Reveal()))[1]
	var servers struct {
		Items []struct {
			ID    int64
			Lobby bool
		}
	}
	node.GetJSON("/api/v1/servers", &servers)

	b := signInStaff(t, node, "pix")
	for _, s := range servers.Items {
		if !s.Lobby {
			b.Open(node.URL(link.Server(s.ID)))
		}
	}
	b.Follow(`main a[href$="/manage"]`)
	b.press("/code", "recovery code")
	b.Type("main [name=code]", recovery)
	b.press(link.Unlock, "Have a code sent")
	b.press("/code", "in a moment")
	b.Type("main [name=code]", server.Expect(`nothing is wrong\. If you are pix, .*: (\S+)$`)[1])
	server.Expect("registered with stats server")
	b.press("/claim", "The server is yours.")
}
