package store

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Arrival is when a match ended, and when it reached the master.
type Arrival struct {
	MatchID             int64
	EndedAt, ReceivedAt time.Time
}

// ArrivalsAfter returns those of the next matches after an id. Imported matches have none.
func (q Queries) ArrivalsAfter(ctx context.Context, after int64, most int) (arrivals []Arrival, err error) {
	var id, ended, received int64
	query := fmt.Sprintf("SELECT id, ended_at, received_at FROM matches%s WHERE import_id = 0 AND id > %d ORDER BY id LIMIT %d",
		q.dialect.useIndex("matches_import"), after, most)
	err = q.each(ctx, query, []any{&id, &ended, &received}, func() error {
		arrivals = append(arrivals, Arrival{id, model.UnixTime(ended), model.UnixTime(received)})
		return nil
	})
	return arrivals, err
}
