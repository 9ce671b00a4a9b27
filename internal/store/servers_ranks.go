package store

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
)

// ServerRanks returns the periods in which each of these servers was ranked.
func (q Queries) ServerRanks(ctx context.Context, serverIDs []int64) (map[int64]model.Ranks, error) {
	ranks := make(map[int64]model.Ranks)
	var id int64
	return ranks, q.each(ctx, "SELECT id FROM servers WHERE ranked = 1 AND id"+in(serverIDs), []any{&id}, func() error {
		ranks[id] = model.Ranks{{}}
		return nil
	})
}
