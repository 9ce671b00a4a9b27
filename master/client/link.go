package client

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

const (
	renewInterval = time.Hour
	retryInterval = time.Minute // after a refused or unanswered registration
)

var errSilent = errors.New("no reply in time")

// link is one connection, and everything that dies with it.
type link struct {
	conn   net.Conn
	cfg    Config
	pace   *rate.Limiter // of requests for challenges, if cfg.Stock
	onLoss func()        // called once, before anyone can learn of the loss

	closing sync.Once
	lost    chan struct{} // closed when cause is set
	cause   error

	queued    chan struct{} // holds a token while out may have lines
	accepted  chan struct{} // holds a token after a succreg
	judged    chan struct{} // closed at the first verdict
	judgeOnce sync.Once
	reporting chan struct{} // holds a token while a report is under way

	keyReplies chan authReply

	mu      sync.Mutex
	out     []byte
	verdict error
	auths   map[uint32]pendingAuth
	report  *pendingReport
	records map[record.ID]*pendingRecord
}

func newLink(conn net.Conn, cfg Config, onLoss func()) *link {
	return &link{
		conn: conn, cfg: cfg, onLoss: onLoss,
		pace:       rate.NewLimiter(rate.Every(stockInterval), 1),
		lost:       make(chan struct{}),
		queued:     make(chan struct{}, 1),
		accepted:   make(chan struct{}, 1),
		judged:     make(chan struct{}),
		reporting:  make(chan struct{}, 1),
		auths:      map[uint32]pendingAuth{},
		records:    map[record.ID]*pendingRecord{},
		keyReplies: make(chan authReply, 1),
	}
}

// run serves the link until it is lost or ctx ends, and returns the cause.
func (l *link) run(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { l.close(ErrClosed) })()
	var writer sync.WaitGroup
	writer.Go(func() { l.close(l.write()) })
	l.close(l.read())
	writer.Wait()
	return l.cause
}

// close ends the link. The first cause stands.
func (l *link) close(cause error) {
	l.closing.Do(func() {
		l.onLoss()
		l.cause = fmt.Errorf("%w: %w", ErrLinkLost, cause)
		close(l.lost)
		_ = l.conn.Close()
	})
}

// write sends what calls have queued, after the key and regserv, and regserv again whenever it is due.
func (l *link) write() error {
	if err := l.proveKey(); err != nil {
		return err
	}
	renew := time.NewTimer(retryInterval)
	defer renew.Stop()
	register := func() error {
		renew.Reset(retryInterval)
		return l.send(wire.AppendRegServ(nil, l.cfg.Port))
	}
	var err error
	if l.cfg.Port == 0 {
		renew.Stop()
	} else {
		err = register()
	}
	for err == nil {
		select {
		case <-l.queued:
			l.mu.Lock()
			lines := l.out
			l.out = nil
			l.mu.Unlock()
			err = l.send(lines)
		case <-l.accepted:
			renew.Reset(renewInterval)
		case <-renew.C:
			err = register()
		case <-l.lost:
			return l.cause
		}
	}
	return err
}

func (l *link) send(lines []byte) error {
	if len(lines) == 0 {
		return nil
	}
	if err := l.conn.SetWriteDeadline(time.Now().Add(replyTimeout)); err != nil {
		return err
	}
	_, err := l.conn.Write(lines)
	return err
}

// queue hands a line to the writer. The caller holds mu.
func (l *link) queue(line []byte) {
	l.out = append(l.out, line...)
	signal(l.queued)
}

func (l *link) read() error {
	for r := wire.NewReader(l.conn); ; {
		lines, err := r.ReadLines()
		if err != nil {
			return err
		}
		for line := range strings.Lines(lines) {
			l.handle(wire.Cut(line))
		}
	}
}

// handle passes a line on to whoever waits for it. Others, such as the stock
// master's bans, are ignored.
func (l *link) handle(verb wire.Verb, rest string) {
	switch verb {
	case wire.SuccReg:
		l.judge(nil)
	case wire.FailReg:
		l.judge(refusal(rest))
	case wire.ChalAuth, wire.SuccAuth, wire.FailAuth:
		if id, text, err := wire.ParseReply(rest); err == nil {
			l.settleAuth(id, authReply{verb, text})
		}
	case wire.ChalKey, wire.SuccKey, wire.FailKey:
		l.takeKeyReply(authReply{verb, rest})
	case wire.Ticket:
		if id, ticket, err := wire.ParseTicket(rest); err == nil {
			l.noteTicket(id, ticket)
		}
	case wire.SuccRecord, wire.FailRecord, wire.RetryRecord:
		l.settleRecord(verb, rest)
	case wire.Tell:
		if message, err := wire.ParseTell(rest); err == nil && l.cfg.OnTell != nil {
			l.cfg.OnTell(message)
		}
	case wire.SuccStats:
		if id, _, err := wire.ParseReply(rest); err == nil {
			l.settleRow(id, nil)
		}
	case wire.FailStats:
		if id, reason, err := wire.ParseReply(rest); err == nil {
			l.settleRow(id, refusal(reason))
		}
	default:
	}
}

func refusal(reason string) error { return fmt.Errorf("%w: %s", ErrRefused, reason) }

func (l *link) judge(verdict error) {
	if l.cfg.Port == 0 {
		return
	}
	if verdict == nil {
		l.cfg.Logger.Info("registered", "master", l.cfg.Addr)
		signal(l.accepted)
	} else {
		l.cfg.Logger.Warn("not registered", "master", l.cfg.Addr, "error", verdict)
	}
	l.mu.Lock()
	l.verdict = verdict
	l.mu.Unlock()
	l.judgeOnce.Do(func() { close(l.judged) })
}

// await waits for a reply on l. One that came before the link was lost counts.
func await[T any](ctx context.Context, l *link, replies <-chan T) (reply T, err error) {
	select {
	case reply = <-replies:
		return reply, nil
	case <-l.lost:
		err = l.cause
	case <-ctx.Done():
		err = ctx.Err()
	}
	select {
	case reply = <-replies:
		return reply, nil
	default:
		return reply, err
	}
}

// watchdog drops the link unless it is stopped within replyTimeout.
func (l *link) watchdog() *time.Timer {
	return time.AfterFunc(replyTimeout, func() { l.close(errSilent) })
}
