package master

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
)

// soFar sends a record so far, and returns what its players are told. It needs the fake clock.
func (p *peer) soFar(match *recordtest.Builder) string {
	p.t.Helper()
	rec := p.signed(match.Record())
	p.sendRecord(rec)
	synctest.Wait()
	return strings.Join(p.told(rec), "\n")
}

func TestPlayersAreToldOnceWhetherTheirMatchIsRated(t *testing.T) {
	onFakeClock(t, trusted, func(t *testing.T, n *node, p *peer) {
		duel := recordtest.New(recordtest.Insta, "ot").Lock()
		duel.Player("P", pixID, "")
		duel.Player("M", miuID, "")
		if told := p.soFar(duel.At(30 * time.Second)); told != "rated duel: pix 1500 against miu 1500" {
			t.Errorf("at the start they were told %q", told)
		}
		told := p.soFar(duel)
		duel.At(time.Minute).Watcher("late", 0)
		later := pipeTo(t, n.Master, trusted).introduce(key, 28785)
		later.tickets = p.tickets
		if told += p.soFar(duel) + later.soFar(duel); told != "" {
			t.Errorf("they were told again: %q", told)
		}

		guest := recordtest.New(recordtest.Insta, "ot").Lock()
		guest.Player("P", pixID, "")
		guest.Player("\f3red", 0, "")
		mustContain(t, p.soFar(guest.At(30*time.Second))+"\n", "unrated: Not every player", "/dauth "+domain, "\nnot logged in: red\n")

		open := recordtest.New(recordtest.Insta, "ot")
		open.Player("P", pixID, "")
		open.Player("M", miuID, "")
		mustContain(t, p.soFar(open.At(30*time.Second)), "unrated: A duel is rated only on a locked", "/mastermode 2")
	})
}

func TestPlayersAreToldWhoInterferedAndWhereTheMatchIs(t *testing.T) {
	n := start(t, func(cfg *Config) {
		cfg.PortalURL = func(reached netip.Addr) string { return "http://" + reached.String() + ":8080" }
	})
	p := n.keyed(gameAt(t, trusted), auth.GenerateKey()).withDuellists()
	duel := recordtest.New(recordtest.Insta, "ot").Lock()
	pix, miu := duel.Player("P", pixID, ""), duel.Player("M", miuID, "")
	duel.Master(miu, miu).At(7*time.Minute).Frag(pix, miu, 3).At(7*time.Minute+12*time.Second).Leave(pix, miu).End(miu, record.MapChange)
	mustContain(t, p.mustStore(p.signed(duel.Record())), "miu kicked pix at 7:12", "miu 1500 -> 1", "\nmatch: http://127.0.0.1:8080/matches/1")
}

func TestEveryPlayerOfALargeGameIsToldTheirRating(t *testing.T) {
	onFakeClock(t, trusted, func(t *testing.T, _ *node, p *peer) {
		const players = 24
		game := recordtest.New(recordtest.InstaTeam, "ot")
		for i := range players {
			p.login(uint32(3+i), fmt.Sprint("p", i))
			game.Player("nick", int64(3+i), [...]string{"good", "evil"}[i%2])
		}
		if told := p.soFar(game.At(30 * time.Second)); !regexp.MustCompile(`^rated team game: (good|evil) 1500 against (good|evil) 1500$`).MatchString(told) {
			t.Errorf("at the start they were told %q", told)
		}
		told := p.mustStore(p.signed(game.At(time.Minute).Frag(0, 1, 5).Score("good", 5).Finish()))
		for i := range players {
			if change := fmt.Sprintf(` p%d 1500 -> \d+ \(\%c\d+\)`, i, "+-"[i%2]); !regexp.MustCompile(change).MatchString(told) {
				t.Errorf("%s is not in %q", change, told)
			}
		}
	})
}
