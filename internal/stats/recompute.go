package stats

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// Each step of a recomputation is a short transaction, so that reports are stored in between.
	matchesPerStep = 2000
	sheetsPerStep  = 2000
	// stepPause lets a writer of another process in, which SQLite does not queue.
	stepPause = 5 * time.Millisecond
	// lease is how long a recomputation may show no life before another process takes over.
	lease = 10 * time.Second
	// maxCatchUps bounds the rounds spent chasing new matches before writers are made to wait.
	maxCatchUps = 10
)

// errOvertaken ends a recomputation that another process has, or that a newer change has outdated.
var errOvertaken = errors.New("the recomputation was overtaken")

// Settle returns once totals and ratings reflect every rank, unrank and void so far. It recomputes
// them from the stored matches, or waits for the process that is doing so. Meanwhile the old ones
// stay in use and keep taking new matches. progress may be nil.
func (s *Service) Settle(ctx context.Context, progress func(done, total int64)) error {
	if progress == nil {
		progress = func(int64, int64) {}
	}
	for {
		state, err := s.store.Tally(ctx)
		switch {
		case err != nil || !state.Stale():
			return err
		case leased(state):
			progress(state.Progress, state.LastMatch)
			err = pause(ctx, staleCheck/4)
		default:
			r := recomputation{store: s.store, ledger: newLedger(), progress: progress}
			err = r.run(ctx)
		}
		if err != nil && !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

func leased(state store.Tally) bool {
	return state.Builder != 0 && time.Since(time.Unix(state.Heartbeat, 0)) < lease
}

// recomputation fills the shelf that is not in use, and then swaps the two.
type recomputation struct {
	store    *store.Store
	progress func(done, total int64)
	// ledger holds all sheets but the closed ones, which are stored as they are made.
	ledger ledger
	shelf  store.Shelf
	// claim is this recomputation's mark in the tally.
	claim int64
	// done is the last match entered, and total the last one known.
	done, total int64
}

func (r *recomputation) run(ctx context.Context) error {
	err := r.store.Write(ctx, func(tx *store.Tx) error {
		state, err := tx.Tally(ctx)
		if err != nil {
			return err
		}
		if !state.Stale() || leased(state) {
			return errOvertaken
		}
		r.claim, r.shelf, r.total = tx.Revision(), state.Shelf.Other(), state.LastMatch
		state.Builder, state.Heartbeat, state.Progress = r.claim, time.Now().Unix(), 0
		return tx.SaveTally(ctx, state)
	})
	if err != nil {
		return err
	}
	if err := r.clear(ctx, r.shelf); err != nil {
		return err
	}
	if err := r.readHistory(ctx); err != nil {
		return err
	}
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	r.ledger.sheets = nil
	return r.clear(ctx, r.shelf.Other())
}

// step runs one transaction, provided that this recomputation still holds the claim.
func (r *recomputation) step(ctx context.Context, work func(*store.Tx, *store.Tally) error) error {
	err := r.store.Write(ctx, func(tx *store.Tx) error {
		state, err := tx.Tally(ctx)
		if err != nil {
			return err
		}
		if state.Builder != r.claim {
			return errOvertaken
		}
		r.total = state.LastMatch
		if err := work(tx, &state); err != nil {
			return err
		}
		state.Heartbeat, state.Progress = time.Now().Unix(), r.done
		return tx.SaveTally(ctx, state)
	})
	if err != nil {
		return err
	}
	r.progress(r.done, r.total)
	return pause(ctx, stepPause)
}

func (r *recomputation) clear(ctx context.Context, shelf store.Shelf) (err error) {
	for empty := false; !empty && err == nil; {
		err = r.step(ctx, func(tx *store.Tx, _ *store.Tally) (err error) {
			empty, err = tx.ClearShelf(ctx, shelf)
			return err
		})
	}
	return err
}

// readHistory enters the matches that there were at the start, reading ahead while it does.
func (r *recomputation) readHistory(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan batch, 2)
	total := r.total
	group.Go(func() error {
		defer close(batches)
		for after := int64(0); after < total; after += matchesPerStep {
			b, err := readBatch(ctx, r.store.Queries, after, min(matchesPerStep, total-after))
			if err != nil {
				return err
			}
			select {
			case batches <- b:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		for b := range batches {
			r.enter(b)
			err := r.step(ctx, func(tx *store.Tx, _ *store.Tally) error {
				return tx.SaveSheets(ctx, r.shelf, r.ledger.closed, slices.Collect(maps.Keys(r.ledger.closed)))
			})
			if err != nil {
				return err
			}
			clear(r.ledger.closed)
		}
		return nil
	})
	return group.Wait()
}

// catchUp stores the sheets, enters the matches that arrived meanwhile, and repeats. The last few
// are entered in the transaction that swaps the shelves.
func (r *recomputation) catchUp(ctx context.Context) error {
	changed := slices.Collect(maps.Keys(r.ledger.sheets))
	enterNew := func(q store.Queries) error {
		b, err := readBatch(ctx, q, r.done, r.total-r.done)
		if err != nil {
			return err
		}
		r.enter(b)
		for _, m := range b.matches {
			changed = appendKeys(changed, m)
		}
		changed = slices.AppendSeq(changed, maps.Keys(r.ledger.closed))
		maps.Copy(r.ledger.sheets, r.ledger.closed)
		clear(r.ledger.closed)
		return nil
	}
	for round := 1; ; round++ {
		if err := r.save(ctx, changed); err != nil {
			return err
		}
		changed = nil
		if r.total-r.done <= matchesPerStep/4 || round == maxCatchUps {
			break
		}
		if err := enterNew(r.store.Queries); err != nil {
			return err
		}
	}
	return r.step(ctx, func(tx *store.Tx, state *store.Tally) error {
		// If this runs again, what it entered is still right, and still listed in changed.
		if err := enterNew(tx.Queries); err != nil {
			return err
		}
		state.Shelf, state.Built = r.shelf, state.Wanted
		return tx.SaveSheets(ctx, r.shelf, r.ledger.sheets, slices.Clone(changed))
	})
}

func (r *recomputation) save(ctx context.Context, keys []model.SheetKey) error {
	for chunk := range slices.Chunk(store.SortKeys(keys), sheetsPerStep) {
		err := r.step(ctx, func(tx *store.Tx, _ *store.Tally) error { return tx.SaveSheets(ctx, r.shelf, r.ledger.sheets, chunk) })
		if err != nil {
			return err
		}
	}
	return nil
}

// batch is a stretch of the history, and which of its servers are ranked.
type batch struct {
	matches []*model.Match
	ranked  map[int64]bool
}

func readBatch(ctx context.Context, q store.Queries, after, count int64) (batch, error) {
	matches, err := q.MatchesAfter(ctx, after, count)
	if err != nil {
		return batch{}, err
	}
	ranked, err := rankedServers(ctx, q, matches)
	return batch{matches, ranked}, err
}

func (r *recomputation) enter(b batch) {
	for _, m := range b.matches {
		r.ledger.enter(m, b.ranked[m.ServerID])
		r.done = m.ID
	}
}
