package e2e

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// choose follows the page's first link or button with that label.
func (c *cup) choose(label string) {
	c.t.Helper()
	const mark = `[...document.querySelectorAll("main a, main button")].find(e => e.textContent.trim() == %q)?.toggleAttribute("data-chosen") ?? false`
	if !browser.Eval[bool](c.browser, fmt.Sprintf(mark, label)) {
		c.t.Fatalf("the page has no %q: %q", label, c.browser.Texts("main"))
	}
	c.press("[data-chosen]")
}

// TestTheGuideToEvents takes the steps of docs/events.md by their labels, with the real game and Chromium.
// Its one pairing ends in a walkover: TestFivePlayersFinishADoubleElimination has games that are played.
func TestTheGuideToEvents(t *testing.T) {
	t.Parallel()
	c := &cup{t: t, browser: browser.Start(t), keys: map[string]bot.Key{}, inLobby: map[string]*bot.Bot{}}
	var accounts roster
	for _, name := range []string{"ann", "bob"} {
		c.keys[name] = bot.Key{Name: name, Private: auth.GenerateKey()}
		accounts = append(accounts, rosterEntry{name, c.keys[name].Private})
	}
	c.node = testenv.Serve(t, testenv.NodeConfig{DB: accounts.importInto(t, testenv.SQLite(t))})

	olga := startLobbyPlayer(t, c.node, "olga")
	lines := regexp.MustCompile(`(?m)^/.*`).FindAllString(c.node.Run("admin", "promote", "olga", "organiser"), -1)
	olga.enter()
	olga.types(lines[0], "^saved authkeys")
	olga.types(lines[1], "^saved authkeys")
	olga.types(lines[2], "recovery code")
	olga.types(lines[3], "recognised as the organiser olga")
	olga.types("/servcmd login")
	c.browser.Open(c.node.URL(link.Login))
	submit(t, c.browser, "code", olga.Expect(`type this code: (\S+)`)[1])
	submit(t, c.browser)

	c.choose("New event")
	soon := time.Now().UTC().Add(10 * time.Minute).Format(templates.TimeLayout)
	browser.Eval[string](c.browser, fmt.Sprintf(`document.querySelector("main [name=time]").value = %q`, soon))
	submit(t, c.browser, "title", "Winter Cup", "maps", "Turbine, ot academy douze memento")

	olga.types("/servcmd events", "event 1, Winter Cup: instagib, 0 entrants")
	for _, name := range []string{"ann", "bob"} {
		c.inLobby[name] = c.join(netip.MustParseAddrPort(c.node.LobbyAddr), name, "your key works")
		c.inLobby[name].Command("enter", "1")
		c.inLobby[name].Expect("you are checked in")
	}
	c.browser.Open(c.node.URL(link.Event(cupID)))
	c.choose("Manage")
	c.choose("Start")
	submit(t, c.browser)

	c.inLobby["bob"].Command("next")
	c.inLobby["bob"].Expect("Winter Cup: Final against ann")
	c.veto("w1-1", c.strikeInLobby)
	c.inLobby["ann"].Expect("play a rated game of instagib on a ranked server, on ")

	c.browser.Open(c.node.URL(link.Pairing(cupID, "w1-1")))
	c.choose("Manage this pairing")
	browser.Eval[string](c.browser, `document.querySelector("main [name=winner]").value = "2"`)
	c.choose("Give a walkover")
	c.browser.Open(c.node.URL(link.Player("bob")))
	testenv.MustHold(t, c.browser.Texts("main")[0], "Trophies", "Winter Cup")
	c.browser.Open(c.node.URL("/log?event=1"))
	testenv.MustHold(t, strings.Join(c.browser.Texts("main"), ""), "olga gave bob a walkover in Winter Cup", "declared bob the winner of Winter Cup")
}
