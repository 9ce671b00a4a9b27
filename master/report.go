package master

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/wire"
)

// Reasons for refusing a row. Servers show them to the player.
var (
	errNotConfirmed = model.Errorf(model.Forbidden, "not authenticated on this link")
	errOtherName    = model.Errorf(model.Forbidden, "authenticated under another name")
	errBanned       = model.Errorf(model.Forbidden, "the account is banned")
	errKeyEnded     = model.Errorf(model.Forbidden, "the account's key has been reset since this login")
	errSecondRow    = model.Errorf(model.Conflict, "the account has an earlier row in this match")
	errTooManyRows  = model.Errorf(model.Limited, "a match may have up to %d rows", model.MaxReportRows)
	errTooOften     = model.Errorf(model.Limited, "this server has sent over %d reports in an hour", reportRate.Burst)
	errNotYet       = model.Errorf(model.Unavailable, "not confirmed yet: the database is slow to answer, and the master keeps trying")
	errUnfinished   = errors.New("a report's job did not finish")
)

// A row is what a stats line's row is answered with: its own error, or else the fate of the report.
type row struct {
	id  uint32
	err error
}

// A reportTurn keeps a link's reports in order. Its channels are closed when one has
// been answered, and when the master has stopped trying to store it.
type reportTurn struct{ answered, ended chan struct{} }

// stats checks a report against the link's logins as they are now, and leaves the rest to a job.
func (l *link) stats(b *batch, rest string) {
	report, rows := l.checkReport(rest)
	if len(rows) == 0 {
		return
	}
	registering, previous, answered := l.registering, l.lastReport, make(chan struct{})
	ended := l.spawn(b, func() {
		var once sync.Once
		answer := func(err error) {
			once.Do(func() {
				defer close(answered)
				wait(previous.answered)
				if !errors.Is(err, errUnfinished) {
					l.master.pacer.do(func() { l.send(l.master.appendVerdicts(nil, rows, err)) })
				}
			})
		}
		defer answer(errUnfinished)
		defer time.AfterFunc(answerTimeout, func() { answer(errNotYet) }).Stop()

		var err error
		if len(report.Rows) > 0 {
			if !l.server.Registered() {
				wait(registering)
			}
			err = l.takeReport(report, previous.ended)
		}
		answer(err)
		wait(previous.ended)
	})
	l.lastReport = reportTurn{answered, ended}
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
	login, confirmed := l.logins.recall(r.ID)
	named, _ := l.master.cfg.Accounts.Lookup(r.Name)
	score := model.Score(r.Score)
	switch err := score.Check(); {
	case !confirmed:
		return errNotConfirmed
	case named.ID != login.account:
		return errOtherName
	case named.Banned:
		return errBanned
	case !named.HasKey(login.key):
		return errKeyEnded
	case err != nil:
		return err
	case slices.ContainsFunc(report.Rows, func(other model.ReportRow) bool { return other.AccountID == named.ID }):
		return errSecondRow
	case len(report.Rows) == model.MaxReportRows:
		return errTooManyRows
	}
	report.Rows = append(report.Rows, model.ReportRow{AccountID: named.ID, Score: score})
	return nil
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
