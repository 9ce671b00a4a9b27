package e2e

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// cupID is that of a new database's first event.
const cupID = 1

// cupPlayers are in the order in which they sign up, and so of their seeds. Of two, the one who is earlier in cupStrength wins.
var (
	cupPlayers  = []string{"ann", "bob", "cat", "dan", "eve"}
	cupStrength = []string{"dan", "ann", "eve", "bob", "cat"}
)

// cup is an event on a node with two game servers.
type cup struct {
	t       *testing.T
	node    *testenv.Node
	browser *browser.Browser
	servers []*game.Server
	keys    map[string]bot.Key
	// cookies are from each one's sign-in, and inLobby is where they strike their maps. Both are by name.
	cookies map[string][]*network.Cookie
	inLobby map[string]*bot.Bot
}

// TestFivePlayersFinishADoubleElimination has nothing mocked. The organiser's last act is to press Start.
func TestFivePlayersFinishADoubleElimination(t *testing.T) {
	t.Parallel()
	c := openCup(t)
	c.announce()
	for _, name := range cupPlayers {
		c.openAs(name, link.Event(cupID))
		c.press(`main a[href$="` + link.SignUp + `"]`)
		submit(t, c.browser)
	}
	c.openAs("boss", link.Event(cupID)+link.Manage)
	c.press(`[action$="` + link.StartEvent + `"] button`)
	submit(t, c.browser) // Yes, start it.

	c.veto("w1-2", c.strikeInChromium)
	var lastGame *cupGame
	games := 0
	for c.event().State == string(model.TournamentRunning) {
		round := c.beginReadyPairings()
		for _, step := range []func(*cupGame){(*cupGame).speedUp, (*cupGame).play, (*cupGame).finish} {
			for _, g := range round {
				step(g)
			}
		}
		lastGame, games = round[0], games+len(round)
	}

	places := map[string]int{}
	for _, e := range c.event().Entrants {
		places[e.Name] = *e.Place
	}
	if want := map[string]int{"dan": 1, "ann": 2, "bob": 3, "eve": 4, "cat": 5}; !maps.Equal(places, want) || games != 8 {
		t.Errorf("after %d games the places are %v, want 8 and %v", games, places, want)
	}
	if !saw(lastGame.loser, "dan wins Winter Cup") {
		t.Errorf("the final ended with %q", lastGame.loser.Lines())
	}
	c.browser.Open(c.node.URL(link.Player("dan")))
	testenv.MustHold(t, c.browser.Texts("main")[0], "Trophies", "Winter Cup")
}

func openCup(t *testing.T) *cup {
	t.Helper()
	c := &cup{t: t, browser: browser.Start(t), keys: map[string]bot.Key{}, cookies: map[string][]*network.Cookie{}, inLobby: map[string]*bot.Bot{}}
	accounts := roster{{"boss", auth.GenerateKey()}}
	for _, name := range cupPlayers {
		c.keys[name] = bot.Key{Name: name, Private: auth.GenerateKey()}
		accounts = append(accounts, rosterEntry{name, c.keys[name].Private})
	}
	c.node = testenv.Serve(t, testenv.NodeConfig{DB: accounts.importInto(t, testenv.SQLite(t))})
	c.node.Run("admin", "promote", "boss", "organiser")
	for range 2 {
		c.servers = append(c.servers, startListed(t, game.ServerConfig{Script: statsServerSetting(domain, c.node.MasterAddr)}))
	}
	return c
}

func (c *cup) join(server netip.AddrPort, name, greeting string) *bot.Bot {
	c.t.Helper()
	cfg := visitor(name)
	cfg.Keys[domain] = c.keys[name]
	p := bot.Join(c.t, server, cfg)
	p.Expect(greeting)
	return p
}

func (c *cup) event() (event api.Event) {
	c.t.Helper()
	c.node.GetJSON("/api/v1"+link.Event(cupID), &event)
	return event
}

func (c *cup) pairing(key string) (pairing api.PairingDetail) {
	c.t.Helper()
	c.node.GetJSON("/api/v1"+link.Pairing(cupID, key), &pairing)
	return pairing
}

// veto has each side strike in its turn until the veto is done, and returns the pairing then.
func (c *cup) veto(key string, strike func(key, name, mapName string)) api.PairingDetail {
	c.t.Helper()
	p := c.pairing(key)
	for p.Veto.Turn != nil {
		turn := slices.IndexFunc(p.Entrants, func(e api.EntrantName) bool { return e.ID == *p.Veto.Turn })
		struck := len(p.Veto.Struck)
		strike(key, p.Entrants[turn].Name, p.Veto.Drawn[struck])
		if p = c.pairing(key); len(p.Veto.Struck) != struck+1 {
			c.t.Fatalf("after strike %d, the veto is %+v", struck+1, p.Veto)
		}
	}
	if len(p.Veto.Drawn) != 5 || !slices.Equal(p.Veto.Left, p.Veto.Drawn[4:]) {
		c.t.Fatalf("the veto has ended as %+v", p.Veto)
	}
	return p
}

func (c *cup) strikeInLobby(_, name, mapName string) {
	c.t.Helper()
	if c.inLobby[name] == nil {
		c.inLobby[name] = c.join(netip.MustParseAddrPort(c.node.LobbyAddr), name, "your key works")
	}
	c.inLobby[name].Command("strike", mapName)
	c.inLobby[name].Expect("you have struck " + mapName)
}

// cupGame is a pairing's game on one of the servers.
type cupGame struct {
	*cup
	pairing       api.Pairing
	mapName       string
	server        *game.Server
	winner, loser *bot.Bot
	// slowed has the outcome of going back to the normal speed.
	slowed chan error
}

// beginReadyPairings brings the entrants of each to a server. With five entrants, there are at most two.
func (c *cup) beginReadyPairings() (games []*cupGame) {
	c.t.Helper()
	for _, p := range c.event().Pairings {
		if p.State != "ready" {
			continue
		}
		detail := c.veto(p.Key, c.strikeInLobby)
		names := slices.DeleteFunc(slices.Clone(cupStrength), func(name string) bool {
			return name != detail.Entrants[0].Name && name != detail.Entrants[1].Name
		})
		g := &cupGame{cup: c, pairing: p, mapName: detail.Veto.Left[0], server: c.servers[len(games)]}
		g.winner, g.loser = c.join(g.server.Addr, names[0], "authenticated as"), c.join(g.server.Addr, names[1], "authenticated as")
		games = append(games, g)
	}
	if len(games) == 0 {
		c.t.Fatalf("the event is running, and has nothing to play: %+v", c.event())
	}
	return games
}

// A game runs at fastSpeed for most of the time before its start, when the speed does not matter yet.
const fastSpeed, skippedTime = 500, 18 * time.Second

func (g *cupGame) speedUp() {
	g.t.Helper()
	ctx, must := acts(g.t)
	beginMatch(g.winner, model.ModeInsta)
	must(g.winner.ChangeMap(ctx, model.ModeInsta, g.mapName))
	must(g.winner.SetSpeed(ctx, fastSpeed))
	g.slowed = make(chan error, 1)
	time.AfterFunc(skippedTime*100/fastSpeed, func() { g.slowed <- g.winner.SetSpeed(ctx, 100) })
}

func (g *cupGame) play() {
	g.t.Helper()
	ctx, must := acts(g.t)
	must(<-g.slowed)
	must(g.winner.Frag(ctx, g.loser.ClientNum(), player.Rifle))
	g.server.TimeUp()
}

// finish reads the result as soon as the players have, since it is stored with their match.
func (g *cupGame) finish() {
	g.t.Helper()
	title := regexp.QuoteMeta("Winter Cup, " + g.pairing.RoundName)
	winner, loser := g.winner.Self().Nick, g.loser.Self().Nick
	g.loser.Expect("event game: " + title)
	g.loser.Expect(title + ": " + winner + " beats " + loser + " 1 : 0")
	if p := g.cup.pairing(g.pairing.Key).Pairing; p.State != "played" || p.Games[0].Map != g.mapName {
		g.t.Fatalf("the players have their result, and the portal has %+v", p)
	}
	g.loser.Expect("next for " + winner + ": |" + winner + " wins")
	g.winner.Leave()
	g.loser.Leave()
}
