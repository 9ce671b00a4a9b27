package master

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/internal/registry"
	"github.com/sauerworld/sauerworld/master/internal/socket"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

// A link is one connection.
type link struct {
	master *Master
	conn   net.Conn
	peer   netip.Addr
	server *registry.Link

	// jobs are the link's pings and reports, and slots holds a token for each.
	jobs  sync.WaitGroup
	slots chan struct{}

	// lasting is for the jobs that store something. It outlasts the master's context by drainReports.
	lasting context.Context
	giveUp  context.CancelFunc

	// Only the reading goroutine uses these.
	logins recent[uint32, login]
	// key is the server's, once it has answered keyTest.
	key      model.ServerKey
	keyTest  *keyTest
	incoming incoming
	// balanceRequest waits for the record so far that follows it.
	balanceRequest wire.BalanceRequest
	// registering is closed when the latest regserv has been answered.
	registering chan struct{}
	lastReport  reportTurn

	// mu guards those below, which the expiry timer and a stopping master use too.
	mu         sync.Mutex
	challenges map[uint32]challenge
	expiry     *time.Timer
	// asked is set by the first request, and stopping once the master stops.
	asked    bool
	stopping time.Time
	// opening is the match whose start was last seen, and owed the last whose record had to be put off.
	opening opening
	owed    record.ID
}

// A batch is the work of answering the lines that arrived together. Links borrow
// one while they do that, so that an idle link holds no buffers.
type batch struct {
	now time.Time
	out []byte
}

var batches = sync.Pool{New: func() any { return new(batch) }}

func newLink(m *Master, conn net.Conn, peer netip.Addr) *link {
	if tcp, ok := conn.(*net.TCPConn); ok {
		// The defaults work too, but would probe each of many idle links every 15 seconds.
		_ = tcp.SetKeepAlivePeriod(keepAlive)
		_ = tcp.SetWriteBuffer(sendBuffer)
		conn = socket.Quiet(tcp)
	}
	l := &link{master: m, conn: conn, peer: peer, server: m.registry.Open(peer), slots: make(chan struct{}, maxJobs)}
	l.lasting, l.giveUp = context.WithCancel(context.Background())
	l.logins.size = keptLogins
	l.server.TakeNotes(l.note)
	return l
}

// serve answers the link until it ends, and returns when its jobs have been answered too.
func (l *link) serve(ctx context.Context, early []byte) {
	// A job can outlive its peer by an hour, so a stopping master must still reach the link while it ends.
	defer context.AfterFunc(ctx, l.stop)()
	defer l.end()

	lines := wire.NewReader(io.MultiReader(bytes.NewReader(early), l.conn))
	for more := true; more; {
		text, err := l.read(lines, idleTimeout)
		if errors.Is(err, os.ErrDeadlineExceeded) && l.incoming.held > 0 && ctx.Err() == nil {
			l.refuseIncoming(errSlowRecord)
			continue
		} else if err != nil {
			return
		}
		// A login grows a stack to several times what waiting needs, and most links wait
		// for minutes on end. So each burst of lines gets a goroutine that ends with it.
		more = false
		var burst sync.WaitGroup
		burst.Go(func() {
			defer l.master.survive(l.conn)
			more = l.answerBurst(ctx, lines, text)
		})
		burst.Wait()
	}
}

// answerBurst answers text and the lines that follow close behind it, and reports whether the link goes on.
func (l *link) answerBurst(ctx context.Context, lines *wire.Reader, text string) (more bool) {
	defer l.rest()
	for l.answer(ctx, text) {
		var err error
		if text, err = l.read(lines, burstGap); err != nil {
			return errors.Is(err, os.ErrDeadlineExceeded)
		}
	}
	return false
}

// read waits for lines for the given time at most.
func (l *link) read(lines *wire.Reader, patience time.Duration) (string, error) {
	l.mu.Lock()
	if !l.asked {
		patience = min(patience, firstRequestTimeout)
	}
	if l.incoming.held > 0 {
		patience = min(patience, time.Until(l.incoming.began.Add(recordReadTimeout)))
	}
	l.setDeadline(time.Now().Add(patience))
	l.mu.Unlock()

	text, err := lines.ReadLines()
	if errors.Is(err, wire.ErrLineTooLong) {
		l.master.counters.refusals.Add(1)
		l.send(wire.AppendFailReg(nil, fmt.Sprintf("a line may have up to %d KiB", wire.MaxLine>>10)))
	}
	return text, err
}

// answer handles whole lines with one write, and reports whether the link goes on.
func (l *link) answer(ctx context.Context, lines string) (more bool) {
	b := batches.Get().(*batch)
	defer batches.Put(b)
	b.now, b.out = time.Now(), b.out[:0]

	for line := range strings.Lines(lines) {
		verb, rest := wire.Cut(line)
		switch verb {
		case wire.ReqAuth:
			l.reqAuth(b, rest)
		case wire.ConfAuth:
			l.confAuth(b, rest)
		case wire.RegServ:
			l.regServ(ctx, b, rest)
		case wire.Stats:
			l.stats(b, rest)
		case wire.ReqKey:
			l.reqKey(b, rest)
		case wire.ConfKey:
			l.confKey(b, rest)
		case wire.Balance:
			l.balanceRequest, _ = wire.ParseBalance(rest) // A bad one has nobody to answer.
		case wire.List:
			l.flush(b)
			l.send(l.master.list(l.peer, func() netip.Addr { return ipOf(l.conn.LocalAddr()) }))
			return false
		case proxyVersion1, proxyVersion2:
			l.refuseProxied()
			return false
		default:
			if verb.InRecord() {
				l.recordLine(b, verb, rest)
			}
		}
	}
	l.holdIncoming(b.now)
	return l.flush(b)
}

func (l *link) regServ(ctx context.Context, b *batch, rest string) {
	port, err := wire.ParseRegServ(rest)
	if err != nil {
		b.out = wire.AppendFailReg(b.out, err.Error())
		return
	}
	if err := l.server.Claim(port); err != nil {
		b.out = wire.AppendFailReg(b.out, l.master.reason(err))
		return
	}
	l.registering = l.spawn(b, func() {
		switch err := l.server.Register(ctx); {
		case err == nil:
			l.send(wire.AppendSuccReg(nil))
		case ctx.Err() == nil: // A ping that we cut short says nothing about the server.
			l.send(wire.AppendFailReg(nil, l.master.reason(err)))
		}
	})
}

// spawn runs a job once the link has room for it, and returns a channel that is closed at its end.
func (l *link) spawn(b *batch, job func()) chan struct{} {
	l.flush(b) // So that the job's replies follow those to earlier lines.
	l.slots <- struct{}{}
	b.now = time.Now()
	done := make(chan struct{})
	l.jobs.Go(func() {
		defer func() { <-l.slots }()
		defer close(done)
		defer l.master.survive(l.conn)
		job()
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.asked = true
	return done
}

func (l *link) flush(b *batch) bool {
	out := b.out
	b.out = b.out[:0]
	return len(out) == 0 || l.send(out)
}

// send writes whole lines, from any goroutine: a net.Conn does not mix two writes.
// If that fails it closes the connection, which ends the link.
func (l *link) send(lines []byte) bool {
	err := send(l.conn, lines)
	if err != nil {
		_ = l.conn.Close()
	}
	return err == nil
}

// rest frees what an idle link does not need: a map never shrinks.
func (l *link) rest() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.challenges) == 0 {
		l.releaseChallenges()
	}
}

func (l *link) end() {
	l.mu.Lock()
	l.releaseChallenges()
	l.mu.Unlock()
	l.refuseIncoming(wire.ErrCutOff)
	l.jobs.Wait()
	l.giveUp()
	l.server.Close()
}

// stop lets the link finish what is in flight.
func (l *link) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopping = time.Now()
	l.setDeadline(l.stopping)
	time.AfterFunc(drainReports, l.giveUp)
}

// setDeadline bounds the next read, unless the master is stopping: that sets the bound. The caller holds mu.
func (l *link) setDeadline(deadline time.Time) {
	switch {
	case l.stopping.IsZero():
	case len(l.challenges) > 0:
		deadline = l.stopping.Add(drainLogins)
	default:
		deadline = l.stopping.Add(drainIdle)
	}
	_ = l.conn.SetReadDeadline(deadline) // It fails only on a closed connection, as the read then does.
}

// reason returns the words for a line that refuses something.
func (m *Master) reason(err error) string {
	switch model.CodeOf(err) {
	case model.Limited:
		m.counters.refusals.Add(1)
	case model.Internal:
		m.cfg.Logger.Error("cannot answer a request", "error", err)
	default:
	}
	return model.MessageOf(err)
}
