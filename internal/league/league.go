// Package league answers everything that the portal's pages and API ask, one method a page.
//
// No answer reads more than a page's worth of matches. Totals and ratings come from the stored
// sheets, and what must be ordered or filtered across them all comes from a mirror in memory. Each
// answer first brings that mirror up to date, so it shows every change committed before the call.
//
// Unknown names and ids give [model.NotFound], bad parameters [model.Invalid], and a database that
// is away [model.Unavailable].
package league

import (
	"context"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// followEvery keeps the mirror close enough that no visitor waits for it to catch up.
	followEvery = 5 * time.Second
	// syncTimeout bounds an update of the mirror, which outlives the request that began it.
	syncTimeout = time.Minute
)

// League reads players, clans, matches, servers and maps. It is safe for concurrent use.
type League struct {
	store    *store.Store
	accounts *account.Directory
	// Now tells the time. It may be replaced before the first call.
	Now func() time.Time

	// mu guards mirror. It is always taken before a connection to the database.
	mu     sync.RWMutex
	mirror mirror
}

// New returns a league that loads its mirror when it is first asked, or when [League.Run] starts.
func New(st *store.Store, accounts *account.Directory) *League {
	return &League{store: st, accounts: accounts, Now: time.Now}
}

// Run keeps the mirror warm until ctx ends. Failures are left for the next answer to report.
func (l *League) Run(ctx context.Context) error {
	ticker := time.NewTicker(followEvery)
	defer ticker.Stop()
	for {
		_ = l.sync(ctx, ctx, l.Now())
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
	}
}

// Ping reports whether the database answers.
func (l *League) Ping(ctx context.Context) error { return l.store.Ping(ctx) }

// sync brings the mirror up to date. The update itself, which others wait for, runs under work.
func (l *League) sync(ctx, work context.Context, now time.Time) error {
	revision, err := l.store.CurrentRevision(ctx)
	if err != nil {
		return err
	}
	today := model.DayOf(now)
	l.mu.RLock()
	current := l.mirror.covers(revision, today)
	l.mu.RUnlock()
	if current {
		return nil
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.mirror.covers(revision, today) {
		return nil
	}
	work, cancel := context.WithTimeout(work, syncTimeout)
	defer cancel()
	return l.store.Read(work, func(q store.Queries) error { return l.mirror.update(work, q, l.accounts, today) })
}

// reading is one answer in the making: a snapshot of the database, and the mirror held still.
type reading struct {
	*mirror
	q        store.Queries
	accounts *account.Directory
	now      time.Time
	// sheets holds those that this answer has loaded, from shelf.
	sheets model.Sheets
	shelf  store.Shelf
}

func answer[T any](ctx context.Context, l *League, ask func(*reading) (T, error)) (result T, err error) {
	now := l.Now()
	if err := l.sync(ctx, context.WithoutCancel(ctx), now); err != nil {
		return result, err
	}
	l.mu.RLock()
	defer l.mu.RUnlock()
	err = l.store.Read(ctx, func(q store.Queries) (err error) {
		result, err = ask(&reading{mirror: &l.mirror, q: q, accounts: l.accounts, now: now})
		return err
	})
	return result, err
}

// load reads sheets for this answer.
func (r *reading) load(ctx context.Context, keys ...model.SheetKey) error {
	if r.sheets == nil {
		// The shelves may have been swapped since the mirror looked.
		tally, err := r.q.Tally(ctx)
		if err != nil {
			return err
		}
		r.sheets, r.shelf = make(model.Sheets, len(keys)), tally.Shelf
	}
	return r.q.LoadSheets(ctx, r.shelf, r.sheets, keys)
}

// playerCard returns a card that was loaded.
func (r *reading) playerCard(id int64) *model.Card {
	return model.SheetAt[*model.Card](r.sheets, model.PlayerCard.Of(id))
}

// loadPlayers reads the accounts and cards of players.
func (r *reading) loadPlayers(ctx context.Context, ids []int64) (map[int64]model.Account, error) {
	if err := r.load(ctx, collect(ids, model.PlayerCard.Of)...); err != nil {
		return nil, err
	}
	return r.q.AccountsByID(ctx, ids)
}

func (r *reading) playerID(name string) (int64, error) {
	entry, ok := r.accounts.Lookup(name)
	if !ok {
		return 0, model.Errorf(model.NotFound, "there is no player named %s", name)
	}
	return entry.ID, nil
}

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
