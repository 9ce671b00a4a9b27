package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/master/wire"
)

const (
	// maxWord is where the game cuts names and answers.
	maxWord = 100

	// The stock master reads its clock before it waits for input, so it can
	// ignore even requests that are more than its second apart.
	stockInterval = 1200 * time.Millisecond
	stockTries    = 5
)

// Challenge is a question for a player to answer. Masters give it 30 seconds.
type Challenge struct {
	// Text goes to the player in N_AUTHCHAL.
	Text  string
	login Login
}

// Login is a name that the master has confirmed. It serves for any number of
// reports, until its link is lost.
type Login struct {
	name   string
	ticket string
	id     uint32
	link   *link
}

// Name returns the name as it was given to [Client.Challenge].
func (l *Login) Name() string { return l.name }

// Ticket returns the proof of the login that a record names, or "" without
// [Config.Key]. It outlives the link, and covers matches begun within a day.
func (l *Login) Ticket() string { return l.ticket }

// Lost returns a channel that is closed when the master has forgotten the
// login. Challenge the player again then, or the next report will not count.
func (l *Login) Lost() <-chan struct{} { return l.link.lost }

// Challenge asks for a challenge to the holder of name. The master answers a
// name that it does not know with [ErrRefused].
func (c *Client) Challenge(ctx context.Context, name string) (*Challenge, error) {
	if err := checkWord("name", name, maxWord); err != nil {
		return nil, err
	}
	challenge, err := c.challenge(ctx, name)
	if errors.Is(err, ErrLinkLost) && !errors.Is(err, errSilent) {
		// Masters close idle links, and may have done so just now.
		return c.challenge(ctx, name)
	}
	return challenge, err
}

func (c *Client) challenge(ctx context.Context, name string) (*Challenge, error) {
	l, err := c.link(ctx)
	if err != nil {
		return nil, err
	}
	ask := l.ask
	if c.cfg.Stock {
		ask = l.askPaced
	}
	id := c.lastID.Add(1)
	text, err := ask(ctx, id, wire.AppendReqAuth(nil, wire.Pair{ID: id, Value: name}), wire.ChalAuth)
	if err != nil {
		return nil, err
	}
	return &Challenge{Text: text, login: Login{name: name, id: id, link: l}}, nil
}

// Confirm sends the player's answer; a challenge takes only one. A wrong or
// late answer gets [ErrRefused].
func (c *Challenge) Confirm(ctx context.Context, answer string) (*Login, error) {
	if err := checkWord("answer", answer, maxWord); err != nil {
		return nil, err
	}
	login := c.login
	line := wire.AppendConfAuth(nil, wire.Pair{ID: login.id, Value: answer})
	ticket, err := login.link.ask(ctx, login.id, line, wire.SuccAuth)
	if err != nil {
		return nil, err
	}
	login.ticket = ticket
	return &login, nil
}

func checkWord(what, text string, limit int) error {
	if !wire.IsWord(text) || len(text) > limit {
		return fmt.Errorf("%w: the %s must be one word of at most %d bytes", ErrInvalid, what, limit)
	}
	return nil
}

type authReply struct {
	verb wire.Verb
	text string
}

// pendingAuth waits for the verb that means yes, or for failauth.
type pendingAuth struct {
	yes    wire.Verb
	reply  chan authReply
	ticket string // stands in for the text of the succauth that follows it
}

// ask sends a line about id, and returns the text of the reply if that is yes.
func (l *link) ask(ctx context.Context, id uint32, line []byte, yes wire.Verb) (string, error) {
	pending := pendingAuth{yes: yes, reply: make(chan authReply, 1)}
	l.mu.Lock()
	if _, busy := l.auths[id]; busy {
		l.mu.Unlock()
		return "", fmt.Errorf("%w: the challenge is already being answered", ErrInvalid)
	}
	l.auths[id] = pending
	l.queue(line)
	l.mu.Unlock()

	defer l.watchdog().Stop()
	reply, err := await(ctx, l, pending.reply)
	l.mu.Lock()
	delete(l.auths, id)
	l.mu.Unlock()
	if err == nil && reply.verb != yes {
		err = ErrRefused
	}
	return reply.text, err
}

// askPaced is ask for a master that throttles.
func (l *link) askPaced(ctx context.Context, id uint32, line []byte, yes wire.Verb) (string, error) {
	for range stockTries {
		if err := l.pace.Wait(ctx); err != nil {
			return "", fmt.Errorf("waiting for a turn at the master: %w", err)
		}
		try, cancel := context.WithTimeout(ctx, stockInterval)
		text, err := l.ask(try, id, line, yes)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return text, err
		}
	}
	l.close(errSilent)
	return "", l.cause
}

func (l *link) noteTicket(id uint32, ticket string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if pending, ok := l.auths[id]; ok {
		pending.ticket = strings.Clone(ticket)
		l.auths[id] = pending
	}
}

func (l *link) settleAuth(id uint32, reply authReply) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if pending, ok := l.auths[id]; ok && (reply.verb == pending.yes || reply.verb == wire.FailAuth) {
		if reply.verb == wire.SuccAuth {
			reply.text = pending.ticket
		}
		select {
		case pending.reply <- reply:
		default:
		}
	}
}
