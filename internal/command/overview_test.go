package command

import (
	"fmt"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// crowded has 6 listed servers, one of them busy, and 60 players who wait in the lobby.
func crowded(tb testing.TB) playground {
	tb.Helper()
	p := newPlayground(tb, storetest.SQLite(tb))
	for i := range uint16(4) {
		p.show(20000+10*i, "Spare")
	}
	p.show(30000, "/quit\"; a name that goes on and on", model.BoardPlayer{Nick: "nick", Login: model.Login{AccountID: p.games.Player("pro")}}, model.BoardPlayer{Nick: "guest"})
	for i := range 60 {
		p.player(fmt.Sprint("a_rather_long_name_", i)).types("duel insta")
	}
	return p
}

func TestWhoAndServersStayShort(t *testing.T) {
	guest := crowded(t).enter("guest")
	guest.types("who", "in the lobby: a_rather_long_name_0, ", " more, with 1 guest", "on servers: 2 players, among them pro\n",
		"waiting for a duel: a_rather_long_name_0 (insta, 1500), ", "and 55 more")
	guest.types("servers", `/connect sauer.example 30000  (2/8, instagib, unranked)  "/quit\"; a name that goes "`, "and 2 more at")
}

func TestTop(t *testing.T) {
	p := newPlayground(t, storetest.SQLite(t))
	guest := p.enter("guest")
	guest.types("top", "insta duel: nobody has a rank yet", "clan: nobody")
	guest.types("top best", "ladder must be")
	for range 5 {
		for a := range 7 {
			for b := range a {
				p.games.Record(p.games.Duel(fmt.Sprint("p", b), 20, fmt.Sprint("p", a), 18))
			}
		}
	}
	p.must(p.cfg.Directory.Refresh(t.Context()))
	mustLack(t, guest.types("top", "insta duel: #1 p0 ", ", #3 p2 "), "#4")
	guest.types("top INSTA", "#5 p4 ", "\ninsta duel: #6 p5 ")
}

func BenchmarkPlayCommands(b *testing.B) {
	p := crowded(b)
	v := p.player("ann")
	v.addr = trusted
	for _, line := range []string{"who", "top", "servers", "duel", "duel insta"} {
		b.Run(line, func(b *testing.B) {
			for b.Loop() {
				v.types(line)
			}
		})
	}
	b.Run("pairing", func(b *testing.B) {
		for b.Loop() {
			p.must(p.duels().Pair(b.Context()))
		}
	})
}
