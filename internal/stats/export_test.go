package stats

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Queued returns the number of games that wait for a commit.
func (s *Service) Queued() int { return len(s.queue) }

// RateFromScratch does the rater's part of a rebuild, and stores nothing.
func RateFromScratch(ctx context.Context, q store.Queries, matches []model.JudgedMatch) error {
	return newRater(nil, map[int64]int32{}).rateAll(ctx, q, matches)
}
