package master

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

func TestKeyIsProvedOnceAndBeforeRegistering(t *testing.T) {
	n := start(t)
	game, own, other := gameAt(t, trusted), auth.GenerateKey(), auth.GenerateKey()
	p := n.dial(trusted)
	for _, line := range []string{"reqkey", "reqkey zz", "confkey 1"} {
		p.say("%s", line)
		p.expect("failkey")
	}
	mustContain(t, p.prove(own.Public(), other), "failkey the answer does not fit")
	if p.login(1, "pix"); len(p.tickets) > 0 {
		t.Error("a link without a key got a ticket")
	}

	p.introduce(own, game.Addr().Port())
	mustContain(t, p.prove(other.Public(), other), "failkey a link proves one key")
	mustContain(t, n.register(gameAt(t, trusted)).prove(other.Public(), other), "failkey a link proves one key")
}

func TestServerKeepsItsRankWhenItMovesAndAStrangerGetsNothing(t *testing.T) {
	needUntrusted(t)
	twoNodes(t, func(t *testing.T, a, b *node) {
		serverKey, old := auth.GenerateKey(), gameAt(t, untrusted)
		first := a.keyed(old, serverKey).withDuellists()
		id := a.rank(old)
		mustContain(t, first.mustStore(first.duel()), "new ratings")
		late := first.duel()
		must(t, first.conn.Close())
		old.Show(nil)

		moved := gameAt(t, trusted)
		mustContain(t, b.keyed(moved, serverKey).mustStore(late), "new ratings")

		board := mastertest.Locked()
		board.Description = "stranger"
		old.Show(board)
		stranger := a.keyed(old, auth.GenerateKey()).withDuellists()
		mustContain(t, stranger.mustStore(stranger.duel()), "The server is not ranked")

		servers, err := a.cfg.Store.Servers(t.Context())
		must(t, err)
		if len(servers) != 2 || servers[0].Addr != moved.Addr() || servers[0].Name != "test server" || !servers[0].Ranked ||
			servers[1].Addr != old.Addr() || servers[1].Name != "stranger" || servers[1].Ranked {
			t.Errorf("the servers are %+v", servers)
		}
		if m := a.stored(); len(m) != 3 || m[0].ServerID != id || m[1].ServerID != id || m[2].ServerID == id {
			t.Errorf("the matches are %+v", m)
		}
	})
}

func TestCopyOfAServerIsRefusedOnAnyNode(t *testing.T) {
	twoNodes(t, func(t *testing.T, a, b *node) {
		serverKey, original, twin := auth.GenerateKey(), gameAt(t, trusted), gameAt(t, trusted)
		a.keyed(original, serverKey).withDuellists()
		testenv.Eventually(t, "the other node to know the server", func() bool { return b.lists(original) })
		p := b.dial(trusted)
		p.prove(serverKey.Public(), serverKey)
		p.say("regserv %d", twin.Addr().Port())
		p.expect("failreg server 1 is running with this key:")
	})
}

func TestAddressTakenOutOfTrustKeepsItsPastAndLosesItsFuture(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		n, game, serverKey := startOn(t, withAccounts(t, st)), gameAt(t, trusted), auth.GenerateKey()
		p := n.keyed(game, serverKey).withDuellists()
		mustContain(t, p.mustStore(p.duel()), "new ratings")
		late, ended := p.duel(), time.Now()
		time.Sleep(2 * time.Second) // Matches are dated to the second.
		n.stop()

		n = startOn(t, st, func(cfg *Config) { cfg.Trust = nil })
		p = n.keyed(game, serverKey).withDuellists()
		late.Age = time.Since(ended).Round(time.Second)
		mustContain(t, p.mustStore(late), "new ratings")
		mustContain(t, p.mustStore(p.duel()), "The server is not ranked")
		mustContain(t, n.publicLog(), "no longer trusted")
	})
}

func TestKeysAreInNoRowLogOrPrintedServer(t *testing.T) {
	var log strings.Builder
	n := start(t, func(cfg *Config) { cfg.Logger = slog.New(slog.NewJSONHandler(&log, nil)) })
	game, serverKey := gameAt(t, trusted), auth.GenerateKey()
	n.keyed(game, serverKey)
	s := n.await(game, model.ServerBlocked)
	n.stop()
	n.cfg.Logger.Info("a careless line", "server", s, "key", s.Key)
	text := fmt.Sprintf("%v %+v %s", s, s, s.Key) + log.String() + n.publicLog()
	if public := serverKey.Public().Reveal()[1:]; s.Key == "" || strings.Contains(text, string(s.Key)) || strings.Contains(text+string(s.Key), public) {
		t.Errorf("the key shows in %s", text)
	}
}
