package stats

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// Each step of a recomputation is a short transaction, so that reports are stored in between.
	matchesPerStep  = 2000
	subjectsPerStep = 1000
	sheetsPerStep   = 5000
	// stepPause lets a writer of another process in, which SQLite does not queue.
	stepPause = 5 * time.Millisecond
	// lease is how long a recomputation may show no life before another process takes over.
	lease = 10 * time.Second

	recomputeGCPercent = 25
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
			r := recomputation{store: s.store, progress: progress}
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
	shelf    store.Shelf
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
	// The ledger grows with the history, and the collector would let the heap grow to twice that.
	// Its notes hold no pointers, so collecting more often costs little.
	defer debug.SetGCPercent(debug.SetGCPercent(recomputeGCPercent))
	l := newLedger()
	if err := r.enterHistory(ctx, l); err != nil {
		return err
	}
	if err := r.saveLedger(ctx, l); err != nil {
		return err
	}
	if err := r.catchUp(ctx); err != nil {
		return err
	}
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

// enterHistory enters the matches that there were at the start, reading ahead while it does.
func (r *recomputation) enterHistory(ctx context.Context, l *ledger) error {
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan batch, 2)
	total := r.total
	group.Go(func() error {
		defer close(batches)
		for after := int64(0); after < total; after += matchesPerStep {
			matches, err := r.store.MatchesAfter(ctx, after, min(matchesPerStep, total-after))
			if err != nil {
				return err
			}
			b, err := newBatch(ctx, r.store.Queries, matches)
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
			b.enter(l)
			r.done += int64(len(b.matches))
			if err := r.save(ctx, l.takeClosed()); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func (r *recomputation) saveLedger(ctx context.Context, l *ledger) error {
	for keys := range slices.Chunk(store.SortKeys(slices.Collect(maps.Keys(l.subjects))), subjectsPerStep) {
		if err := r.save(ctx, l.takeSubjects(keys)); err != nil {
			return err
		}
	}
	rest := l.takeAll()
	for keys := range slices.Chunk(store.SortKeys(slices.Collect(maps.Keys(rest))), sheetsPerStep) {
		sheets := make(model.Sheets, len(keys))
		for _, key := range keys {
			sheets[key] = rest[key]
		}
		if err := r.save(ctx, sheets); err != nil {
			return err
		}
	}
	return nil
}

func (r *recomputation) save(ctx context.Context, sheets model.Sheets) error {
	return r.step(ctx, func(tx *store.Tx, _ *store.Tally) error { return tx.SaveSheets(ctx, r.shelf, sheets) })
}

// catchUp enters the matches that have arrived meanwhile. The transaction that enters the last of them swaps the shelves.
func (r *recomputation) catchUp(ctx context.Context) error {
	for swapped := false; !swapped; {
		after := r.done
		err := r.step(ctx, func(tx *store.Tx, state *store.Tally) error {
			matches, err := tx.MatchesAfter(ctx, after, matchesPerStep/2)
			if err != nil {
				return err
			}
			r.done = after + int64(len(matches))
			if swapped = r.done == state.LastMatch; swapped {
				state.Shelf, state.Built = r.shelf, state.Wanted
			}
			return tally(ctx, tx, r.shelf, matches)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
