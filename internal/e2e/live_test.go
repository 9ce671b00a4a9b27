package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

const instaTeam model.Mode = 4

// liveServer returns the one game server of a node.
func liveServer(node *testenv.Node) api.Server {
	var servers api.List[api.ServerRow]
	node.GetJSON(link.API+link.Servers, &servers)
	return servers.Items[slices.IndexFunc(servers.Items, func(s api.ServerRow) bool { return !s.Lobby })].Server
}

// awaitAccounts waits for a live scoreboard whose lines read NICK=ACCOUNT.
func awaitAccounts(t *testing.T, node *testenv.Node, want string) (server api.Server) {
	t.Helper()
	testenv.Eventually(t, "the scoreboard reads "+want, func() bool {
		if server = liveServer(node); server.Live == nil {
			return false
		}
		var lines []string
		for _, p := range server.Live.Players {
			if lines = append(lines, p.Nick+"="); p.Account != nil {
				lines[len(lines)-1] += *p.Account
			}
		}
		return strings.Join(lines, " ") == want
	})
	return server
}

func TestLiveDuelOnTheRealServer(t *testing.T) {
	t.Parallel()
	b := browser.Start(t)
	c := openDuelClub(t)
	server := startListed(t, c.serverConfig())
	pix, miu := c.lead(server, "live")
	ctx, must := acts(t)
	b.Resize(390, 400)
	b.Open(c.node.URL(link.Server(liveServer(c.node).ID)))
	reads := func(selector, want string) {
		t.Helper()
		testenv.Eventually(t, selector+" reads "+want, func() bool { return strings.Join(b.Texts(selector), " ") == want })
	}

	guest := bot.Join(t, server.Addr, bot.Config{Nick: "other", NoAutoAuth: true})
	must(guest.Rename(ctx, "pix"))
	live := awaitAccounts(t, c.node, "pix=pix miu=miu pix=")
	if o := live.Live.Outlook; *live.Mod != "stock" || !live.Counts || o.Unrated != nil || len(o.Sides) != 2 || o.Sides[0].WinChance != 0.5 {
		t.Errorf("the server is %+v, with the outlook %+v", live, o)
	}
	const players = `[data-live="board"] a.player`
	reads(players, "pix miu")

	// The row with the focus changes places, and the page is scrolled.
	const place = `[document.activeElement.getAttribute("href"), document.activeElement.kept, scrollY > 0].join()`
	browser.Eval[bool](b, `const a = document.querySelectorAll('`+players+`')[1]; a.focus(); a.kept = true`)
	before := browser.Eval[float64](b, "scrollY")
	must(miu.Frag(ctx, pix.ClientNum(), player.Rifle))
	must(miu.Frag(ctx, pix.ClientNum(), player.Rifle))
	reads(players, "miu pix")
	if got, moved := browser.Eval[string](b, place), browser.Eval[float64](b, "scrollY")-before; got != "/players/miu,true,true" || moved != 0 {
		t.Errorf("after an update the reader is at %s, and scrolled by %v", got, moved)
	}

	// A hidden tab asks for nothing, and catches up when it is shown.
	const hide = `Object.defineProperty(document, "hidden", {value: %v, configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`
	browser.Eval[bool](b, fmt.Sprintf(hide, true))
	browser.Eval[bool](b, `window.asked = 0; const send = fetch; window.fetch = (...args) => (asked++, send(...args)); true`)
	must(pix.Rename(ctx, "renamed"))
	awaitAccounts(t, c.node, "renamed=pix miu=miu pix=")
	time.Sleep(5 * time.Second)
	if asked := browser.Eval[int](b, "asked"); asked != 0 {
		t.Errorf("a hidden tab asked %d times", asked)
	}
	browser.Eval[bool](b, fmt.Sprintf(hide, false))
	reads(`[data-live="board"] td small`, "as renamed")

	b.Open(c.node.URL(link.Home))
	reads(".live a.player", "miu pix")
	finish(t, server, pix)
	reads(".match .score", "2 : 1")
	if problems := b.Problems(); len(problems) > 0 {
		t.Errorf("the console says %q", problems)
	}
}

func TestBalanceOnTheRealServer(t *testing.T) {
	t.Parallel()
	c := openDuelClub(t)
	server := startListed(t, c.serverConfig())
	pix, miu := c.lead(server, "teams")
	ctx, must := acts(t)
	pix.Command("balance")
	pix.Expect("balance is for team modes")

	must(miu.ChangeMap(ctx, instaTeam, "teams"))
	must(miu.SetTeam(ctx, pix.ClientNum(), "good"))
	must(miu.SetTeam(ctx, miu.ClientNum(), "good"))
	time.Sleep(2 * time.Second) // the server's own pause between requests
	pix.Command("balance")
	pix.Command("balance")
	pix.Expect("balance was asked for just now")
	miu.Expect(`for fair teams, move to evil: (pix|miu)`)
	miu.Expect("that makes good 1500 against evil 1500")
	must(pix.Sync(ctx))
	if a, b := pix.Self().Team, miu.Self().Team; a != "good" || b != "good" {
		t.Errorf("somebody was moved: the teams are %s and %s", a, b)
	}
}
