package master

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/master/wire"
)

// numbered gives a record's connections the game's client numbers, where -1 is for one that has left.
func numbered(rec *record.Record, clients ...int) *record.Record {
	for i, n := range clients {
		rec.Players[i].Client = record.ClientNumber(n)
	}
	return rec
}

func TestLiveBoardHasTheAccountsOfTheRecordSoFar(t *testing.T) {
	twoNodes(t, func(t *testing.T, a, b *node) {
		game := gameAt(t, trusted)
		p := a.keyed(game, auth.GenerateKey()).withDuellists()
		p.mustStore(p.duel())

		// step shows a board and sends a record, and waits for the other node to read those accounts.
		step := func(secondsLeft int, nicks string, rec *record.Record, want string) (live *model.Scoreboard) {
			t.Helper()
			board := &model.Scoreboard{Mode: model.ModeInsta, Map: "ot", SecondsLeft: secondsLeft, MasterMode: model.MasterPassword}
			for nick := range strings.FieldsSeq(nicks) {
				board.Players, board.Clients = append(board.Players, model.BoardPlayer{Nick: nick}), board.Clients+1
			}
			game.Show(board)
			if rec != nil {
				p.sendRecord(p.signed(rec))
			}
			testenv.Eventually(t, "the board has the accounts "+want, func() bool {
				s, err := b.cfg.Store.ServerByAddr(t.Context(), game.Addr())
				must(t, err)
				if live = s.Live; live == nil || live.SecondsLeft != secondsLeft {
					return false
				}
				var accounts []int64
				for _, line := range live.Players {
					accounts = append(accounts, line.Login.AccountID)
				}
				return fmt.Sprint(accounts) == want && live.Mod == model.ModStock
			})
			return live
		}

		duel := recordtest.New(recordtest.Insta, "ot").Lock()
		guest := duel.Watcher("pix", 0)
		pix := duel.Player("pix", pixID, "")
		duel.Player("M", miuID, "")
		duel.At(time.Minute).Leave(guest, guest)
		duel.Watcher("pix", 0)
		live := step(540, "pix pix M", numbered(duel.Record(), -1, 1, 2, 0), "[0 1 2]")
		// That win between newcomers is worth 144 points.
		if got, want := live.Players[1].Login, (model.Login{AccountID: pixID, Rating: 1644, Provisional: true}); got != want {
			t.Errorf("pix has %+v, want %+v", got, want)
		}
		if o := live.Outlook; o.Ladder != model.InstaDuel || o.Unrated != model.Rated || o.Odds.Accounts != [2]int64{pixID, miuID} || o.Odds.Chance < 0.7 || o.Odds.Chance > 0.8 {
			t.Errorf("the outlook is %+v, with the odds %+v", o, o.Odds)
		}

		// The game gives pix's number and score to a guest with the same address and nickname.
		duel.Leave(pix, pix)
		duel.Same(duel.Watcher("pix", 0), pix)
		step(530, "pix pix M", numbered(duel.Record(), -1, -1, 2, 0, 1), "[0 0 2]")
		// A number has changed hands, and the record does not say so yet.
		step(520, "pix pix other", numbered(duel.Record(), -1, -1, 2, 0, 1), "[0 0 0]")
		step(510, "pix pix M", numbered(duel.Record(), -1, -1, 2, 0, 1), "[0 0 2]")
		if restarted := step(599, "pix pix M", nil, "[0 0 0]"); restarted.Outlook != nil {
			t.Errorf("a restarted game has the outlook %+v", restarted.Outlook)
		}
	})
}

// askBalance returns the answer's lines, each with whom it is for. It needs the fake clock.
func (p *peer) askBalance(match *recordtest.Builder, asker record.Who) string {
	p.t.Helper()
	rec := p.signed(match.Record())
	_, err := p.conn.Write(wire.AppendRecord(wire.AppendBalance(nil, wire.BalanceRequest{Match: rec.ID, Player: rec.Players[asker].Number}), rec))
	must(p.t, err)
	synctest.Wait()
	p.say("reqauth 999999 nobody")
	var told []string
	for line := p.line(); line != "failauth 999999"; line = p.line() {
		told = append(told, strings.TrimPrefix(line, fmt.Sprintf("tell %s ", rec.ID)))
	}
	return strings.Join(told, "\n")
}

func TestBalance(t *testing.T) {
	onFakeClock(t, trusted, func(t *testing.T, _ *node, p *peer) {
		ask := func(match *recordtest.Builder, asker record.Who, want string) {
			t.Helper()
			if got := p.askBalance(match, asker); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		}
		p.login(3, "p0")
		p.login(4, "p1")
		first := recordtest.New(recordtest.InstaTeam, "ot")
		for i, nick := range []string{"A", "B", "C", "D"} {
			first.Player(nick, int64(1+i), [...]string{"good", "evil"}[i/2])
		}
		ask(first, 0, "0 no move makes the teams much fairer: good 1500 against evil 1500")
		if told := p.soFar(first.At(30 * time.Second)); !strings.HasPrefix(told, "rated team game") {
			t.Errorf("after an early request, the start was announced with %q", told)
		}
		p.mustStore(p.signed(first.At(time.Minute).Frag(0, 2, 5).Score("good", 5).Finish()))

		// The winners now have 1649, and the losers 1378.
		second := recordtest.New(recordtest.InstaTeam, "ot")
		for i, nick := range []string{"A", "B", "C", "D"} {
			second.Player(nick, int64(1+i), [...]string{"good", "evil"}[i/2])
		}
		watcher := second.Watcher("W", 0)
		second.At(time.Minute).Spawn(0)
		const swap = "@ for fair teams, move to good: D\n@ for fair teams, move to evil: A\n@ that makes good 1514 against evil 1514\n" +
			"@ this game is rated with the teams that it has: move at the start of the next map"
		ask(second, 1, strings.ReplaceAll(swap, "@", "all"))
		ask(second, watcher, strings.ReplaceAll(swap, "@", "4"))
		ask(second, 1, "1 balance was asked for just now: wait 15 s")

		time.Sleep(time.Minute)
		odd := recordtest.New(recordtest.InstaTeam, "ot")
		odd.Player("A", pixID, "red")
		odd.Bot(0, "evil")
		ask(odd, 0, "0 balance needs two players")
		odd.Player("C", 3, "red")
		odd.Player("guest", 0, "red")
		ask(odd, 0, "all for fair teams, move to good: guest\nall that makes red 1514 against good 1500 (guests count as 1500)")

		duel := recordtest.New(recordtest.Insta, "ot")
		ask(duel, duel.Player("A", pixID, ""), "0 balance is for team modes")

		full := recordtest.New(recordtest.InstaTeam, "ot")
		for i := range 128 {
			full.Player(fmt.Sprintf("fifteen_long%03d", i), 0, "good")
		}
		if told := p.askBalance(full, 0); strings.Count(told, "fifteen_long") != 64 || !strings.HasSuffix(told, "(guests count as 1500)") {
			t.Errorf("128 players on one team were told:\n%s", told)
		}

		p.say("balance")
		p.say("balance %s 70000", record.NewID())
		p.quiet()
	})
}
