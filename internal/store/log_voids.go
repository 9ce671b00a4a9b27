package store

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// VoidChanges returns when each of some matches was last voided or made to count again, if it ever was.
func (q Queries) VoidChanges(ctx context.Context, matchIDs []int64) (map[int64]time.Time, error) {
	changes := map[int64]time.Time{}
	var id, at int64
	query := fmt.Sprintf("SELECT match_id, logged_at FROM log_entries WHERE kind = '%s' AND event IN ('%s', '%s') AND match_id%s ORDER BY id",
		model.LogAdmin, model.EventMatchVoided, model.EventMatchUnvoided, in(matchIDs))
	err := q.each(ctx, query, []any{&id, &at}, func() error {
		changes[id] = model.UnixTime(at)
		return nil
	})
	return changes, err
}
