package client_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/master/client"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/master/wire"
)

func keyed() client.Config {
	key := auth.GenerateKey()
	return client.Config{Port: 28785, Key: &key}
}

// checkKey takes a link, and has the client prove its key and ask to be registered.
func (r *rig) checkKey(cfg client.Config) {
	r.t.Helper()
	r.accept()
	r.expect("reqkey " + cfg.Key.Public().Reveal())
	challenge := auth.NewChallenge(cfg.Key.Public())
	r.say("chalkey " + challenge.Text())
	line, _ := r.lines.ReadString('\n')
	if verb, rest := wire.Cut(line); verb != wire.ConfKey || !challenge.Verify(rest) {
		r.t.Fatalf("the master read %q", line)
	}
	r.say("succkey")
	r.expect("regserv 28785")
}

func (r *rig) send(rec *record.Record) func() error {
	wait := start(func() (struct{}, error) { return struct{}{}, r.Send(r.t.Context(), rec) })
	return func() error { _, err := wait(); return err }
}

func (r *rig) expectRecord(rec *record.Record) {
	r.t.Helper()
	for line := range strings.Lines(string(wire.AppendRecord(nil, rec))) {
		r.expect(strings.TrimSuffix(line, "\n"))
	}
}

func duel() *record.Record {
	return recordtest.Duel(recordtest.Insta, "ot", recordtest.Duellist{Nick: "pix", Account: 1, Frags: 2}, recordtest.Duellist{Nick: "miu"})
}

func TestALoginWaitsForTheKeyAndGetsATicket(t *testing.T) {
	cfg := keyed()
	withRig(t, cfg, func(t *testing.T, r *rig) {
		challenged := r.challenge("pix")
		r.checkKey(cfg)
		r.expect("reqauth 1 pix")
		r.say("chalauth 1 +0c")
		challenge, _ := challenged()
		confirmed := start(func() (*client.Login, error) { return challenge.Confirm(t.Context(), "0a") })
		r.expect("confauth 1 0a")
		r.say("ticket 1 Mine\nticket 2 Other\nsuccauth 1")
		if login, err := confirmed(); err != nil || login.Ticket() != "Mine" {
			t.Errorf("got %+v, %v", login, err)
		}
	})
}

func TestARefusedKeyEndsTheLink(t *testing.T) {
	cfg := keyed()
	withRig(t, cfg, func(t *testing.T, r *rig) {
		sent := r.send(duel())
		r.accept()
		r.expect("reqkey " + cfg.Key.Public().Reveal())
		synctest.Wait()
		r.say("failkey no thanks")
		if err := sent(); !errors.Is(err, client.ErrKeyRefused) || errors.Is(err, client.ErrRefused) {
			t.Errorf("got %v, which must not make a server drop the record", err)
		}
	})
}

func TestSend(t *testing.T) {
	cfg := keyed()
	var told []client.Message
	cfg.OnTell = func(m client.Message) { told = append(told, m) }
	withRig(t, cfg, func(t *testing.T, r *rig) {
		rec := duel()
		id := rec.ID.String()
		r.checkKey(cfg)
		r.say("failreg no ping")
		if err := r.Send(t.Context(), rec); !errors.Is(err, client.ErrLater) || errors.Is(err, client.ErrRefused) {
			t.Errorf("unregistered: %v", err)
		}
		r.say("succreg")
		synctest.Wait()

		soFar := recordtest.New(recordtest.Insta, "ot").Record()
		if err := r.Send(t.Context(), soFar); err != nil {
			t.Error(err)
		}
		r.expectRecord(soFar)

		for _, c := range []struct {
			answer string
			want   error
		}{
			{"retryrecord " + id + " busy", client.ErrLater},
			{"failrecord " + id + " bad", client.ErrRefused},
			{"failrecord " + soFar.ID.String() + " other\ntell " + id + " all pix wins\nsuccrecord " + id, nil},
			{"", client.ErrLinkLost},
		} {
			sent, twice := r.send(rec), r.send(rec)
			synctest.Wait()
			r.expectRecord(rec)
			r.say(c.answer)
			wantErrors(t, []error{sent(), twice()}, c.want, c.want)
		}
		if len(told) != 1 || told[0] != (client.Message{Match: rec.ID, Player: wire.Everyone, Text: "pix wins"}) {
			t.Errorf("it was told %+v", told)
		}
	})
}

func TestSendRefusesWhatTheLinesCannotCarry(t *testing.T) {
	contradictory, ticketless, twins := duel(), duel(), duel()
	contradictory.Players[0].Frags++
	ticketless.Players[0].Ticket = ""
	twins.Players[1].Number = 0
	for _, rec := range []*record.Record{contradictory, ticketless, twins} {
		wantErrors(t, []error{client.New(keyed()).Send(t.Context(), rec)}, client.ErrInvalid)
	}
	wantErrors(t, []error{client.New(registering).Send(t.Context(), duel())}, client.ErrInvalid)
}

func TestBalanceGoesWithTheRecordSoFar(t *testing.T) {
	cfg := keyed()
	withRig(t, cfg, func(t *testing.T, r *rig) {
		game := recordtest.New(recordtest.InstaTeam, "ot")
		game.Player("pix", 0, "good")
		soFar := game.Record()
		soFar.Players[0].Client = record.ClientNumber(7)
		asked := start(func() (struct{}, error) { return struct{}{}, r.Balance(t.Context(), soFar, 0) })
		r.checkKey(cfg)
		r.say("succreg")
		r.expect("balance " + soFar.ID.String() + " 0")
		r.expectRecord(soFar)
		if _, err := asked(); err != nil {
			t.Error(err)
		}
		if err := r.Balance(t.Context(), duel(), 0); !errors.Is(err, client.ErrInvalid) {
			t.Errorf("a final record got %v", err)
		}
	})
}
