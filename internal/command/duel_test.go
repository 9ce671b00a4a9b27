package command

import (
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// playground is a lobby beside an empty ranked server, at port 10000.
type playground struct {
	*lobby
	games *statstest.World
}

func newPlayground(tb testing.TB, st *store.Store) playground {
	tb.Helper()
	p := playground{newLobby(tb, st, ops.Open), statstest.New(tb, st)}
	p.games.SetTime(p.clock)
	p.cfg.League, p.cfg.PublicHost = league.New(st, p.cfg.Directory), "sauer.example"
	p.cfg.League.Now = func() time.Time { return p.clock }
	p.show(10000, "Arena")
	return p
}

// show lists the server at a port, with these players on it.
func (p playground) show(port uint16, name string, players ...model.BoardPlayer) {
	p.clock = p.clock.Add(time.Millisecond)
	p.games.Show(netip.AddrPortFrom(trusted, port), name, p.clock, players...)
}

// tick does what the node's and the lobby's tasks do, some time later.
func (p playground) tick(later time.Duration) {
	p.t.Helper()
	p.clock = p.clock.Add(later)
	p.must(p.cfg.Room.Sync(p.t.Context()))
	p.must(p.duels().Pair(p.t.Context()))
	p.must(p.tellOfDuels(p.t.Context(), nil))
}

func (v *visitor) hearsNothing() {
	v.lobby.t.Helper()
	if told := v.heard(); told != "" {
		v.lobby.t.Errorf("%s is told %q", v.Nick(), told)
	}
}

func TestFindingADuelInTheLobby(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		p := newPlayground(t, st)
		ann, bob := p.player("ann"), p.player("bob")
		p.enter("guest").types("duel insta", "needs an account")
		ann.types("duel", "to ask for a duel")
		ann.types("duel ctf", "a duel is insta, effic or ffa", "usage")
		ann.types("duel Instagib", "you wait for an insta duel until 12:30 UTC", "1400 to 1600")
		p.tick(time.Second)
		ann.hearsNothing()
		p.tick(time.Minute)
		mustHold(t, ann.heard(), "1300 to 1700")

		// The server has had no rated duel yet.
		bob.types("duel insta", "ann (1500) would play you", "you both stay waiting")
		mustHold(t, ann.heard(), "bob (1500) would play you")
		p.games.Record(p.games.Duel("x", 20, "y", 10))
		p.tick(time.Second)
		mustHold(t, ann.heard(), "you play an insta duel against bob (1500)", "by 12:06 UTC", "\n/connect sauer.example 10000")
		mustHold(t, bob.heard(), "against ann (1500)", "\n/connect sauer.example 10000")
		ann.Leave()
		p.tick(time.Second)
		bob.hearsNothing()

		cat, dan := p.player("cat"), p.player("dan")
		cat.types("duel ffa")
		dan.types("duel ffa", "no ranked server that has had a rated duel is free")
		cat.heard()
		bob.types("duel effic", "you have an opponent already")
		bob.types("duel off", "you have withdrawn")
		mustHold(t, dan.heard(), "you play an ffa duel against cat")
		bob.types("duel insta", "can ask again in 5 minutes")
	})
}

func TestTwoNodesGiveOneServerToOnePair(t *testing.T) {
	storetest.EachLocation(t, func(t *testing.T, location string) {
		nodes := []playground{newPlayground(t, storetest.Open(t, location)), newPlayground(t, storetest.Open(t, location))}
		nodes[0].games.Record(nodes[0].games.Duel("x", 20, "y", 10))
		var players []*visitor
		for i := range 6 {
			players = append(players, nodes[i%2].player(fmt.Sprint("p", i)))
		}
		var asking sync.WaitGroup
		for i, v := range players {
			// Each one's only opponent is on the other node.
			asking.Go(func() { v.lobby.Run(t.Context(), v.Session, "duel "+model.Ladders()[i/2].String()) })
		}
		asking.Wait()
		sent, waiting := 0, 0
		for _, v := range players {
			v.lobby.Run(t.Context(), v.Session, "duel")
			told := strings.Join(v.told, "\n")
			if strings.Contains(told, "/connect") {
				sent++
			} else if strings.Contains(told, "you both stay waiting") {
				waiting++
			}
		}
		if sent != 2 || waiting != 4 {
			t.Errorf("%d are sent to the one server and %d wait for one, want 2 and 4", sent, waiting)
		}
	})
}

func TestNobodyStaysPairedWithAGhost(t *testing.T) {
	for name, vanish := range map[string]func(playground){
		"ban": func(p playground) { p.shell("ban", "bob") },
		"erasure": func(p playground) {
			p.games.Write(func(tx *store.Tx) error {
				return tx.Erase(t.Context(), model.Erasure{AccountID: p.account("bob").ID, At: p.clock}, nil)
			})
		},
		"merge": func(p playground) {
			p.games.Write(func(tx *store.Tx) error {
				return tx.MergeAccounts(t.Context(), p.account("bob").ID, p.account("ann").ID, p.clock)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlayground(t, storetest.SQLite(t))
			p.games.Record(p.games.Duel("x", 20, "y", 10))
			ann := p.player("ann")
			ann.types("duel insta")
			p.player("bob").types("duel insta", "against ann")
			ann.heard()
			vanish(p)
			p.tick(time.Second)
			mustHold(t, ann.heard(), "your opponent is gone", "you wait for an insta duel")
			p.player("cat").types("duel insta", "against ann", "/connect")
		})
	}
}

func TestAWishEndsWithTheVisit(t *testing.T) {
	p := newPlayground(t, storetest.SQLite(t))
	ann, bob := p.player("ann"), p.player("bob")
	ann.types("duel insta")
	ann.Leave()
	mustLack(t, bob.types("duel insta", "you wait"), "ann")
	p.tick(30 * time.Minute)
	mustHold(t, bob.heard(), "no game was found within 30 minutes")
}

func TestAPairIsToldOfItsDailyCap(t *testing.T) {
	p := newPlayground(t, storetest.SQLite(t))
	for range 4 {
		p.games.Record(p.games.Duel("bob", 20, "ann", 20))
	}
	p.must(p.cfg.Directory.Refresh(t.Context()))
	a, b := p.account("ann").ID, p.account("bob").ID
	for _, want := range []bool{false, true} {
		capped, err := stats.DuelsCapped(t.Context(), p.store.Queries, a, b, model.DayOf(p.clock))
		if err != nil || capped != want {
			t.Errorf("capped is %v (%v), want %v", capped, err, want)
		}
		p.games.Record(p.games.Duel("bob", 20, "ann", 20))
	}
	ann, bob := p.keyed("ann"), p.keyed("bob")
	ann.types("duel effic")
	bob.types("duel effic", "it will not be rated", "/connect")
	ann.heard()
	bob.types("duel off")
	bob.types("duel ffa", "you wait") // Leaving such a pair costs no rest.
}

// keyed is [lobby.player] for an account that exists.
func (p playground) keyed(name string) *visitor {
	v := p.enter(name)
	p.games.Write(func(tx *store.Tx) error {
		_, err := tx.SetKey(p.t.Context(), p.account(name).ID, v.publicKey(), "", p.clock)
		return err
	})
	p.must(p.cfg.Directory.Refresh(p.t.Context()))
	v.KeyPassed(name)
	return v
}

func TestAWishIsAnnouncedOnce(t *testing.T) {
	p := newPlayground(t, storetest.SQLite(t))
	p.shell("addwebhook", "games", "discord", "games", "https://discord.com/api/webhooks/1/x")
	ann := p.player("ann")
	for _, word := range []string{"insta", "off", "insta", "effic"} {
		ann.types("duel " + word)
	}
	var titles []string
	for n, err := p.store.NextNotice(t.Context(), 1); err == nil; n, err = p.store.NextNotice(t.Context(), 1) {
		if n.Type == "game.wanted" {
			titles = append(titles, n.Title)
		}
		p.games.Write(func(tx *store.Tx) error { return tx.DeleteNotice(t.Context(), n.ID) })
	}
	if got := strings.Join(titles, "; "); got != "ann (1500) wants an insta duel" {
		t.Errorf("the webhook gets %q", got)
	}
}

func TestWithNoWishPairingOnlyCounts(t *testing.T) {
	p := newPlayground(t, storetest.SQLite(t))
	revision, _ := p.store.CurrentRevision(t.Context())
	before := p.store.QueryCount()
	p.tick(time.Second)
	queries := p.store.QueryCount() - before
	if after, _ := p.store.CurrentRevision(t.Context()); queries > 1 || after != revision {
		t.Errorf("%d queries and %d writes", queries, after-revision)
	}
}
