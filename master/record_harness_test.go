package master

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/mastertest"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/master/wire"
)

// The ids of the first two accounts.
const pixID, miuID = 1, 2

// prove answers the challenge to a server's key, and returns the master's answer.
func (p *peer) prove(claimed auth.PublicKey, held auth.PrivateKey) string {
	p.t.Helper()
	p.say("reqkey %s", claimed.Reveal())
	answer, err := held.Answer(strings.TrimPrefix(p.line(), "chalkey "))
	must(p.t, err)
	p.say("confkey %s", answer)
	return p.line()
}

// introduce proves a key and registers a port.
func (p *peer) introduce(serverKey auth.PrivateKey, port uint16) *peer {
	p.t.Helper()
	if got := p.prove(serverKey.Public(), serverKey); got != "succkey" {
		p.t.Fatalf("the key got %q", got)
	}
	p.say("regserv %d", port)
	p.expect("succreg")
	return p
}

// withDuellists confirms 1 for pix and 2 for miu.
func (p *peer) withDuellists() *peer {
	p.t.Helper()
	p.login(1, "pix")
	p.login(2, "miu")
	return p
}

// keyed opens a link for game, and registers it under a key.
func (n *node) keyed(game *mastertest.Server, serverKey auth.PrivateKey) *peer {
	n.t.Helper()
	return n.dial(game.Addr().Addr()).introduce(serverKey, game.Addr().Port())
}

// duel returns a new duel that pix wins, with the link's tickets.
func (p *peer) duel() *record.Record {
	return recordtest.Duel(recordtest.Insta, "ot",
		recordtest.Duellist{Nick: "P", Account: pixID, Ticket: p.tickets[1], Frags: 9},
		recordtest.Duellist{Nick: "M", Account: miuID, Ticket: p.tickets[2], Frags: 4})
}

// signed gives a record's logins the link's tickets, whose request ids are the accounts' ids.
func (p *peer) signed(rec *record.Record) *record.Record {
	for i := range rec.Players {
		if account := rec.Players[i].Account; account != 0 {
			rec.Players[i].Ticket = p.tickets[uint32(account)]
		}
	}
	return rec
}

func (p *peer) sendRecord(rec *record.Record) {
	p.t.Helper()
	_, err := p.conn.Write(wire.AppendRecord(nil, rec))
	must(p.t, err)
}

// submit sends a final record, and returns the answer without the match's id, and the lines for players that come with it.
func (p *peer) submit(rec *record.Record) (answer string, told []string) {
	p.t.Helper()
	p.sendRecord(rec)
	answer = strings.Replace(p.line(), " "+rec.ID.String(), "", 1)
	return answer, p.told(rec)
}

// told returns the lines about a match that have been sent.
func (p *peer) told(rec *record.Record) (told []string) {
	p.t.Helper()
	p.say("reqauth 999999 nobody")
	for line := p.line(); line != "failauth 999999"; line = p.line() {
		text, ok := strings.CutPrefix(line, fmt.Sprintf("tell %s all ", rec.ID))
		if !ok {
			p.t.Fatalf("got %q, want a line for players", line)
		}
		told = append(told, text)
	}
	return told
}

// mustStore submits a record that must be taken, and returns the lines for players as one text.
func (p *peer) mustStore(rec *record.Record) string {
	p.t.Helper()
	answer, told := p.submit(rec)
	if answer != "succrecord" {
		p.t.Fatalf("the record got %q", answer)
	}
	return strings.Join(told, "\n")
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

// twoNodes runs a test with two masters on each kind of database.
func twoNodes(t *testing.T, test func(t *testing.T, a, b *node)) {
	t.Helper()
	t.Parallel()
	storetest.EachLocation(t, func(t *testing.T, location string) {
		a := startOn(t, withAccounts(t, storetest.Open(t, location)))
		test(t, a, startOn(t, storetest.Open(t, location), func(cfg *Config) { cfg.Node = "other" }))
	})
}

// rank has an admin rank the server at the address of game.
func (n *node) rank(game *mastertest.Server) (serverID int64) {
	n.t.Helper()
	s, err := n.cfg.Store.ServerByAddr(n.t.Context(), game.Addr())
	must(n.t, err)
	n.write(func(tx *store.Tx) error { return tx.SetServerRanked(n.t.Context(), s.ID, true, time.Time{}) })
	return s.ID
}
