// Package client is a game server's side of the link to a master: it registers
// the server, has players' keys checked, and sends the records of matches.
//
// Make a [Client], keep [Client.Run] going, and call the rest from any
// goroutine. Calls wait for the master's reply, so keep them off the game loop.
// Requests made at the same time leave in one write. No text that a caller
// passes can add a word or a line to what is sent.
package client

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/auth"
)

// Errors that calls may return, to be tested with [errors.Is].
var (
	ErrUnreachable = errors.New("the master cannot be reached")
	ErrLinkLost    = errors.New("the link to the master was lost")
	ErrClosed      = errors.New("the client has stopped")
	// ErrRefused is the master's no: to a name, an answer, a registration, a
	// player's score or a record. For the last three the error also holds its reason.
	ErrRefused = errors.New("refused by the master")
	// ErrKeyRefused comes with [ErrLinkLost] if the master did not take [Config.Key].
	ErrKeyRefused = errors.New("the master refused the server's key")
	// ErrLater means that the master cannot take a record now.
	ErrLater = errors.New("try again later")
	// ErrInvalid means that a request was not sent, as the protocol cannot carry it.
	ErrInvalid = errors.New("invalid request")
)

const (
	dialTimeout = 10 * time.Second
	// replyTimeout is how long a master may take to read or to reply before the
	// link is taken for dead.
	replyTimeout = 30 * time.Second

	// Dials are at least minDialGap apart. Unless a call is waiting, the pause
	// doubles from minBackoff to maxBackoff while links fail or die young.
	minDialGap = 100 * time.Millisecond
	minBackoff = time.Second
	maxBackoff = time.Minute
)

// Config describes a link. Only Addr is required.
type Config struct {
	// Addr is the master's host and port.
	Addr string

	// Port is the game port to register. The link is then kept up, and the
	// registration renewed, for as long as the client runs.
	//
	// With no port nothing is registered and no match can be reported, and the
	// master is dialled only when a call needs it.
	Port uint16

	// Key is the server's own, by which the master knows it at any address. With
	// it logins get tickets, and records can be sent. Make it once with
	// [auth.GenerateKey], keep it, and use it for no other master.
	Key *auth.PrivateKey

	// OnTell gets the lines that the master wants shown to players. The link
	// waits for it, so it must not block.
	OnTell func(Message)

	// Stock is for the game's own master, which ignores all but one request for
	// a challenge a second. They are then spaced out, and repeated if ignored.
	Stock bool

	// Dial replaces [net.Dialer.DialContext], for example to choose the source
	// address, which is the one that the master registers.
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)

	// Logger hears of links and registrations, never of players. Nil is silent.
	Logger *slog.Logger
}

// Client keeps one link to a master.
type Client struct {
	cfg     Config
	lastID  atomic.Uint32
	attempt atomic.Pointer[attempt] // the one that is up, or else the next; replaced when it fails or its link dies
}

// attempt is one dial and its outcome.
type attempt struct {
	wanted chan struct{} // holds a token once a call is waiting
	done   chan struct{} // closed when link or err is set
	link   *link
	err    error
}

// New returns a client, which does nothing until [Client.Run] is called.
func New(cfg Config) *Client {
	if cfg.Dial == nil {
		cfg.Dial = new(net.Dialer).DialContext
	}
	if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.DiscardHandler)
	}
	c := &Client{cfg: cfg}
	c.nextAttempt()
	return c
}

func (c *Client) nextAttempt() {
	c.attempt.Store(&attempt{wanted: make(chan struct{}, 1), done: make(chan struct{})})
}

// Run connects, and reconnects, until ctx ends. It then fails the calls under
// way and returns nil; the error is there to suit groups of tasks. Call it once.
func (c *Client) Run(ctx context.Context) error {
	c.keepLinked(ctx)
	last := c.attempt.Load()
	last.err = ErrClosed
	close(last.done)
	return nil
}

func (c *Client) keepLinked(ctx context.Context) {
	var backoff time.Duration
	for c.awaitTurn(ctx, backoff) {
		began := time.Now()
		err := c.connect(ctx)
		if ctx.Err() != nil {
			break
		}
		if c.cfg.Port != 0 || errors.Is(err, ErrUnreachable) {
			c.cfg.Logger.Warn("no link to the master", "master", c.cfg.Addr, "error", err)
		}
		if time.Since(began) > maxBackoff {
			backoff = 0
		}
		backoff = min(max(2*backoff, minBackoff), maxBackoff)
		select {
		case <-time.After(minDialGap - time.Since(began)):
		case <-ctx.Done():
		}
	}
}

// awaitTurn waits until it is time to dial, and returns false if ctx ends first.
func (c *Client) awaitTurn(ctx context.Context, backoff time.Duration) bool {
	var due <-chan time.Time
	if c.cfg.Port != 0 {
		// The jitter keeps a restarted master's servers from all coming at once.
		due = time.After(backoff - rand.N(backoff/2+1))
	}
	select {
	case <-due:
	case <-c.attempt.Load().wanted:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// connect carries out the current attempt, and returns why it is over.
func (c *Client) connect(ctx context.Context) error {
	a := c.attempt.Load()
	network := "tcp"
	if c.cfg.Port != 0 {
		network = "tcp4" // the game cannot join an IPv6 address
	}
	dialCtx, cancel := context.WithTimeout(ctx, dialTimeout)
	conn, err := c.cfg.Dial(dialCtx, network, c.cfg.Addr)
	cancel()
	if err != nil {
		a.err = fmt.Errorf("%w: %w", ErrUnreachable, err)
		c.nextAttempt()
		close(a.done)
		return a.err
	}
	a.link = newLink(conn, c.cfg, c.nextAttempt)
	close(a.done)
	return a.link.run(ctx)
}

// link returns the link that is up, or else the outcome of a dial.
func (c *Client) link(ctx context.Context) (*link, error) {
	a := c.attempt.Load()
	signal(a.wanted)
	select {
	case <-a.done:
		return a.link, a.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// signal leaves a token in a channel of capacity one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Registered waits for the master's verdict on the registration, and returns
// the latest one. After a refusal the client tries again each minute.
func (c *Client) Registered(ctx context.Context) error {
	if c.cfg.Port == 0 {
		return fmt.Errorf("%w: there is no port to register", ErrInvalid)
	}
	l, err := c.link(ctx)
	if err != nil {
		return err
	}
	return l.registered(ctx)
}

func (l *link) registered(ctx context.Context) error {
	if _, err := await(ctx, l, l.judged); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.verdict
}
