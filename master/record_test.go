package master

import (
	"context"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/master/wire"
)

func TestRecordIsStoredOnceOnAnyLinkAndToldOnce(t *testing.T) {
	twoNodes(t, func(t *testing.T, a, b *node) {
		game, serverKey := gameAt(t, trusted), auth.GenerateKey()
		first := a.keyed(game, serverKey).withDuellists()
		duel := first.duel()
		must(t, first.conn.Close())

		p := b.keyed(game, serverKey)
		result := regexp.MustCompile(`^new ratings: pix 1500 -> 1[5-9]\d\d \(\+\d+\), miu 1500 -> 1[0-4]\d\d \(-\d+\)\nmatch: /matches/1 on the portal$`)
		if told := p.mustStore(duel); !result.MatchString(told) {
			t.Errorf("the players were told %q", told)
		}
		if told := p.mustStore(duel) + a.keyed(game, serverKey).mustStore(duel); told != "" {
			t.Errorf("they were told again: %q", told)
		}
		if m := a.stored(); len(m) != 1 || m[0].Players[0].AccountID != pixID || m[0].Players[1].AccountID != miuID {
			t.Errorf("stored %+v", m)
		}
	})
}

func TestBadRecordIsRefusedWithAReasonAndTheLinkStays(t *testing.T) {
	n := start(t)
	p := n.keyed(gameAt(t, trusted), auth.GenerateKey()).withDuellists()
	other := n.keyed(gameAt(t, trusted), auth.GenerateKey()).withDuellists()
	for reason, spoil := range map[string]func(*record.Record){
		"player 1 was not given to this server": func(r *record.Record) { r.Players[1].Ticket = other.tickets[2] },
		"player 0 was not given to this server": func(r *record.Record) { r.Players[0].Ticket = "B" + r.Players[0].Ticket[1:] },
		"but the events give":                   func(r *record.Record) { r.Players[0].Frags++ },
		"unknown game mode":                     func(r *record.Record) { r.Mode = 99 },
		"a record has at most": func(r *record.Record) {
			r.Events = append(slices.Repeat([]record.Event{{Kind: record.Wait}}, wire.MaxRecordLines), r.Events...)
		},
	} {
		duel := p.duel()
		spoil(duel)
		answer, _ := p.submit(duel)
		mustContain(t, answer, "failrecord ", reason)
	}
	p.say("record 1 nonsense final 0\nendrecord")
	p.expect("failrecord " + record.ID{}.String())
	if p.mustStore(p.duel()); len(n.stored()) != 1 {
		t.Errorf("stored %d matches", len(n.stored()))
	}
}

func TestRecordThatCannotBeTakenYetIsPutOff(t *testing.T) {
	n := start(t)
	game, serverKey := gameAt(t, trusted), auth.GenerateKey()
	duel := n.keyed(game, serverKey).withDuellists().duel()

	answer, _ := n.register(gameAt(t, trusted)).submit(duel)
	mustContain(t, answer, "retryrecord the server has not proved its key")
	p := n.dial(trusted)
	p.prove(serverKey.Public(), serverKey)
	answer, _ = p.submit(duel)
	mustContain(t, answer, "retryrecord the server has not registered")
}

func TestRecordWithNothingToStoreIsAcknowledged(t *testing.T) {
	n := start(t)
	p := n.keyed(gameAt(t, trusted), auth.GenerateKey()).withDuellists()
	short := recordtest.New(recordtest.Insta, "ot")
	pix := short.Player("P", pixID, "")
	if told := p.mustStore(p.signed(short.At(10*time.Second).End(pix, record.MapChange).Record())); told != "" || len(n.stored()) != 0 {
		t.Errorf("told %q, and stored %d matches", told, len(n.stored()))
	}
}

// onFakeClock runs a test with a master that has no sockets, and a keyed link on which pix and miu have logged in.
func onFakeClock(t *testing.T, from netip.Addr, test func(*testing.T, *node, *peer)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		n := &node{Master: offline(t), t: t}
		test(t, n, pipeTo(t, n.Master, from).introduce(key, 28785).withDuellists())
	})
}

func TestTicketHoldsAsThingsStoodWhenTheMatchBegan(t *testing.T) {
	reset := func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.SetKey(ctx, miuID, "", "", time.Now())
		return err
	}
	ban := func(ctx context.Context, tx *store.Tx) error { return tx.SetBanned(ctx, miuID, true, time.Now()) }
	erase := func(ctx context.Context, tx *store.Tx) error {
		return tx.Erase(ctx, model.Erasure{AccountID: miuID, At: time.Now()}, nil)
	}
	for name, tt := range map[string]struct {
		change func(context.Context, *store.Tx) error
		// began is the time from miu's login to the match, and changed that to the change.
		began, changed time.Duration
		counts         bool
	}{
		"within a day":        {nil, 23*time.Hour + 59*time.Minute, 0, true},
		"after a day":         {nil, 24*time.Hour + time.Minute, 0, false},
		"reset in the match":  {reset, 2 * time.Second, 6 * time.Second, true},
		"reset before it":     {reset, 6 * time.Second, 2 * time.Second, false},
		"erased in the match": {erase, 2 * time.Second, 6 * time.Second, true},
		"erased before it":    {erase, 6 * time.Second, 2 * time.Second, false},
		"ban in the match":    {ban, 2 * time.Second, 6 * time.Second, true},
		"ban before it":       {ban, 6 * time.Second, 2 * time.Second, false},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, trusted, func(t *testing.T, n *node, p *peer) {
				// The same as waiting, without the polls of a day.
				loggedIn := time.Now().Add(min(0, 6*time.Second-tt.began))
				entry, _ := n.cfg.Accounts.ByID(miuID)
				p.tickets[2] = n.tickets.sign(ticket{login{miuID, entry.KeyID()}, loggedIn}, model.NewServerKey(key.Public().Reveal()))
				if time.Sleep(tt.changed); tt.change != nil {
					n.write(func(tx *store.Tx) error { return tt.change(t.Context(), tx) })
				}
				duel := p.duel()
				duel.Length = 10 * record.Second
				time.Sleep(time.Until(loggedIn.Add(tt.began + duel.Length.Duration())))

				told := p.mustStore(duel)
				players := n.stored()[0].Players
				if players[0].AccountID != pixID || (players[1].AccountID == miuID) != tt.counts || strings.Contains(told, "pix 1500 ->") != tt.counts {
					t.Errorf("stored %+v, and told %q", players, told)
				}
				if _, erased := n.cfg.Accounts.Erased(miuID); erased != (players[1].Nick == model.Erased) {
					t.Errorf("stored the nickname %q", players[1].Nick)
				}
			})
		})
	}
}

func TestMatchIsDatedByItsAgeButNotBeforeItsLogins(t *testing.T) {
	onFakeClock(t, trusted, func(t *testing.T, n *node, p *peer) {
		loggedIn := time.Now()
		time.Sleep(5 * time.Second)
		for i, tt := range []struct{ age, ended time.Duration }{{time.Second, 4 * time.Second}, {365 * 24 * time.Hour, 0}} {
			duel := p.duel()
			duel.Age = tt.age
			p.mustStore(duel)
			if got := n.stored()[i].EndedAt; got.Unix() != loggedIn.Add(tt.ended).Unix() {
				t.Errorf("an age of %v gave %v after the login, want %v", tt.age, got.Sub(loggedIn), tt.ended)
			}
		}
		old := recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "a", Frags: 1}, recordtest.Duellist{Nick: "b"})
		old.Age = 9 * 24 * time.Hour
		answer, _ := p.submit(old)
		mustContain(t, answer, "failrecord the match ended over a week ago")
	})
}

func TestResetEndsALoginForStatsLinesAtOnce(t *testing.T) {
	n := start(t)
	p := n.duellists(gameAt(t, trusted))
	p.say("reqauth 3 miu")
	answer := p.answer(3)
	n.write(func(tx *store.Tx) error {
		_, err := tx.SetKey(t.Context(), miuID, auth.GenerateKey().Public().Reveal(), "", time.Now())
		return err
	})
	p.say("confauth 3 %s", answer)
	p.expect("failauth 3")
	p.say(duelLine)
	p.expect("succstats 1", "failstats 2 the account's key has been reset")
}
