package master

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/internal/registry"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/master/wire"
)

func (n *node) vouchedMatches() (count int) {
	n.t.Helper()
	for _, m := range n.stored() {
		if m.Vouched {
			count++
		}
	}
	return count
}

// copies sends reports that differ, and that all agree with duelBoard.
func (p *peer) copies(from, to int) {
	p.t.Helper()
	for i := from; i < to; i++ {
		p.say("stats 3 ot 1 pix 9 4 %d 1800 0 2 miu 4 9 400 1600 0", 900+i)
		p.expect("succstats 1", "succstats 2")
	}
}

func TestNeighbourOfAConfirmedLinkGetsNothingFromItsScoreboard(t *testing.T) {
	needUntrusted(t)
	twoNodes(t, func(t *testing.T, a, b *node) {
		game, own := gameAt(t, untrusted), a.dial(untrusted)
		passOn(game, own, domain)
		own.say("regserv %d", game.Addr().Port())
		testenv.Eventually(t, "the link to be confirmed", func() bool { return a.await(game, model.ServerListed).Link.Confirmed })
		a.rank(game)

		game.Show(duelBoard())
		a.duellists(game).copies(0, 3)
		b.duellists(game).copies(3, 6)
		if got := a.vouchedMatches(); got != 0 {
			t.Errorf("%d of the neighbour's reports count", got)
		}
	})
}

func TestOneScoreboardVouchesForOneReportAndNoUnseenLeaver(t *testing.T) {
	needUntrusted(t)
	twoNodes(t, func(t *testing.T, a, b *node) {
		game, other := gameAt(t, untrusted), gameAt(t, untrusted)
		first, second, inventor := a.duellists(game), b.duellists(game), a.duellists(other)
		game.Show(duelBoard())
		first.copies(0, 3)
		second.copies(3, 6)
		if got := a.vouchedMatches(); got != 1 {
			t.Errorf("one scoreboard vouched for %d reports", got)
		}

		other.Show(duelBoard())
		inventor.login(3, "p0")
		inventor.say(duelLine + " 3 p0 100000 0 100 100 0")
		inventor.expect("succstats 1", "succstats 2", "succstats 3")
		if a.vouchedMatches() != 1 {
			t.Error("a report with an invented leaver counts")
		}
	})
}

func TestUnrankedAddressHasOneAllowanceForAllItsPortsAndKeys(t *testing.T) {
	crowded := func(match *recordtest.Builder) {
		for range record.MaxPlayers - 2 {
			match.Player("guest", 0, "")
		}
	}
	for name, tt := range map[string]struct {
		fill        func(match *recordtest.Builder)
		maps        bool
		least, most int
	}{
		"rows":  {fill: crowded, least: 9, most: 9},
		"bytes": {fill: func(match *recordtest.Builder) { match.Frag(0, 1, 40_000) }, least: 10, most: 40},
		"maps":  {fill: func(*recordtest.Builder) {}, maps: true, least: 400, most: 400},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, untrusted, func(t *testing.T, n *node, first *peer) {
				links := []*peer{first}
				for port := range uint16(3) {
					links = append(links, pipeTo(t, n.Master, untrusted).introduce(auth.GenerateKey(), 100+10*port))
				}
				match := func(i int) *record.Record {
					b := recordtest.New(recordtest.Insta, map[bool]string{true: fmt.Sprint("map", i), false: "ot"}[tt.maps])
					b.Player("a", 0, "")
					b.Player("b", 0, "")
					tt.fill(b)
					return b.Finish()
				}
				taken, answer := 0, ""
				for ; taken <= tt.most; taken++ {
					if answer, _ = links[taken%len(links)].submit(match(taken)); answer != "succrecord" {
						break
					}
				}
				if mustContain(t, answer, "retryrecord the unranked servers at this address"); taken < tt.least || taken > tt.most {
					t.Errorf("%d records were taken, want %d to %d", taken, tt.least, tt.most)
				}

				pipeTo(t, n.Master, untrusted.Next()).introduce(auth.GenerateKey(), 100).mustStore(match(1000))
				n.write(func(tx *store.Tx) error { return tx.SetServerRanked(t.Context(), 1, true, time.Time{}) })
				time.Sleep(time.Second)
				first.mustStore(match(1001))
			})
		})
	}
}

func TestUnrankedAddressCannotInventMapsInStatsLines(t *testing.T) {
	onFakeClock(t, untrusted, func(t *testing.T, n *node, first *peer) {
		links := []*peer{first, pipeTo(t, n.Master, untrusted).introduce(auth.GenerateKey(), 100).withDuellists()}
		for i := range newMaps.Burst + 1 {
			links[i%2].say("stats 3 map%d 1 pix 1 1 1 1 0", i)
			links[i%2].expect(map[bool]string{true: "succstats 1", false: "failstats 1 the unranked servers"}[i < newMaps.Burst])
		}
	})
}

func TestRecordsUnderWayAreBoundedInBytesAndTime(t *testing.T) {
	onFakeClock(t, untrusted, func(t *testing.T, n *node, p *peer) {
		// Words that the master does not know are skipped, but count.
		padding := strings.Repeat("event 0 future "+strings.Repeat("x", 1000)+"\n", 7<<10)
		begin := func(port uint16) (*peer, string) {
			link := pipeTo(t, n.Master, untrusted).introduce(auth.GenerateKey(), port)
			duel := recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "a", Frags: 1}, recordtest.Duellist{Nick: "b"})
			link.say("%s%s", strings.TrimSuffix(string(wire.AppendRecord(nil, duel)), "endrecord\n"), padding)
			return link, duel.ID.String()
		}
		slow, slowID := begin(100)
		for port := range uint16(3) {
			begin(110 + 10*port)
		}
		fifth, id := begin(200)
		fifth.say("endrecord")
		fifth.expect("retryrecord " + id + " too many records")
		p.mustStore(p.duel())

		time.Sleep(recordReadTimeout + time.Second)
		slow.say("endrecord")
		slow.expect("retryrecord " + slowID + " a record must arrive within")
		sixth, id := begin(210)
		sixth.say("endrecord")
		sixth.expect("succrecord " + id)
	})
}

func TestUnreportedGamesComeOutOfTheSameAllowance(t *testing.T) {
	onFakeClock(t, untrusted, func(t *testing.T, n *node, _ *peer) {
		server := registry.Reporter{ID: 1, Sender: registry.Sender{Addr: netip.AddrPortFrom(untrusted, 28785)}}
		for i := range newMaps.Burst + 5 {
			board := duelBoard()
			board.Map = fmt.Sprint("map", i)
			must(t, n.observe(t.Context(), server, board))
		}
		if got := len(n.stored()); got != newMaps.Burst {
			t.Errorf("stored %d games, want %d", got, newMaps.Burst)
		}
	})
}
