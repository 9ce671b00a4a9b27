package master

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// ticketLife is how long after a login a match may begin, and still be that account's.
const ticketLife = 24 * time.Hour

// A ticket says that an account logged in on one server. No node stores it: it is signed,
// and the server sends it back with the record.
type ticket struct {
	login
	issued time.Time
}

// tickets signs and reads tickets under the secret that all nodes share.
type tickets struct{ secret []byte }

// A ticket is three numbers of eight bytes and a signature, in base 64.
const (
	ticketBody      = 3 * 8
	ticketSignature = 18
)

func (ts tickets) sign(t ticket, server model.ServerKey) string {
	body := make([]byte, 0, ticketBody+sha256.Size)
	for _, n := range [...]int64{t.account, int64(t.key), t.issued.Unix()} {
		body = binary.BigEndian.AppendUint64(body, uint64(n))
	}
	return base64.RawURLEncoding.EncodeToString(append(body, ts.signature(body, server)...))
}

// read returns what a ticket says, if it was signed for that server.
func (ts tickets) read(text string, server model.ServerKey) (t ticket, ok bool) {
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(data) != ticketBody+ticketSignature || !hmac.Equal(data[ticketBody:], ts.signature(data[:ticketBody], server)) {
		return ticket{}, false
	}
	number := func(i int) int64 { return int64(binary.BigEndian.Uint64(data[8*i:])) }
	return ticket{login{number(0), model.KeyID(number(1))}, time.Unix(number(2), 0)}, true
}

func (ts tickets) signature(body []byte, server model.ServerKey) []byte {
	mac := hmac.New(sha256.New, ts.secret)
	mac.Write(body)
	mac.Write([]byte(server))
	return mac.Sum(nil)[:ticketSignature]
}

// redeem fills in the accounts of a record from its tickets, and returns when its match ended.
//
// What counts is how things stood when the match began. A ticket that had run out by then, or
// whose key was ended or account banned, leaves a guest, as the players were told at the start.
// Nothing later takes an account out of the match, and no ticket of the server's own loses the record.
func (m *Master) redeem(ctx context.Context, rec *record.Record, server model.ServerKey, arrived time.Time) (ended time.Time, err error) {
	_, ended = rec.Times(arrived)
	held := make([]ticket, len(rec.Players))
	for i := range rec.Players {
		p := &rec.Players[i]
		if p.Ticket == "" {
			continue
		}
		var ok bool
		if held[i], ok = m.tickets.read(p.Ticket, server); !ok {
			return ended, model.Errorf(model.Invalid, "the ticket of player %d was not given to this server", p.Number)
		}
		// Whatever the server's clock says, a match does not end before its logins.
		if held[i].issued.After(ended) && held[i].issued.Before(arrived) {
			ended = held[i].issued
		}
	}
	if arrived.Sub(ended) > maxRecordAge {
		return ended, model.Errorf(model.Invalid, "the match ended over a week ago")
	}

	// The server says when it began too, so there is a bound on how far back that can reach for an ended ticket.
	began := arrived.Add(-min(arrived.Sub(ended)+rec.Length.Duration(), maxRecordAge))
	if m.setAccounts(rec, held, began) {
		return ended, nil
	}
	// The account may be newer than our copy of it, and a guest is stored for good.
	if err := m.cfg.Accounts.Refresh(ctx); err != nil {
		return ended, err
	}
	m.setAccounts(rec, held, began)
	return ended, nil
}

// setAccounts gives each player the account of a ticket that holds at began, and reports whether all tickets do.
func (m *Master) setAccounts(rec *record.Record, held []ticket, began time.Time) (all bool) {
	all = true
	for i, t := range held {
		entry, exists := m.cfg.Accounts.ByID(t.account)
		if !exists {
			if entry, exists = m.cfg.Accounts.Erased(t.account); exists {
				rec.Players[i].Account = t.account
				model.Erasure{AccountID: t.account}.Record(rec)
			}
		}
		if rec.Players[i].Account = 0; entry.HadKey(t.key, began) && !entry.BannedBy(began) && began.Sub(t.issued) <= ticketLife {
			rec.Players[i].Account = t.account
		}
		all = all && rec.Players[i].Account == t.account
	}
	return all
}
