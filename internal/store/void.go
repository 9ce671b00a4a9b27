package store

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
)

// VoidMatch takes a match out of all totals and ratings. It returns NotFound, or Conflict if
// the match is void already.
func (tx *Tx) VoidMatch(ctx context.Context, id int64) error {
	var match struct{ Void bool }
	if err := tx.db(ctx).Table("matches").Select("void").Where("id = ?", id).Take(&match).Error; err != nil {
		return found(err, "there is no match %d", id)
	}
	if match.Void {
		return model.Errorf(model.Conflict, "match %d is void already", id)
	}
	if err := tx.db(ctx).Table("matches").Where("id = ?", id).Update("void", true).Error; err != nil {
		return failed(err)
	}
	return tx.MarkStale(ctx)
}

// ServerHasMatches reports whether any match of the server is stored.
func (q Queries) ServerHasMatches(ctx context.Context, serverID int64) (bool, error) {
	id, err := q.number(ctx, "SELECT id FROM matches WHERE server_id = ? LIMIT 1", serverID)
	return id != 0, err
}
