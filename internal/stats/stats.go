// Package stats stores finished games, and works out the figures that follow from them.
//
// A game is stored as facts (add.go, insert.go). The same transaction then enters it (enter.go):
// package judge gives the verdict, the rater moves the ratings (rater.go), and package summary adds
// up the totals and what pages show. All of these figures depend only on the facts, their order and
// the rules, so they can be built again beside those in use (rebuild.go) when an admin changes a
// fact or a release changes a rule.
package stats

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

// countingVersion rises with each change to how ratings, totals or summaries follow from verdicts.
const countingVersion = 5

// Rules is one version of all that turns facts into figures.
type Rules struct {
	// Version only ever rises. Figures of a lower one are rebuilt, and no node touches those of a higher one.
	Version int
	Judge   func(*model.Match) model.Verdict
}

const (
	// settleEvery is how often a running service looks for figures that are out of date.
	settleEvery = 500 * time.Millisecond
	// progressEvery is how often it logs how far a rebuild has come.
	progressEvery = 5 * time.Second
)

// Service stores games and keeps the figures up to date. Several may share one database.
type Service struct {
	// Now tells the time, and Rules are this release's. Either may be replaced before the first call.
	Now   func() time.Time
	Rules Rules
	// Hooks hear of each live match, in this order. They are set before the first call.
	Hooks []Hook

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

// New returns a service. Adding a game needs [Service.Run].
func New(st *store.Store, log *slog.Logger) *Service {
	return &Service{
		Now: time.Now, Rules: Rules{Version: judge.Version + countingVersion, Judge: judge.Match},
		store: st, log: log, queue: make(chan *request, maxQueued), stopped: make(chan struct{}),
	}
}

// Run commits games and carries out rebuilds until ctx ends, and then commits what is queued.
func (s *Service) Run(ctx context.Context) error {
	var wg sync.WaitGroup
	wg.Go(func() {
		outage := retry.Outage{Logger: s.log, Began: "cannot bring totals up to date, will keep trying", Ended: "totals are up to date again"}
		progress := s.logProgress(ctx)
		retry.Every(ctx, settleEvery, outage, func(ctx context.Context) error { return s.Settle(ctx, progress) })
	})
	s.commitQueue(ctx)
	close(s.stopped)
	wg.Wait()
	return nil
}

// Stats returns the service's counters.
func (s *Service) Stats() Stats {
	return Stats{Matches: s.matches.Load(), Rows: s.rows.Load(), Commits: s.commits.Load()}
}

func (s *Service) logProgress(ctx context.Context) func(done, total int64) {
	var logged time.Time
	return func(done, total int64) {
		if now := s.Now(); now.Sub(logged).Abs() > progressEvery {
			s.log.InfoContext(ctx, "recomputing totals and ratings", "matches_done", done, "matches", total)
			logged = now
		}
	}
}
