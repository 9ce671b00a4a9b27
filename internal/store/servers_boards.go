package store

import (
	"context"
	"time"
)

// boardLife covers an intermission, during which the scoreboard changes as players leave.
const boardLife = 15 * time.Second

// SpendBoard reports whether a server's final scoreboard may vouch for a report, both given by
// their digests, and if so lets it vouch for no other on any node.
func (tx *Tx) SpendBoard(ctx context.Context, serverID, board, report int64, at time.Time) (bool, error) {
	var last struct{ Board, Report, SpentAt int64 }
	if err := tx.db(ctx).Raw("SELECT board, report, spent_at FROM spent_boards WHERE server_id = ?", serverID).Scan(&last).Error; err != nil {
		return false, failed(err)
	}
	if last.Board == board || at.Sub(fromMillis(last.SpentAt)).Abs() < boardLife {
		return last.Report == report, nil
	}
	err := tx.db(ctx).Exec("INSERT INTO spent_boards (server_id, board, report, spent_at) VALUES (?, ?, ?, ?)"+
		tx.dialect.overwrite("server_id", "board", "report", "spent_at"), serverID, board, report, toMillis(at)).Error
	return err == nil, failed(err)
}
