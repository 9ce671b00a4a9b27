package master

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

// passOn makes game send the names tried under any of domains to the link, each with id 0.
func passOn(game *mastertest.Server, link *peer, domains ...string) {
	game.Admit(func(domain, name string) {
		if slices.Contains(domains, domain) {
			fmt.Fprintf(link.conn, "reqauth 0 %s\n", name)
		}
	})
}

func (n *node) recordLobby(lobby *mastertest.Server) {
	n.t.Helper()
	n.write(func(tx *store.Tx) error { return tx.RecordLobby(n.t.Context(), lobby.Addr(), "lobby", time.Now()) })
	testenv.Eventually(n.t, "the lobby to be listed", func() bool { return n.Stats().ServersListed > 0 })
}

func (n *node) publicLog() string {
	n.t.Helper()
	page, err := n.cfg.Store.LogPage(n.t.Context(), model.LogFilter{Kind: model.LogServer})
	must(n.t, err)
	var log string
	for _, entry := range slices.Backward(page.Items) {
		log += entry.Sentence() + "\n"
	}
	return log
}

// portable hides the listener's type, so that the master uses the accept loop of every platform.
func portable(cfg *Config) { cfg.Listener = struct{ net.Listener }{cfg.Listener} }

func bothAcceptLoops(t *testing.T, test func(*testing.T, func(*Config))) {
	t.Helper()
	t.Parallel()
	t.Run("native", func(t *testing.T) { test(t, func(*Config) {}) })
	t.Run("portable", func(t *testing.T) { test(t, portable) })
}

func TestEmptyListIsNotAnEmptyReply(t *testing.T) {
	bothAcceptLoops(t, func(t *testing.T, loop func(*Config)) {
		n := start(t, loop)
		for _, pieces := range [][]string{{"list\n"}, {"list\r\n"}, {"li", "st", "\n"}, {"\nlist\n"}} {
			p := n.dial(trusted)
			for _, piece := range pieces {
				_, err := p.conn.Write([]byte(piece))
				must(t, err)
			}
			if got := p.rest(); got != "\x00" {
				t.Errorf("%q got %q", pieces, got)
			}
		}
	})
}

func TestListLargerThanASocketsBufferArrivesWhole(t *testing.T) {
	bothAcceptLoops(t, func(t *testing.T, loop func(*Config)) {
		t.Parallel()
		st := storetest.SQLite(t)
		servers, want := make([]model.Server, 1000), ""
		host := strings.Repeat("h", 250)
		for i := range servers {
			game := netip.AddrPortFrom(trusted, uint16(1+i))
			servers[i] = model.Server{Addr: game, Lobby: true, SeenAt: time.Now()}
			want += fmt.Sprintf("addserver %s %d\n", host, game.Port())
		}
		must(t, st.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.MergeServers(t.Context(), servers...)
			return err
		}))
		n := startOn(t, st, func(cfg *Config) {
			cfg.PublicHost = host
			cfg.InfoConn.Close() // These ports are not ours to poll.
			shrinkSendBuffer(t, cfg.Listener)
		}, loop)
		if got := n.listFor(trusted); got != want+"\x00" {
			t.Errorf("got %d bytes, want %d", len(got), len(want)+1)
		}
	})
}

func TestListOverItsRateGetsAnEcho(t *testing.T) {
	needUntrusted(t)
	bothAcceptLoops(t, func(t *testing.T, loop func(*Config)) {
		n := start(t, loop)
		served := 0
		for served < 10*listRate.Burst && !strings.HasPrefix(n.listFor(untrusted), "echo Too many") {
			served++
		}
		if served < listRate.Burst || served == 10*listRate.Burst {
			t.Errorf("served %d lists, want about %d", served, listRate.Burst)
		}
		if got := n.listFor(trusted); got != "\x00" {
			t.Errorf("another address got %q", got)
		}
	})
}

func TestRegistrationIsRefusedWithAReason(t *testing.T) {
	n := start(t)
	p, silent, game := n.dial(trusted), gameAt(t, trusted), gameAt(t, trusted)
	for _, port := range []string{"", "0", "65535", "-1", "x"} {
		p.say("regserv %s", port)
		p.expect("failreg invalid port")
	}
	silent.Show(nil)
	p.say("regserv %d", silent.Addr().Port())
	p.expect(fmt.Sprintf("failreg no answer from UDP port %d:", silent.Addr().Port()+1))

	for range 2 {
		p.say("regserv %d", game.Addr().Port())
		p.expect("succreg")
	}
	p.say("regserv %d", silent.Addr().Port())
	p.expect("failreg this link has registered port")
	p.quiet()
}

func TestCanaryListsAServerThatUsesOurAuth(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		n := startOn(t, st)
		game, p := gameAt(t, trusted), n.dial(trusted)
		passOn(game, p, domain)
		p.say("regserv %d", game.Addr().Port())
		s := n.await(game, model.ServerListed)
		if !n.lists(game) || !s.Ranked || s.Name != "test server" {
			t.Errorf("in the list: %v; stored as %+v", n.lists(game), s)
		}
		want := "The master ranked server 1 (test server), which is at a trusted address.\nThe master listed server 1 (test server).\n"
		if got := n.publicLog(); got != want {
			t.Errorf("the log is %q, want %q", got, want)
		}

		before := n.listFor(trusted)
		n.stop()
		if after := startOn(t, st).listFor(trusted); after != before {
			t.Errorf("the list was %q, and after a restart is %q", before, after)
		}
	})
}

func TestCanaryKeepsOutAServerThatDoesNot(t *testing.T) {
	n := start(t)
	game := gameAt(t, trusted)
	passOn(game, nil)
	p := n.register(game)
	p.login(1, "pix")
	n.await(game, model.ServerNoAuth)
	p.login(2, "pix")
	if n.lists(game) {
		t.Error("it is listed")
	}
}

func TestServerThatTakesUsForTheOfficialMasterGetsNoSuccauth(t *testing.T) {
	needUntrusted(t)
	n := start(t)
	game, first := gameAt(t, untrusted), n.dial(untrusted)
	passOn(game, first, "", domain)
	first.say("regserv %d", game.Addr().Port())
	first.expect("succreg", "failauth 0", "failauth 0")
	n.await(game, model.ServerUnsafe)
	if verdict := first.try(1, "pix"); verdict != "failauth" || n.lists(game) {
		t.Errorf("its link got %s; in the list: %v", verdict, n.lists(game))
	}
	n.dial(untrusted).login(1, "pix") // a neighbour's link, as the server's own is open

	n.stop()
	n = startOn(t, n.cfg.Store)
	game.Show(mastertest.Locked())
	if verdict := n.dial(untrusted).try(1, "pix"); verdict != "failauth" {
		t.Errorf("a later link that did not register got %s", verdict)
	}
	if verdict := n.register(game).try(1, "pix"); verdict != "failauth" {
		t.Errorf("a later link got %s", verdict)
	}
}

func TestLoginListsAServerThatTheCanaryCannotJoin(t *testing.T) {
	n := start(t)
	game := gameAt(t, trusted)
	p := n.register(game)
	if s := n.await(game, model.ServerBlocked); !strings.Contains(s.Canary.Obstacle, "password") {
		t.Errorf("the obstacle is %q", s.Canary.Obstacle)
	}
	n.dial(trusted).login(1, "pix")
	if n.lists(game) {
		t.Error("a login on another link listed it")
	}
	p.login(1, "pix")
	if !n.lists(game) {
		t.Error("a login on its own link did not list it")
	}
	n.await(game, model.ServerUnchecked)
}

func TestAddedServerPassesTheSameCanary(t *testing.T) {
	n := start(t)
	game := gameAt(t, trusted)
	passOn(game, n.dial(trusted), domain)
	n.write(func(tx *store.Tx) error {
		_, err := tx.AddServer(t.Context(), game.Addr(), time.Now())
		return err
	})
	n.await(game, model.ServerListed)
	if !n.lists(game) {
		t.Error("it is not in the list")
	}
}

func TestNameMayComeBackOnAnotherNode(t *testing.T) {
	t.Parallel()
	storetest.EachLocation(t, func(t *testing.T, location string) {
		a := startOn(t, withAccounts(t, storetest.Open(t, location)))
		b := startOn(t, storetest.Open(t, location), func(cfg *Config) { cfg.Node = "other" })
		good, bad, badLink := gameAt(t, trusted), gameAt(t, trusted), b.dial(trusted)
		passOn(good, b.dial(trusted), domain)
		passOn(bad, badLink, "")
		a.register(good)
		a.register(bad)

		a.await(bad, model.ServerUnsafe)
		testenv.Eventually(t, "both nodes to list the server", func() bool { return a.lists(good) && b.lists(good) })
		badLink.expect("failauth 0")
		if verdict := badLink.try(1, "pix"); verdict != "failauth" {
			t.Errorf("the unsafe link got %s", verdict)
		}
		a.await(good, model.ServerListed)
		if log := a.publicLog(); strings.Count(log, "listed server 1") != 1 {
			t.Errorf("the log does not have the listing once:\n%s", log)
		}
	})
}

func TestLocalServersAreListedAtThePublicHost(t *testing.T) {
	needUntrusted(t)
	n := start(t, func(cfg *Config) { cfg.PublicHost = "example.org" })
	lobby, remote := gameAt(t, trusted), gameAt(t, untrusted)
	lobby.Show(nil)
	n.recordLobby(lobby)
	n.register(remote).login(1, "pix")
	n.await(remote, model.ServerUnchecked)
	want := fmt.Sprintf("addserver example.org %d\naddserver 127.0.0.2 %d\n\x00", lobby.Addr().Port(), remote.Addr().Port())
	if got := n.listFor(trusted); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
