package master

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/mastertest"
)

// duellists registers a server, and confirms 1 for pix and 2 for miu on its link.
func (n *node) duellists(game *mastertest.Server) *peer {
	n.t.Helper()
	p := n.register(game)
	p.login(1, "pix")
	p.login(2, "miu")
	return p
}

// stored returns the matches in the database, oldest first.
func (n *node) stored() []*model.Match {
	n.t.Helper()
	return storetest.Matches(n.t, n.cfg.Store)
}

const duelLine = "stats 3 ot 1 pix 9 4 900 1800 0 2 miu 4 9 400 1600 0"

// duelBoard is the intermission that goes with duelLine.
func duelBoard() *model.Scoreboard {
	board := mastertest.Locked()
	board.Mode, board.Map, board.Clients = model.ModeInsta, "ot", 2
	board.Players = []model.BoardPlayer{{Nick: "P", Frags: 9, Deaths: 4, Accuracy: 50}, {Nick: "M", Frags: 4, Deaths: 9, Accuracy: 25}}
	return board
}

func TestRowsAreJudgedOneByOne(t *testing.T) {
	n := start(t)
	p := n.duellists(gameAt(t, trusted))
	p.login(3, "pix")
	for _, tt := range []struct {
		line    string
		replies []string
		rows    int
	}{
		{"stats 3 turbine ", nil, 0},
		{"stats", nil, 0},
		{"stats 5 ot 1 pix -2 2 0 0 0 2 miu 2 0 240 120 0 ", []string{"succstats 1", "succstats 2"}, 2},
		{"stats 3 ot 77  0 0 0 0 0 2 miu 3 1 300 900 0", []string{"failstats 77 the row has no name", "succstats 2"}, 1},
		{"stats 3 ot 1 miu 1 1 1 1 0 2 miu 4 1 1 1 0", []string{"failstats 1 authenticated under another name", "succstats 2"}, 1},
		{"stats 3 ot 8 pix 1 1 1 1 0 2 MIU 5 1 1 1 0", []string{"failstats 8 not authenticated", "succstats 2"}, 1},
		{"stats 3 ot 1 pix 0 0 0 0 0 2 miu 6 1 1 1 0", []string{"succstats 1", "succstats 2"}, 2},
		{"stats 3 ot 1 pix 1 -1 1 1 0 2 miu 7 1 1 1 0", []string{"failstats 1 a score is out of range", "succstats 2"}, 1},
		{"stats 3 ot 1 pix 1 x 1 1 0 2 miu 8 1 1 1 0 3 pix 1", []string{"failstats 1 a row needs", "succstats 2", "failstats 3"}, 1},
		{"stats 3 ot 1 pix 9 1 1 1 0 3 pix 2 2 2 2 0", []string{"succstats 1", "failstats 3 the account has an earlier row"}, 1},
		{"stats 99 ot 1 pix 1 1 1 1 0 2 miu 1 1 1 1 0", []string{"failstats 1 unknown game mode 99", "failstats 2 unknown game mode 99"}, 0},
	} {
		before := len(n.stored())
		p.say("%s", tt.line)
		p.expect(tt.replies...)
		p.quiet()
		rows := 0
		for _, match := range n.stored()[before:] {
			rows += len(match.Players)
		}
		if matches := len(n.stored()) - before; rows != tt.rows || matches != min(tt.rows, 1) {
			t.Errorf("%q stored %d rows in %d matches, want %d rows", tt.line, rows, matches, tt.rows)
		}
	}
	want := []model.Score{{Frags: 2, Damage: 240, ShotDamage: 120}, {Frags: -2, Deaths: 2}}
	if got := n.stored()[0].Players; got[0].Score != want[0] || got[1].Score != want[1] {
		t.Errorf("the first match has %+v, want %+v", got, want)
	}
}

func TestPipelinedReportsAreStoredInOrderAndRepeatsOnce(t *testing.T) {
	n := start(t)
	p := n.duellists(gameAt(t, trusted))
	const games = 2 * maxJobs
	var lines string
	for frags := range games {
		lines += strings.Repeat(fmt.Sprintf("stats 3 ot 1 pix %d 1 1 1 0\n", frags), 2)
	}
	p.say("%s", lines)
	p.expect(slices.Repeat([]string{"succstats 1"}, 2*games)...)
	matches := n.stored()
	if len(matches) != games {
		t.Fatalf("stored %d matches, want %d", len(matches), games)
	}
	for i, match := range matches {
		if match.Players[0].Frags != i {
			t.Fatalf("game %d was stored in place %d", match.Players[0].Frags, i)
		}
	}
}

func TestFullServersReport(t *testing.T) {
	n := start(t)
	p := n.register(gameAt(t, trusted))
	line, replies := "stats 0 ot", []string(nil)
	for id := range uint32(128) {
		p.login(id, fmt.Sprint("p", id))
		line += fmt.Sprintf(" %d p%d %d 1 1 1 0", id, id, id)
		replies = append(replies, fmt.Sprint("succstats ", id))
	}
	p.say("%s", line)
	p.expect(replies...)
	if rows := len(n.stored()[0].Players); rows != 128 {
		t.Errorf("stored %d rows", rows)
	}
}

func TestLoginServesOnlyItsOwnLinkAndRequest(t *testing.T) {
	n := start(t)
	game := gameAt(t, trusted)
	earlier, later := n.duellists(game), n.register(game)
	later.say(duelLine)
	later.expect("failstats 1 not authenticated", "failstats 2 not authenticated")

	earlier.say("reqauth 1 pix")
	earlier.answer(1)
	earlier.say(duelLine)
	earlier.expect("failstats 1 not authenticated", "succstats 2")
}

func TestOnlyARegisteredGameServerReports(t *testing.T) {
	n := start(t)
	p := n.dial(trusted)
	p.login(1, "pix")
	p.say("stats 3 ot 1 pix 1 1 1 1 0")
	p.expect("failstats 1 the server has not registered")

	lobby := gameAt(t, trusted)
	lobby.Show(&model.Scoreboard{Mode: model.ModeCoopEdit, MasterMode: model.MasterLocked})
	n.recordLobby(lobby)
	p = n.duellists(lobby)
	p.say(duelLine)
	p.expect("failstats 1 the lobby has no matches", "failstats 2")

	// A game server takes over the port.
	lobby.Show(mastertest.Locked())
	p = n.duellists(lobby)
	p.say(duelLine)
	p.expect("succstats 1", "succstats 2")
}

func TestReportWaitsForThePing(t *testing.T) {
	n := start(t)
	game := gameAt(t, trusted)
	game.Show(nil)
	p := n.dial(trusted)
	p.say("regserv %d", game.Addr().Port())
	p.login(1, "pix")
	p.say("stats 3 ot 1 pix 1 1 1 1 0")
	p.quiet()
	game.Show(mastertest.Locked())
	p.expect("succreg", "succstats 1")
	n.await(game, model.ServerUnchecked)
}

func TestReportIsJoinedToTheScoreboard(t *testing.T) {
	n := start(t)
	game := gameAt(t, trusted)
	p := n.duellists(game)
	nextMap := duelBoard()
	nextMap.Map, nextMap.SecondsLeft, nextMap.Players = "turbine", 600, []model.BoardPlayer{{Nick: "P"}, {Nick: "M"}}
	for i, tt := range []struct {
		board    *model.Scoreboard
		evidence model.Evidence
		nick     string
	}{{duelBoard(), model.BoardAgrees, "P"}, {nextMap, model.BoardDisagrees, ""}, {nil, model.BoardSilent, ""}} {
		game.Show(tt.board)
		p.say("stats 3 ot 1 pix 9 4 %d 1800 0 2 miu 4 9 400 1600 0", 900+i)
		p.expect("succstats 1", "succstats 2")
		match := n.stored()[i]
		if best := match.Players[0]; match.Evidence != tt.evidence || match.Map != "ot" || best.Frags != 9 || best.Nick != tt.nick {
			t.Errorf("with board %+v, stored %+v", tt.board, match)
		}
	}
}

func TestLoginsGoOnWhileAReportWaits(t *testing.T) {
	n := start(t)
	p := n.duellists(gameAt(t, trusted))
	n.write(func(*store.Tx) error {
		p.say(duelLine)
		p.login(3, "pix")
		return nil
	})
	p.expect("succstats 1", "succstats 2")
}

func TestOnlyTheCanarysLinkIsVouchedFor(t *testing.T) {
	needUntrusted(t)
	n := start(t)
	game := gameAt(t, untrusted)
	own := n.dial(untrusted)
	passOn(game, own, domain)
	own.say("regserv %d", game.Addr().Port())
	own.expect("succreg", "failauth 0")
	own.login(1, "pix")
	own.login(2, "miu")
	if n.await(game, model.ServerListed).Ranked {
		t.Error("a server outside our trust is ranked")
	}

	game.Show(duelBoard())
	for _, p := range []*peer{own, n.duellists(game)} {
		p.say(duelLine)
		p.expect("succstats 1", "succstats 2")
	}
	if got := n.matches.all(); !got[0].Vouched || got[1].Vouched {
		t.Errorf("vouched for the server: %v, for its neighbour: %v", got[0].Vouched, got[1].Vouched)
	}
}

func TestReportsAnHourAreLimited(t *testing.T) {
	needUntrusted(t)
	n := start(t)
	p := n.duellists(gameAt(t, untrusted))
	for sent := range 2 * reportRate.Burst {
		p.say("stats 3 ot 1 pix 1 1 1 1 0")
		if reply := p.line(); reply != "succstats 1" {
			if sent < reportRate.Burst || !strings.Contains(reply, "reports in an hour") {
				t.Errorf("report %d got %q", sent+1, reply)
			}
			return
		}
	}
	t.Error("no report was refused")
}
