// Package stats turns reports into matches, and matches into totals and ratings.
//
// A report is joined to its server's scoreboard (join.go) and given a result (result.go). The
// ledger then enters it on the sheets of everyone concerned, in the transaction that stores it.
// The sheets depend on nothing but the stored matches and their order, so the same ledger can
// compute them all again (recompute.go) when an admin changes which matches count.
package stats

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/store"
)

// staleCheck is how often a running service looks for a recomputation that is due.
const staleCheck = 500 * time.Millisecond

// Service records matches. Several may share one database.
type Service struct {
	store *store.Store
	log   *slog.Logger
	queue chan *request
	// stopped is closed once Run takes no more requests.
	stopped chan struct{}

	matches, rows, commits atomic.Int64
}

// Stats counts what a service has stored since it started.
type Stats struct {
	Matches, Rows, Commits int64
}

// New returns a service. [Service.Record] and [Service.Observe] need [Service.Run].
func New(st *store.Store, log *slog.Logger) *Service {
	return &Service{store: st, log: log, queue: make(chan *request, maxQueued), stopped: make(chan struct{})}
}

// Run commits reports and carries out recomputations until ctx ends, and then commits what is queued.
func (s *Service) Run(ctx context.Context) error {
	var wg sync.WaitGroup
	wg.Go(func() { s.keepSettled(ctx) })
	s.commitQueue(ctx)
	close(s.stopped)
	wg.Wait()
	return nil
}

// Stats returns the service's counters.
func (s *Service) Stats() Stats {
	return Stats{Matches: s.matches.Load(), Rows: s.rows.Load(), Commits: s.commits.Load()}
}

func (s *Service) keepSettled(ctx context.Context) {
	var failing bool
	var reported time.Time
	for pause(ctx, staleCheck) == nil {
		err := s.Settle(ctx, func(done, total int64) {
			if time.Since(reported) > 5*time.Second {
				s.log.InfoContext(ctx, "recomputing totals and ratings", "matches_done", done, "matches", total)
				reported = time.Now()
			}
		})
		if err != nil && !failing && ctx.Err() == nil {
			s.log.WarnContext(ctx, "cannot bring totals up to date, will keep trying", "error", err)
		}
		failing = err != nil
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
