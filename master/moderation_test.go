package master

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

// operations returns those of a portal on another node.
func (n *node) operations() *ops.Service {
	return ops.New(ops.Config{Store: n.cfg.Store, Log: publiclog.NewWriter(n.cfg.Store, slog.New(slog.DiscardHandler)), Trust: n.cfg.Trust, Now: time.Now})
}

// owner returns an account that has typed its recovery code.
func (n *node) owner(name string) ops.Actor {
	entry, _ := n.cfg.Accounts.Lookup(name)
	n.write(func(tx *store.Tx) error { return tx.SetRecoveryHash(n.t.Context(), entry.ID, name) })
	return ops.Actor{Role: ops.Player, AccountID: entry.ID, Name: name, KeyID: entry.KeyID(), RecoveryHash: name, Addr: trusted}
}

// ownerCode reads the lines that bring a code.
func (p *peer) ownerCode() string {
	p.t.Helper()
	line := p.line()
	mustContain(p.t, line, "failreg nothing is wrong")
	p.expect("succreg")
	words := strings.Fields(line)
	return words[len(words)-1]
}

func (n *node) claim(owner ops.Actor, id int64, link *peer) {
	n.t.Helper()
	must(n.t, n.operations().AskOwnerCode(n.t.Context(), owner, id))
	must(n.t, n.operations().ClaimServer(n.t.Context(), owner, id, link.ownerCode()))
}

func TestABannedServerLeavesTheListOnEveryNode(t *testing.T) {
	twoNodes(t, func(t *testing.T, a, b *node) {
		listed := func(game *mastertest.Server, want bool) {
			t.Helper()
			testenv.Eventually(t, "the list to follow", func() bool { return a.lists(game) == want && b.lists(game) == want })
		}
		staff, game, other := a.operations(), gameAt(t, trusted), gameAt(t, trusted)
		a.keyed(game, auth.GenerateKey()).login(1, "pix")
		b.register(other).login(1, "pix")
		listed(game, true)

		must(t, staff.BanServer(t.Context(), ops.TheOperator(), 1, false, "spam"))
		listed(game, false)
		listed(other, true)

		must(t, staff.BanServer(t.Context(), ops.TheOperator(), 1, true, ""))
		listed(other, false)
		newcomer := gameAt(t, trusted)
		a.keyed(newcomer, auth.GenerateKey()).login(1, "pix")
		if a.await(newcomer, model.ServerBanned); a.lists(newcomer) {
			t.Error("a new server at a banned address is listed")
		}

		must(t, staff.UnbanServer(t.Context(), ops.TheOperator(), 2))
		for _, game := range []*mastertest.Server{game, other, newcomer} {
			listed(game, true)
		}
		if log := a.publicLog(); strings.Contains(log, "unlisted") {
			t.Errorf("the log gives a ban another cause: %s", log)
		}
	})
}

func TestANeighbourCannotClaimAServer(t *testing.T) {
	needUntrusted(t)
	twoNodes(t, func(t *testing.T, a, b *node) {
		portal, pix, miu, game := a.operations(), a.owner("pix"), a.owner("miu"), gameAt(t, untrusted)
		unconfirmed := gameAt(t, untrusted)
		a.register(unconfirmed)
		if err := portal.AskOwnerCode(t.Context(), miu, 1); model.CodeOf(err) != model.Conflict {
			t.Errorf("a code for a link that could be anybody's: %v", err)
		}

		own := a.dial(untrusted)
		passOn(game, own, domain)
		own.say("regserv %d", game.Addr().Port())
		testenv.Eventually(t, "the link to be confirmed", func() bool { return a.await(game, model.ServerListed).Link.Confirmed })
		neighbours := []*peer{a.register(game), b.register(game), b.keyed(game, auth.GenerateKey())}
		must(t, portal.AskOwnerCode(t.Context(), miu, 2))

		var code string
		for code == "" { // The canary's logins come on this link too.
			if line := own.line(); strings.HasPrefix(line, "failreg") {
				code = strings.Fields(line)[len(strings.Fields(line))-1]
			}
		}
		for _, neighbour := range neighbours {
			neighbour.quiet()
		}
		if err := portal.ClaimServer(t.Context(), pix, 2, code); model.CodeOf(err) != model.Forbidden {
			t.Errorf("a claim with another's code: %v", err)
		}
		must(t, portal.ClaimServer(t.Context(), miu, 2, strings.ToUpper(code)))
		if err := portal.AskOwnerCode(t.Context(), pix, 2); model.CodeOf(err) != model.Conflict || strings.Contains(a.publicLog(), code) {
			t.Errorf("asking for an owned server: %v", err)
		}
	})
}

func TestAnOwnerReplacesALeakedKeyAndKeepsRankAndHistory(t *testing.T) {
	needUntrusted(t)
	twoNodes(t, func(t *testing.T, a, b *node) {
		portal, pix, leaked, game := a.operations(), a.owner("pix"), auth.GenerateKey(), gameAt(t, untrusted)
		first := a.keyed(game, leaked).withDuellists()
		a.claim(pix, 1, first)
		must(t, portal.AskForRank(t.Context(), pix, 1, "our clan's server"))
		_, err := portal.SetRanked(t.Context(), ops.TheOperator(), ops.Ranking{ServerID: 1, Ranked: true})
		must(t, err)
		mustContain(t, first.mustStore(first.duel()), "new ratings")
		must(t, first.conn.Close())
		game.Show(nil)
		thief := a.keyed(gameAt(t, untrusted), leaked).withDuellists()

		game.Show(mastertest.Locked())
		second := b.keyed(game, auth.GenerateKey())
		if err := portal.ReplaceServerKey(t.Context(), pix, 1, 2); model.CodeOf(err) != model.Forbidden {
			t.Errorf("taking the key of a stranger's server: %v", err)
		}
		a.claim(pix, 2, second)
		must(t, portal.ReplaceServerKey(t.Context(), pix, 1, 2))
		testenv.Eventually(t, "the leaked key to be a new server", func() bool {
			_, err := a.cfg.Store.Server(t.Context(), 3)
			return err == nil
		})
		mustContain(t, thief.mustStore(thief.duel()), "The server is not ranked")

		testenv.Eventually(t, "the link to speak for the old server", func() bool {
			s, err := a.cfg.Store.Server(t.Context(), 1)
			return err == nil && s.Addr == game.Addr() && s.Link.Up() && s.Tenure == model.AtAddress
		})
		second.withDuellists()
		mustContain(t, second.mustStore(second.duel()), "new ratings")
		if m := a.stored(); m[0].ServerID != 1 || m[len(m)-1].ServerID != 1 {
			t.Errorf("the matches are %+v", m)
		}
	})
}
