package portal

import (
	"fmt"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// servePlay has one free server that has had a rated duel.
func servePlay(tb testing.TB) *site {
	tb.Helper()
	st := storetest.SQLite(tb)
	w := statstest.New(tb, st)
	w.Record(w.Duel("x", 20, "y", 10))
	w.Show(netip.MustParseAddrPort("127.0.0.1:10000"), "<b>Arena", time.Now())
	return serve(tb, st)
}

func TestFindingADuelOnThePortal(t *testing.T) {
	s := servePlay(t)
	s.page(link.Play).reads("Nobody is waiting", "Sign in to ask")
	ann, bob, cat := s.signIn("ann", ops.Player), s.signIn("bob", ops.Player), s.signIn("cat", ops.Player)
	ann.post(link.AskForDuel, "ladder", "clan").is(http.StatusBadRequest).reads("A duel is insta, effic or ffa", "Your duel")
	ann.submit(link.AskForDuel, "ladder", "insta").reads("You wait for an insta duel", "1400 to 1600", "Withdraw")
	cat.submit(link.AskForDuel, "ladder", "ffa")
	bob.submit(link.AskForDuel, "ladder", "insta").reads("You play an insta duel against ann (1500)", "/connect 127.0.0.1 10000")
	s.page(link.PlayLive(must(s.store.AccountByName(t.Context(), "ann")).ID)).reads("against bob (1500)", "/connect 127.0.0.1 10000")
	s.page(link.Play).reads("On their way to <b>Arena", "Takes on 1400 to 1600").lacks("<b>Arena")

	loadContract(t, s).check(link.API+link.Play, http.StatusOK)
	play := fetch[api.Play](s, link.Play)
	if len(play.Waiting) != 1 || play.Waiting[0].Player.Name != "cat" || len(play.Pairs) != 1 || play.Pairs[0].Port != 10000 {
		t.Errorf("the API has %+v", play)
	}

	// A page shows no ghost even before the next pairing.
	must(0, second(s.ops.Ban(t.Context(), ops.TheOperator(), "bob", "")))
	ann.page(link.Play).reads("Your opponent is gone").lacks("/players/bob")
	ann.submit(link.WithdrawDuel).reads("You have withdrawn", "Which duel do you want?")
}

func BenchmarkPlayPage(b *testing.B) {
	s := servePlay(b)
	for i := range 50 {
		s.signIn(fmt.Sprint("player", i), ops.Player).submit(link.AskForDuel, "ladder", "insta")
	}
	for name, address := range map[string]string{"page": link.Play, "live": link.PlayLive(0), "api": link.API + link.Play} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.as(b).get(address).is(http.StatusOK)
			}
		})
	}
}
