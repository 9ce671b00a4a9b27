package master

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/internal/registry"
	"github.com/sauerworld/sauerworld/master/wire"
)

// Reasons for refusing a row. Servers show them to the player.
var (
	errNotConfirmed = model.Errorf(model.Forbidden, "not authenticated on this link")
	errOtherName    = model.Errorf(model.Forbidden, "authenticated under another name")
	errBanned       = model.Errorf(model.Forbidden, "the account is banned")
	errSecondRow    = model.Errorf(model.Conflict, "the account has an earlier row in this match")
	errTooManyRows  = model.Errorf(model.Limited, "a match may have up to %d rows", model.MaxReportRows)
	errTooOften     = model.Errorf(model.Limited, "this server has sent over %d reports in an hour", reportRate.Burst)
	errTooSlow      = model.Errorf(model.Unavailable, "the database is unavailable")
)

// A row is what a stats line's row is answered with: its own error, or else the fate of the report.
type row struct {
	id  uint32
	err error
}

// stats checks a report against the link's logins as they are now, and leaves the rest to a job.
func (l *link) stats(ctx context.Context, b *batch, rest string) {
	report, rows := l.checkReport(rest)
	if len(rows) == 0 {
		return
	}
	registering, previous := l.registering, l.reporting
	l.reporting = l.spawn(b, func() {
		var err error
		if len(report.Rows) > 0 {
			if !l.server.Registered() {
				wait(registering)
			}
			// A report that has been read is finished even if the master is stopping.
			err = l.record(context.WithoutCancel(ctx), report, previous)
		}
		wait(previous)
		l.send(l.master.appendVerdicts(nil, rows, err))
	})
}

// checkReport returns a report of the rows that are good, and every row that can be answered.
func (l *link) checkReport(rest string) (report model.Report, rows []row) {
	game, parsed, gameErr := wire.ParseStats(rest)
	report.Mode, report.Map = model.Mode(game.Mode), cube.Decode([]byte(game.Map))
	gameErr = cmp.Or(invalid(gameErr), model.CheckGame(report.Mode, report.Map))
	for r, err := range parsed {
		if errors.Is(err, wire.ErrBadID) {
			continue
		}
		if err = cmp.Or(gameErr, invalid(err)); err == nil {
			err = l.addRow(&report, r)
		}
		rows = append(rows, row{r.ID, err})
	}
	return report, rows
}

func (l *link) addRow(report *model.Report, r wire.Row) error {
	accountID, confirmed := l.logins.account(r.ID)
	named, _ := l.master.cfg.Accounts.Lookup(r.Name)
	score := model.Score(r.Score)
	switch err := score.Check(); {
	case !confirmed:
		return errNotConfirmed
	case named.ID != accountID:
		return errOtherName
	case named.Banned:
		return errBanned
	case err != nil:
		return err
	case slices.ContainsFunc(report.Rows, func(other model.ReportRow) bool { return other.AccountID == accountID }):
		return errSecondRow
	case len(report.Rows) == model.MaxReportRows:
		return errTooManyRows
	}
	report.Rows = append(report.Rows, model.ReportRow{AccountID: accountID, Score: score})
	return nil
}

// record stores a report with the server's scoreboard. That is fetched at once,
// while it still shows this game, but the link's matches are stored in order.
func (l *link) record(ctx context.Context, report model.Report, previous <-chan struct{}) error {
	m, now := l.master, time.Now()
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()

	server, err := l.server.Reporting(ctx, now)
	if err != nil {
		return err
	}
	if !m.cfg.Trust.Contains(l.peer) && !m.limits.reports.Allow(reportSource{server.Addr, server.Vouched}, now) {
		return errTooOften
	}
	report.ServerID, report.Vouched = server.ID, server.Vouched

	asking, stopAsking := context.WithTimeout(ctx, boardTimeout)
	defer stopAsking()
	report.Board, _ = m.network.Scoreboard(asking, server.Addr) // Without it the match is kept, unrated.

	wait(previous)
	if _, err = m.cfg.Matches.Record(ctx, report); err != nil && ctx.Err() != nil {
		return errTooSlow
	}
	return err
}

// appendVerdicts answers each row, in order.
func (m *Master) appendVerdicts(out []byte, rows []row, reportErr error) []byte {
	var reportReason string
	if reportErr != nil {
		reportReason = m.reason(reportErr)
	}
	for _, r := range rows {
		reason := reportReason
		if r.err != nil {
			reason = m.reason(r.err)
		}
		if reason == "" {
			m.counters.rows.Add(1)
			out = wire.AppendSuccStats(out, r.id)
		} else {
			m.counters.failedRows.Add(1)
			out = wire.AppendFailStats(out, r.id, reason)
		}
	}
	return out
}

// invalid marks an error of the wire as fit to show. It passes on nil.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	return model.Errorf(model.Invalid, "%v", err)
}

// wait waits for the end of a job, if there is one.
func wait(job <-chan struct{}) {
	if job != nil {
		<-job
	}
}

// observe stores a game that is known only from the scoreboard of a server that sends no reports.
func (m *Master) observe(ctx context.Context, server registry.Reporter, board *model.Scoreboard) error {
	return m.cfg.Matches.Observe(ctx, server.ID, board)
}
