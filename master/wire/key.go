package wire

import (
	"errors"

	"github.com/sauerworld/sauerworld/master/record"
)

// ErrBadTicket is an error of [ParseTicket].
var ErrBadTicket = errors.New("a ticket is one word of at most 100 characters")

// FirstWord reads the rest of a reqkey, chalkey or confkey line: the public
// key, the challenge or the answer.
func FirstWord(rest string) string {
	w := words(rest)
	return w.next()
}

// AppendReqKey appends a server's request to prove that it holds a key.
func AppendReqKey(dst []byte, publicKey string) []byte {
	return end(appendWord(begin(dst, ReqKey), publicKey))
}

// AppendChalKey appends the challenge to a server's key.
func AppendChalKey(dst []byte, challenge string) []byte {
	return end(appendWord(begin(dst, ChalKey), challenge))
}

// AppendConfKey appends a server's answer.
func AppendConfKey(dst []byte, answer string) []byte {
	return end(appendWord(begin(dst, ConfKey), answer))
}

// AppendSuccKey appends the acceptance of a server's answer.
func AppendSuccKey(dst []byte) []byte { return end(begin(dst, SuccKey)) }

// AppendFailKey appends the refusal of a server's key or answer.
func AppendFailKey(dst []byte, reason string) []byte { return endWith(begin(dst, FailKey), reason) }

// AppendTicket appends the ticket of a login. It goes just before the succauth.
func AppendTicket(dst []byte, id uint32, ticket string) []byte {
	return end(appendWord(appendNumber(begin(dst, Ticket), id), ticket))
}

// ParseTicket reads the rest of a ticket line. The error is [ErrBadID] or [ErrBadTicket].
func ParseTicket(rest string) (id uint32, ticket string, err error) {
	w := words(rest)
	if id, err = w.id(); err != nil {
		return 0, "", err
	}
	if ticket = w.next(); !IsWord(ticket) || len(ticket) > record.MaxTicket {
		return 0, "", ErrBadTicket
	}
	return id, ticket, nil
}
