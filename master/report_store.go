package master

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/internal/registry"
)

// keepTrying is for a report that the database cannot take now.
var keepTrying = retry.Policy{
	Patience: reportLife, MaxPause: reportPause,
	Retryable: func(err error) bool { return model.CodeOf(err) == model.Unavailable },
}

// takeReport stores a report with the server's scoreboard. That is fetched at once,
// while it still shows this game, but the link's matches are stored in order.
func (l *link) takeReport(report model.Report, previous <-chan struct{}) error {
	m, now := l.master, time.Now()
	ctx, cancel := context.WithTimeout(l.lasting, reportLife)
	defer cancel()
	sender, err := l.sender(m.limits.reports, now)
	if err != nil {
		return err
	}
	report.EndedAt, report.Vouched, report.Earlier = now, sender.Vouched, l.server.Polls(report.Mode, report.Map)
	m.pacer.do(func() {
		ctx, cancel := context.WithTimeout(ctx, boardTimeout)
		defer cancel()
		report.Board, _ = m.network.Scoreboard(ctx, sender.Addr) // Without it the match is kept, unrated.
	})

	var memory hold
	defer memory.release(l)
	rows, polled := reportSize(report)
	if !memory.grow(l, (rows+polled)*rowBytes) {
		return errNoMemory
	}
	server, err := l.server.Reporting(ctx, now)
	if err == nil {
		report.ServerID = server.ID
		err = m.limits.storage.allow(server, report.Map, rows, polled*rowBytes, now)
	}
	if err != nil {
		return err
	}

	wait(previous)
	err = keepTrying.Do(ctx, func() error {
		if err := m.spendBoard(ctx, server, &report, now); err != nil {
			return err
		}
		_, err := m.cfg.Matches.Record(ctx, report)
		return err
	})
	if keepTrying.Retryable(err) {
		m.cfg.Logger.Error("gave up on a report, which may be lost", "server", server.ID, "error", err)
	}
	return err
}

// sender returns who is behind the link, if it may send one more report or record under that limit.
func (l *link) sender(rate *limit.Limiter[registry.Sender], now time.Time) (registry.Sender, error) {
	sender, err := l.server.Sender()
	if err == nil && !l.master.cfg.Trust.Contains(l.peer) && !rate.Allow(sender, now) {
		err = errTooOften
	}
	return sender, err
}

// reportSize returns the most rows that a report's match can have, and the number of lines in its polls.
func reportSize(report model.Report) (rows, polled int) {
	if rows = len(report.Rows); report.Board != nil {
		rows += len(report.Board.Players)
	}
	for _, board := range report.Earlier {
		polled += len(board.Players)
	}
	return rows, polled
}

// spendBoard takes the scoreboard away from a report for which it cannot vouch. Anyone at a server's
// address can read that scoreboard, so it vouches for one report, and for none from a known neighbour.
func (m *Master) spendBoard(ctx context.Context, server registry.Reporter, report *model.Report, now time.Time) error {
	if report.Vouched || report.Board == nil {
		return nil
	}
	var vouches bool
	if !server.Neighbour && report.Board.SecondsLeft == 0 {
		board := digest(report.Board.Mode, report.Board.Map, report.Board.Players)
		err := m.cfg.Store.Write(ctx, func(tx *store.Tx) (err error) {
			vouches, err = tx.SpendBoard(ctx, server.ID, board, digest(report.Mode, report.Map, report.Rows), now)
			return err
		})
		if err != nil {
			return err
		}
	}
	if !vouches {
		report.Board, report.Earlier = nil, nil
	}
	return nil
}

func digest(values ...any) int64 {
	sum := sha256.Sum256(fmt.Appendln(nil, values...))
	return int64(binary.BigEndian.Uint64(sum[:]))
}
