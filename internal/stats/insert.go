package stats

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// repeatWindow is how long the same report means the same game.
	repeatWindow = 5 * time.Minute
	// reportWindow is how long after its report a game may still be noticed on the info port.
	reportWindow = time.Minute
)

// Past is a game from before now: a report, or only the Board of one if it has no Rows.
type Past struct {
	EndedAt time.Time
	model.Report
}

// Backfill appends games to the history, oldest first, by the same rules as [Service.Record].
// It leaves their totals and ratings to [Service.Settle], which is quicker for many.
func (s *Service) Backfill(ctx context.Context, games []Past) error {
	matches := make([]*model.Match, 0, len(games))
	for _, game := range games {
		m, err := prepare(game.Report, game.EndedAt)
		if len(game.Rows) == 0 && game.Board != nil {
			m, err = prepareObserved(game.ServerID, game.Board, game.EndedAt)
		}
		if err != nil {
			return err
		}
		if m != nil {
			matches = append(matches, m)
		}
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		if _, err := insert(ctx, tx, matches); err != nil {
			return err
		}
		return tx.RequestRebuild(ctx)
	})
}

// prepare checks a report and makes its match.
func prepare(report model.Report, now time.Time) (*model.Match, error) {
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
	m := fromReport(report)
	m.EndedAt, m.Digest = now, digest(m, reported(report.Rows))
	return m, nil
}

// prepareObserved makes the match of a scoreboard, or nil if nobody played.
func prepareObserved(serverID int64, board *model.Scoreboard, now time.Time) (*model.Match, error) {
	if err := model.CheckGame(board.Mode, board.Map); err != nil {
		return nil, err
	}
	m := fromBoard(serverID, board)
	if !slices.ContainsFunc(m.Players, func(p model.Participant) bool { return !p.Bot && p.Score != model.Score{} }) {
		return nil, nil
	}
	m.EndedAt, m.Digest = now, digest(m, m.Players)
	return m, nil
}

// digest is the same for the same game, whatever the order of its players. It leaves out what the
// scoreboard adds to a report, which is gone by the time of a repeat.
func digest(m *model.Match, players []model.Participant) int64 {
	var sum uint64
	head := append(binary.AppendVarint(binary.AppendVarint(nil, m.ServerID), int64(m.Mode)), m.Map+"\x00"...)
	for _, p := range players {
		text := binary.AppendVarint(head, p.AccountID)
		for _, n := range [...]int{p.Frags, p.Deaths, p.Damage, p.ShotDamage, p.Flags} {
			text = binary.AppendVarint(text, int64(n))
		}
		hash := sha256.Sum256(text)
		sum += binary.BigEndian.Uint64(hash[:])
	}
	return int64(sum)
}

// insert stores those of matches that are not repeats, and returns them. All get their ID.
func insert(ctx context.Context, tx *store.Tx, matches []*model.Match) ([]*model.Match, error) {
	digests := make([]int64, len(matches))
	for i, m := range matches {
		digests[i] = m.Digest
	}
	latest, err := tx.LatestByDigest(ctx, digests)
	if err != nil {
		return nil, err
	}

	var fresh []*model.Match
	originals := make(map[*model.Match]*model.Match)
	for _, m := range matches {
		original := latest[m.Digest]
		if original != nil && m.EndedAt.Sub(original.EndedAt) > repeatWindow {
			original = nil
		}
		if original == nil && m.Evidence == model.BoardOnly {
			if original, err = reportOf(ctx, tx, m, fresh); err != nil {
				return nil, err
			}
		}
		if original != nil {
			originals[m] = original
		} else {
			latest[m.Digest], fresh = m, append(fresh, m)
		}
	}

	if err := setClans(ctx, tx, fresh); err != nil {
		return nil, err
	}
	if err := tx.InsertMatches(ctx, fresh); err != nil {
		return nil, err
	}
	for repeat, original := range originals {
		repeat.ID = original.ID
	}
	return fresh, nil
}

// reportOf returns the reported match of a game that was seen on the info port, or nil.
func reportOf(ctx context.Context, tx *store.Tx, seen *model.Match, pending []*model.Match) (*model.Match, error) {
	since := seen.EndedAt.Add(-reportWindow)
	stored, err := tx.LatestOfServer(ctx, seen.ServerID)
	if err != nil {
		return nil, err
	}
	for _, m := range append(stored, pending...) {
		if m.ServerID == seen.ServerID && m.Evidence != model.BoardOnly && m.Mode == seen.Mode && m.Map == seen.Map && !m.EndedAt.Before(since) {
			return m, nil
		}
	}
	return nil, nil
}

// setClans gives each account the clan that it is in now, and with that each match its ladders.
func setClans(ctx context.Context, tx *store.Tx, matches []*model.Match) error {
	var accounts []int64
	for _, m := range matches {
		for i := range m.Players {
			accounts = append(accounts, m.Players[i].AccountID)
		}
	}
	clanOf, err := tx.ClansOf(ctx, accounts)
	if err != nil {
		return err
	}
	for _, m := range matches {
		for i := range m.Players {
			m.Players[i].ClanID = clanOf[m.Players[i].AccountID]
		}
		classify(m)
	}
	return nil
}
