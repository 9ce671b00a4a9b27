package stats

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/record"
)

// In each method here, ctx bounds the wait for a transaction, and one that has begun is given ten
// seconds more. After any error but [ErrUnsure], nothing is stored.

// Record stores a stats line, and returns its match's id once that is durable. A report that was
// stored in the last five minutes is not stored again, and gets the same id.
func (s *Service) Record(ctx context.Context, report model.Report) (matchID int64, err error) {
	m, err := fromReport(report)
	if err != nil {
		return 0, err
	}
	now := s.Now()
	judged, err := s.submit(ctx, played(m, cmp.Or(report.EndedAt, now), now))
	if err != nil {
		return 0, err
	}
	return judged.ID, nil
}

// Observe stores a finished game that no report covers, as an unverified match. It does nothing
// for a game without players, or one that is stored already.
func (s *Service) Observe(ctx context.Context, serverID int64, board *model.Scoreboard) error {
	m, err := fromBoard(serverID, board)
	if m != nil {
		now := s.Now()
		_, err = s.submit(ctx, played(m, now, now))
	}
	return err
}

// AddRecord stores a final record whose accounts are filled in, and returns its match once that is
// durable. A record that the server has sent before is not stored again, and gets the stored match.
func (s *Service) AddRecord(ctx context.Context, serverID int64, endedAt time.Time, rec *record.Record) (model.JudgedMatch, error) {
	if !rec.Final {
		return model.JudgedMatch{}, model.Errorf(model.Invalid, "the match has not ended")
	}
	m, err := fromRecord(serverID, rec)
	if err != nil {
		return model.JudgedMatch{}, err
	}
	judged, err := s.submit(ctx, played(m, endedAt, s.Now()))
	if err != nil || judged.Verdict.Players != nil {
		return judged, err
	}
	err = s.store.Read(ctx, func(q store.Queries) error {
		figures, err := q.Figures(ctx)
		if err != nil {
			return err
		}
		stored, _, err := Load(ctx, q, figures.Generation, []int64{judged.ID})
		if len(stored) > 0 {
			stored[0].Repeat = judged.Repeat
			judged = stored[0]
		}
		return err
	})
	return judged, err
}

// Preview says what a record would be if its match ended now, and stores nothing. For a record so
// far, that is whether it is rated, and each player's rating and chance.
func (s *Service) Preview(ctx context.Context, serverID int64, rec *record.Record) (model.JudgedMatch, error) {
	m, err := fromRecord(serverID, rec)
	if err != nil {
		return model.JudgedMatch{}, err
	}
	now := s.Now()
	matches := []*model.Match{played(m, now, now)}
	var judged []model.JudgedMatch
	err = s.store.Read(ctx, func(q store.Queries) error {
		figures, err := q.Figures(ctx)
		if err != nil {
			return err
		}
		if err := setClans(ctx, q, matches); err != nil {
			return err
		}
		judged = s.judge(matches)
		_, err = rateAfterStored(ctx, q, figures.Generation, judged)
		return err
	})
	if err != nil {
		return model.JudgedMatch{}, err
	}
	return judged[0], nil
}

// Past is a game from before now: a Record, a report, or only the Board of one if it has no Rows.
type Past struct {
	model.Report
	// Record, if set, leaves the report nothing to say but the server and the time.
	Record *record.Record
}

// Backfill stores games, oldest first, as if each had arrived when it ended. It leaves their totals
// and ratings to [Service.Settle], which is quicker for many.
func (s *Service) Backfill(ctx context.Context, games []Past) error {
	matches := make([]*model.Match, 0, len(games))
	for _, game := range games {
		m, err := game.match()
		if err != nil {
			return err
		}
		if m != nil {
			matches = append(matches, played(m, game.EndedAt, game.EndedAt))
		}
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		if _, err := insert(ctx, tx, matches); err != nil {
			return err
		}
		return tx.RequestRebuild(ctx)
	})
}

func (p *Past) match() (*model.Match, error) {
	switch {
	case p.Record != nil:
		return fromRecord(p.ServerID, p.Record)
	case len(p.Rows) == 0 && p.Board != nil:
		return fromBoard(p.ServerID, p.Board)
	}
	return fromReport(p.Report)
}

// played gives a match its two times, as the database will keep them.
func played(m *model.Match, endedAt, receivedAt time.Time) *model.Match {
	m.EndedAt, m.ReceivedAt = model.UnixTime(min(endedAt.Unix(), receivedAt.Unix())), model.UnixTime(receivedAt.Unix())
	return m
}

func fromReport(report model.Report) (*model.Match, error) {
	if err := model.CheckGame(report.Mode, report.Map); err != nil {
		return nil, err
	}
	if n := len(report.Rows); n == 0 || n > model.MaxReportRows {
		return nil, model.Errorf(model.Invalid, "a report has 1 to %d rows", model.MaxReportRows)
	}
	for i, row := range report.Rows {
		if err := row.Check(); err != nil {
			return nil, err
		}
		if row.AccountID <= 0 || slices.ContainsFunc(report.Rows[:i], func(r model.ReportRow) bool { return r.AccountID == row.AccountID }) {
			return nil, model.Errorf(model.Invalid, "each row of a report needs an account of its own")
		}
	}
	m := judge.FromReport(report)
	m.Digest = scoresDigest(m, report.Rows) // not what the scoreboard adds, which is gone by the time of a repeat
	return m, nil
}

// fromBoard makes the match of a scoreboard, or nil if nobody played.
func fromBoard(serverID int64, board *model.Scoreboard) (*model.Match, error) {
	if err := model.CheckGame(board.Mode, board.Map); err != nil {
		return nil, err
	}
	m := judge.FromBoard(serverID, board)
	if !slices.ContainsFunc(m.Players, func(p model.Participant) bool { return !p.Bot && p.Score != model.Score{} }) {
		return nil, nil
	}
	rows := make([]model.ReportRow, len(m.Players))
	for i, p := range m.Players {
		rows[i].Score = p.Score
	}
	m.Digest = scoresDigest(m, rows)
	return m, nil
}

func fromRecord(serverID int64, rec *record.Record) (*model.Match, error) {
	if err := model.CheckGame(model.Mode(rec.Mode), rec.Map); err != nil {
		return nil, err
	}
	m := judge.FromRecord(rec)
	m.ServerID, m.Vouched = serverID, true
	m.Digest = digest(rec.ID[:])
	return m, nil
}

// scoresDigest is the same for the same game, whatever the order of its rows.
func scoresDigest(m *model.Match, rows []model.ReportRow) (sum int64) {
	head := append(binary.AppendVarint(binary.AppendVarint(nil, m.ServerID), int64(m.Mode)), m.Map+"\x00"...)
	for _, row := range rows {
		text := binary.AppendVarint(head, row.AccountID)
		for _, n := range [...]int{row.Frags, row.Deaths, row.Damage, row.ShotDamage, row.Flags} {
			text = binary.AppendVarint(text, int64(n))
		}
		sum += digest(text)
	}
	return sum
}

func digest(text []byte) int64 {
	hash := sha256.Sum256(text)
	return int64(binary.BigEndian.Uint64(hash[:]))
}
