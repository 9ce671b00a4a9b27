//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/conformance"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// These tests have scripted players play on the real patched server, and read
// the result from the portal.

// judgedMatch is what they read of the API's match.
type judgedMatch struct {
	ID      int
	Server  struct{ ID int }
	Counted bool
	Unrated struct{ Code string }
	Players []struct {
		Name, Result string
		Watcher      bool
		Rating       *struct{ Change int }
		conformance.Score
	}
}

// matchesOn returns the stored matches on a map, whether they count or not.
func matchesOn(node *testenv.Node, mapName string) []judgedMatch {
	var page struct{ Items []judgedMatch }
	path := "/api/v1/matches?counted=all&map=" + mapName
	if status, _ := node.Get(path); status != http.StatusNotFound { // as a map is until its first match
		node.GetJSON(path, &page)
	}
	return page.Items
}

// matchOn waits for the one match on a map. A server that all have left takes
// over a minute to give it up.
func matchOn(t *testing.T, node *testenv.Node, mapName string) (match judgedMatch) {
	t.Helper()
	var matches []judgedMatch
	for deadline := time.Now().Add(2 * testenv.Patience); len(matches) == 0 && time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		matches = matchesOn(node, mapName)
	}
	if len(matches) != 1 {
		t.Fatalf("one match was played, and these are stored: %+v", matches)
	}
	node.GetJSON(fmt.Sprintf("/api/v1/matches/%d", matches[0].ID), &match)
	return match
}

// outcome reads a match of accounts that are named by their role.
func (m judgedMatch) outcome() conformance.Outcome {
	results := map[string]model.Result{"win": model.Win, "draw": model.Draw, "loss": model.Loss}
	got := conformance.Outcome{
		Unrated: m.Unrated.Code,
		Results: map[conformance.Role]model.Result{}, Scores: map[conformance.Role]conformance.Score{},
	}
	for _, line := range m.Players {
		if role := conformance.Role(line.Name); !line.Watcher {
			got.Results[role], got.Scores[role] = results[line.Result], line.Score
			if line.Rating != nil && m.Unrated.Code == "" {
				got.Rated = append(got.Rated, role)
			}
		}
	}
	return got
}

func TestResults(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){
		"the stock server conforms":                         stockServerConforms,
		"a server that lacks a hook does not conform":       missingHookFailsConformance,
		"conformance turns other servers away":              conformanceTurnsStrangersAway,
		"the portal shows a duel without its watcher":       watcherHasNoMatch,
		"the master is down until the server has restarted": duelOutlivesBothPrograms,
		"the master is away at intermission":                duelOutlivesTheMaster,
		"the database is locked at intermission":            duelOutlivesALockedDatabase,
		"the server's disk is full":                         duelOutlivesAFullDisk,
		"a match that stood empty is played on":             patchRecordsAMatchThatStoodEmpty,
		"a ranked server moves":                             rankFollowsTheKey,
	}
	together(t, tests)
}

// watcherHasNoMatch follows one of the judging cases on to the portal. [stockServerConforms] plays them all.
func watcherHasNoMatch(t *testing.T) {
	var accounts roster
	cast := map[conformance.Role]player.Key{}
	for _, role := range conformance.Roles() {
		key := player.Key{Name: string(role), Private: auth.GenerateKey()}
		cast[role], accounts = key, append(accounts, rosterEntry{key.Name, key.Private})
	}
	node := testenv.Serve(t, testenv.NodeConfig{DB: accounts.importInto(t, testenv.SQLite(t))})
	cases := conformance.Cases()
	c := cases[slices.IndexFunc(cases, func(c conformance.Case) bool { return strings.HasPrefix(c.Name, "a watcher steps out") })]
	server := startListed(t, game.ServerConfig{Limit: c.Limit, Script: statsServerSetting(domain, node.MasterAddr)})
	if _, err := c.Play(t.Context(), conformance.Config{Server: server.Addr, Network: [2]byte{0, 1}, Keys: cast, Map: "watched"}); err != nil {
		t.Fatal(err)
	}
	if err := c.Check(matchOn(t, node, "watched").outcome()); err != nil {
		t.Error(err)
	}
	wantNoMatch(t, node, string(conformance.Eve))
}

// wantNoMatch requires that an account which has at most watched has nothing in its totals.
func wantNoMatch(t *testing.T, node *testenv.Node, name string) {
	t.Helper()
	type totals struct{ Matches, Frags, Deaths int }
	var profile struct{ Totals totals }
	if node.GetJSON("/api/v1/players/"+name, &profile); profile.Totals != (totals{}) {
		t.Errorf("%s has only watched, and has the totals %+v", name, profile.Totals)
	}
}

// startListed starts a patched server, and waits for the canary to come and go.
func startListed(t *testing.T, cfg game.ServerConfig) *game.Server {
	t.Helper()
	cfg.Patched, cfg.Script = true, lenient+cfg.Script
	server := game.StartServer(t, cfg)
	server.WaitFor("registered with stats server")
	server.WaitFor("disconnected client")
	return server
}

// duelClub is a node with two accounts, for tests that do something to the node.
type duelClub struct {
	t        *testing.T
	node     *testenv.Node
	accounts roster
}

func openDuelClub(t *testing.T, args ...string) duelClub {
	t.Helper()
	accounts := roster{{"pix", auth.GenerateKey()}, {"miu", auth.GenerateKey()}}
	return duelClub{t, testenv.Serve(t, testenv.NodeConfig{DB: accounts.importInto(t, testenv.SQLite(t)), Args: args}), accounts}
}

func (c duelClub) serverConfig() game.ServerConfig {
	return game.ServerConfig{Script: statsServerSetting(domain, c.node.MasterAddr)}
}

// lead begins a duel on a map, in which pix leads.
func (c duelClub) lead(server *game.Server, mapName string) (pix, miu *bot.Bot) {
	c.t.Helper()
	ctx, must := acts(c.t)
	join := func(account rosterEntry) *bot.Bot {
		cfg := visitor(account.name)
		cfg.Keys[domain] = bot.Key{Name: account.name, Private: account.key}
		p := bot.Join(c.t, server.Addr, cfg)
		p.Expect("authenticated as")
		return p
	}
	pix, miu = join(c.accounts[0]), join(c.accounts[1])
	beginMatch(miu, model.ModeInsta)
	must(miu.ChangeMap(ctx, model.ModeInsta, mapName))
	must(pix.Sync(ctx))
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	return pix, miu
}

// finish plays to the intermission.
func finish(t *testing.T, server *game.Server, p *bot.Bot) {
	t.Helper()
	ctx, must := acts(t)
	server.TimeUp()
	must(p.Until(ctx, "see the end", func(v *player.View) bool { return v.Over }))
}

func (c duelClub) wantRatedWin(mapName string) judgedMatch {
	c.t.Helper()
	match := matchOn(c.t, c.node, mapName)
	pixWins := conformance.Case{Want: conformance.Outcome{Results: map[conformance.Role]model.Result{"pix": model.Win, "miu": model.Loss}}}
	if err := pixWins.Check(match.outcome()); err != nil {
		c.t.Errorf("on %s: %v", mapName, err)
	}
	return match
}

func duelOutlivesBothPrograms(t *testing.T) {
	c := openDuelClub(t)
	server := startListed(t, c.serverConfig())
	pix, _ := c.lead(server, "outage")
	c.node.Kill()
	finish(t, server, pix)
	pix.Expect("this match will be sent when it can")
	waitForFile(t, server, "*.record", "end server time")
	server.Kill()
	backup := copyOfFolder(t, server.Config)

	server = game.StartServer(t, server.Config)
	server.Expect("could not connect")
	c.node.Restart()
	server.Expect("was delivered")
	c.wantRatedWin("outage")
	wantQueue(t, server)

	// A server that is put back from a backup sends the match again.
	server.Kill()
	game.StartServer(t, backup).Expect("was delivered")
	c.wantRatedWin("outage")
}

func duelOutlivesTheMaster(t *testing.T) {
	c := openDuelClub(t)
	server := startListed(t, c.serverConfig())
	pix, miu := c.lead(server, "away")
	pix.Expect("rated duel")
	c.node.Kill()
	finish(t, server, pix)
	miu.Leave()
	time.Sleep(10 * time.Second)
	c.node.Restart()
	pix.Expect(fmt.Sprintf(`/matches/%d\b`, c.wantRatedWin("away").ID))
}

func duelOutlivesALockedDatabase(t *testing.T) {
	c := openDuelClub(t)
	server := startListed(t, c.serverConfig())
	pix, _ := c.lead(server, "locked")
	pix.Expect("rated duel")
	unlock := lockSQLite(t, c.node.DB)
	finish(t, server, pix)
	time.Sleep(5 * time.Second)
	unlock()
	server.Expect("was delivered")
	c.wantRatedWin("locked")
}

func duelOutlivesAFullDisk(t *testing.T) {
	c := openDuelClub(t)
	cfg := c.serverConfig()
	cfg.Wrapper = fullDisk
	server := startListed(t, cfg)
	pix, _ := c.lead(server, "full")
	finish(t, server, pix)
	c.wantRatedWin("full")
}

func rankFollowsTheKey(t *testing.T) {
	c := openDuelClub(t, "--trust", "192.0.2.1")
	server := startListed(t, c.serverConfig())
	listAwait(t, c.node, server, "the server to be listed", func(r listRow) bool { return r.Listed })
	c.node.Run("admin", "rank", server.Addr.String())
	pix, _ := c.lead(server, "before")
	finish(t, server, pix)
	before := c.wantRatedWin("before")
	server.Kill()

	usurper := c.serverConfig()
	usurper.Addr = server.Addr
	stranger := startListed(t, usurper)
	moved := game.StartServer(t, elsewhere(t, server.Config, "127.0.0.2"))
	moved.Expect("registered with stats server")
	atHome, _ := c.lead(moved, "after")
	c.lead(stranger, "strange")
	stranger.TimeUp()
	finish(t, moved, atHome)

	if after := c.wantRatedWin("after"); after.Server != before.Server || matchOn(t, c.node, "before").Server != before.Server {
		t.Errorf("server %d has become server %d", before.Server.ID, after.Server.ID)
	}
	if strange := matchOn(t, c.node, "strange"); strange.Server == before.Server || strange.Counted {
		t.Errorf("the stranger has the rank or the history of server %d: %+v", before.Server.ID, strange)
	}
}
