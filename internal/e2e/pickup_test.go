package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/templates/link"
)

// TestAPlayerInTheLobbyMeetsOneOnThePortal has the real game in the lobby, and Chromium on /play.
func TestAPlayerInTheLobbyMeetsOneOnThePortal(t *testing.T) {
	t.Parallel()
	c := openCup(t)
	ann := startLobbyPlayer(t, c.node, "ann")
	ann.Do("authkey ann " + game.Quote(c.keys["ann"].Private.Reveal()) + " " + domain)
	ann.enter()
	ann.Expect("your key works")
	ann.types("/servcmd duel insta", "you wait for an insta duel", "1400 to 1600")

	c.openAs("bob", link.Play)
	c.press("button[value=insta]")
	testenv.MustHold(t, c.browser.Texts(".wish")[0], "no ranked server that has had a rated duel is free")
	ann.Expect(`bob \(1500\) would play you`)
	ann.types("/servcmd who", "in the lobby: ann", `waiting for a duel: ann \(insta, 1500\), bob`)
	ann.types("/servcmd servers", `^/connect .*empty`)
	ann.types("/servcmd top insta", "nobody has a rank yet")

	// Two others play the first rated duel of the second server, and leave.
	server := c.servers[1]
	g := &cupGame{cup: c, mapName: "alpha", server: server}
	g.winner, g.loser = c.join(server.Addr, "cat", "authenticated as"), c.join(server.Addr, "dan", "authenticated as")
	g.speedUp()
	g.play()
	g.loser.Expect("/matches/1")
	g.winner.Leave()
	g.loser.Leave()

	ann.Expect(`you play an insta duel against bob \(1500\)`)
	line := ann.Expect("^/connect .*")[0]
	onPage := fmt.Sprint("/connect 127.0.0.1 ", server.Addr.Port())
	testenv.Eventually(t, "the open page has the line", func() bool { return strings.Contains(c.browser.Texts(".wish")[0], onPage) })
	for _, width := range []int{320, 1280} {
		c.browser.Resize(width, 800)
		if faults := append(c.browser.Misfits(), c.browser.Audit()...); len(faults) > 0 {
			t.Errorf("at %d px: %q", width, faults)
		}
	}

	ann.types(line, "authenticated as")
	c.join(server.Addr, "bob", "authenticated as")
	testenv.Eventually(t, "they have met", func() bool { return strings.Contains(c.browser.Texts(".wish")[0], "have met") })
}
