// Package league answers everything that the portal's pages and API ask, one method a page.
//
// No answer reads more than a page's worth of matches. The numbers that it shows come from the
// database. What must be ordered or filtered across all players or matches comes from a snapshot in
// memory, which never changes: an update makes a new one, so no answer waits for another.
//
// Unknown names and ids give [model.NotFound], bad parameters [model.Invalid], and a database that
// is away [model.Unavailable].
package league

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// followEvery keeps the snapshot close enough that no visitor waits for it to catch up.
	followEvery = 2 * time.Second
	// rereadEvery is how soon a clan, map or server that was edited in SQL shows so.
	rereadEvery = time.Minute
)

// League reads players, clans, matches, servers and maps. It is safe for concurrent use.
type League struct {
	// Now tells the time. It may be replaced before the first call.
	Now func() time.Time

	store    *store.Store
	accounts *account.Directory

	// snapshot is nil until the first load. Only whoever holds the token in updating replaces it.
	snapshot atomic.Pointer[snapshot]
	updating chan struct{}
	loads    singleflight.Group

	events eventCache
}

// New returns a league that loads its snapshot when it is first asked, or when [League.Run] starts.
func New(st *store.Store, accounts *account.Directory) *League {
	return &League{Now: time.Now, store: st, accounts: accounts, updating: make(chan struct{}, 1)}
}

// Run keeps the snapshot warm until ctx ends. Failures are left for the next answer to report.
func (l *League) Run(ctx context.Context) error {
	outage := retry.Outage{Logger: slog.New(slog.DiscardHandler)}
	var warmed *careers
	retry.Every(ctx, followEvery, outage, func(ctx context.Context) error {
		s, err := l.current(ctx)
		if err != nil || s.careers == warmed || s.boards.withoutTotals {
			return err
		}
		if err := s.warmCareers(ctx, l.store.Queries); err != nil {
			return err
		}
		warmed = s.careers
		return nil
	})
	return nil
}

// Ping reports whether the database answers.
func (l *League) Ping(ctx context.Context) error { return l.store.Ping(ctx) }

// collect returns what f makes of each item.
func collect[T, U any](items []T, f func(T) U) []U {
	result := make([]U, len(items))
	for i, item := range items {
		result[i] = f(item)
	}
	return result
}

// first returns at most n of the items.
func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }
