package master

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/internal/registry"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

// Reasons for putting a record off, which are no fault of the record's.
var (
	errNoKey      = model.Errorf(model.Forbidden, "the server has not proved its key on this link")
	errSlowRecord = model.Errorf(model.Limited, "a record must arrive within %.0f seconds", recordReadTimeout.Seconds())
)

// incoming is the record that a link is in the middle of.
type incoming struct {
	parser wire.RecordParser
	hold
	began time.Time
}

// recordLine takes one line of a record, and at its last hands the record to a job.
func (l *link) recordLine(b *batch, verb wire.Verb, rest string) {
	parsed, done := l.incoming.parser.Line(verb, rest)
	if verb == wire.Record && l.key == "" {
		l.incoming.parser.Refuse(errNoKey)
	}
	if !done {
		return
	}
	memory := l.incoming.hold
	l.incoming.hold = hold{}
	if parsed.Err == nil && !memory.grow(l, parsed.Bytes) {
		parsed.Err = errNoMemory
	}

	key, registering, arrived := l.key, l.registering, b.now
	var job func(context.Context)
	switch rec := parsed.Record; {
	case parsed.Err == nil && rec.Final:
		l.server.EndLineup(rec.ID)
		job = func(ctx context.Context) { l.answerRecord(ctx, rec, key, arrived) }
	case parsed.Err == nil:
		job = l.soFarJob(rec, key, arrived)
	default:
		l.server.EndLineup(parsed.ID)
	}
	if job == nil {
		memory.release(l)
		if !parsed.SoFar {
			b.out = l.master.appendRefusal(b.out, parsed.ID, faultOf(parsed.Err))
		}
		return
	}
	l.spawn(b, func() {
		defer memory.release(l)
		if !l.server.Registered() {
			wait(registering)
		}
		ctx, cancel := context.WithTimeout(l.lasting, answerTimeout)
		defer cancel()
		job(ctx)
	})
}

// faultOf marks an error of the parser as the record's own, unless it is the master that has cut the record short.
func faultOf(err error) error {
	if model.CodeOf(err) != model.Internal {
		return err
	}
	return invalid(err)
}

// holdIncoming accounts for the part of a record that has arrived. It is called after each read, so
// a link is at most one buffer over its limit.
func (l *link) holdIncoming(now time.Time) {
	in := &l.incoming
	if in.held == 0 {
		in.began = now
	}
	if bytes := in.parser.Held(); bytes == 0 {
		in.release(l)
	} else if !in.grow(l, bytes) {
		l.refuseIncoming(errNoMemory)
	}
}

// refuseIncoming drops the record under way. It is answered when its last line comes.
func (l *link) refuseIncoming(reason error) {
	l.incoming.parser.Refuse(reason)
	l.incoming.release(l)
}

// answerRecord stores a final record, answers it, and tells its players the result.
func (l *link) answerRecord(ctx context.Context, rec *record.Record, key model.ServerKey, arrived time.Time) {
	match, err := l.takeRecord(ctx, rec, key, arrived)
	l.mu.Lock()
	// A record that was put off may have been stored all the same, and nobody has been told then.
	news := match.Match != nil && (!match.Repeat || l.owed == rec.ID)
	if err != nil {
		l.owed = rec.ID
	} else if l.owed == rec.ID {
		l.owed = record.ID{}
	}
	l.mu.Unlock()

	if err != nil {
		l.send(l.master.appendRefusal(nil, rec.ID, err))
		return
	}
	l.master.counters.records.Add(1)
	var lines []string
	if news {
		lines = l.resultLines(ctx, match)
	}
	l.master.pacer.do(func() { l.send(appendTells(wire.AppendSuccRecord(nil, rec.ID), rec.ID, lines)) })
}

// takeRecord returns once a final record is durable. The match is zero if there was nothing to store.
func (l *link) takeRecord(ctx context.Context, rec *record.Record, key model.ServerKey, arrived time.Time) (none model.JudgedMatch, _ error) {
	m := l.master
	server, ended, err := l.checkRecord(ctx, m.limits.reports, rec, key, arrived)
	if err != nil || !judge.Worth(rec) {
		return none, err
	}
	if !m.limits.storage.exempt(server) {
		stored, err := rec.MarshalBinary()
		if err == nil {
			err = m.limits.storage.allow(server, rec.Map, len(rec.Players), len(stored), arrived)
		}
		if err != nil {
			return none, err
		}
	}
	return m.cfg.Matches.AddRecord(ctx, server.ID, ended, rec)
}

// checkRecord finds a record's server and accounts, and when its match ended.
func (l *link) checkRecord(
	ctx context.Context, rate *limit.Limiter[registry.Sender], rec *record.Record, key model.ServerKey, arrived time.Time,
) (server registry.Reporter, ended time.Time, err error) {
	if _, err = l.sender(rate, arrived); err == nil {
		err = model.CheckGame(model.Mode(rec.Mode), rec.Map)
	}
	if err == nil {
		ended, err = l.master.redeem(ctx, rec, key, arrived)
	}
	if err == nil {
		server, err = l.server.Reporting(ctx, arrived)
	}
	return server, ended, err
}

// appendRefusal refuses a record for good only if the fault is its own. After any other, the server keeps it.
func (m *Master) appendRefusal(out []byte, match record.ID, err error) []byte {
	if model.CodeOf(err) == model.Invalid {
		m.counters.failedRecords.Add(1)
		return wire.AppendFailRecord(out, match, m.reason(err))
	}
	m.counters.deferredRecords.Add(1)
	return wire.AppendRetryRecord(out, match, m.reason(err))
}
