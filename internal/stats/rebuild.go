package stats

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/summary"
)

const (
	standingsPerStep = 5000
	// pairingDays is how far back a rebuild keeps the daily cap's counts: as far as a record can be late.
	pairingDays = 8
)

// errOvertaken ends a rebuild that another process has, or that a newer change has outdated.
var errOvertaken = errors.New("the rebuild was overtaken")

// A rebuild makes a new generation of figures from all matches, and then puts it in use.
type rebuild struct {
	*Service
	generation store.Generation
	progress   func(done, total int64)
	// entered is the highest id of a match that the generation holds.
	entered int64
	// done goes from 0 to total, which is the highest id of any match.
	done, total int64
}

func (s *Service) rebuild(ctx context.Context, progress func(done, total int64)) error {
	r := &rebuild{Service: s, progress: progress}
	if err := s.step(ctx, r.claim); err != nil {
		return err
	}
	rater := newRater(nil, map[int64]int32{})
	builder := summary.NewBuilder(summary.Set{})
	if err := r.enterHistory(ctx, rater, builder); err != nil {
		return err
	}
	if err := r.saveRatings(ctx, rater); err != nil {
		return err
	}
	if err := r.saveSummaries(ctx, builder); err != nil {
		return err
	}
	return r.takeOver(ctx)
}

func (r *rebuild) claim(_ context.Context, tx *store.Tx, f *store.Figures) error {
	if !r.mayRebuild(*f) {
		return errOvertaken
	}
	// Revisions only grow, and the first generation of an empty database is 1.
	r.generation, r.total = store.Generation(tx.Revision()+1), f.LastMatch
	f.Building, f.Heartbeat, f.Progress = r.generation, r.Now().Unix(), 0
	return nil
}

// write runs one transaction, provided that this rebuild still holds the claim.
func (r *rebuild) write(ctx context.Context, work func(*store.Tx, *store.Figures) error) error {
	err := r.step(ctx, func(_ context.Context, tx *store.Tx, f *store.Figures) error {
		if f.Building != r.generation {
			return errOvertaken
		}
		err := work(tx, f)
		r.total, f.Heartbeat, f.Progress = f.LastMatch, r.Now().Unix(), r.done
		return err
	})
	if err == nil {
		r.progress(r.done, r.total)
	}
	return err
}

// enterHistory goes through the matches that there are at the start, imported ones among them, in the order of history.
func (r *rebuild) enterHistory(ctx context.Context, rater *rater, builder *summary.Builder) error {
	history, err := r.store.History(ctx)
	if err != nil || len(history) == 0 {
		return err
	}
	r.entered = slices.Max(history)
	var count int64
	return pipeline(ctx, func(ctx context.Context, send func([]model.JudgedMatch) bool) error {
		for ids := range slices.Chunk(history, matchesPerStep) {
			matches, err := r.judgeByID(ctx, r.store.Queries, ids)
			if err != nil || !send(matches) {
				return err
			}
		}
		return nil
	}, func(ctx context.Context, matches []model.JudgedMatch) error {
		if err := r.store.ApplyDecisions(ctx, matches); err != nil {
			return err
		}
		if err := rater.rateAll(ctx, r.store.Queries, matches); err != nil {
			return err
		}
		for i := range matches {
			builder.Add(&matches[i])
		}
		count += int64(len(matches))
		r.done = r.total * count / int64(len(history))
		return r.write(ctx, func(tx *store.Tx, _ *store.Figures) error { return r.saveVerdicts(ctx, tx, matches) })
	})
}

// saveVerdicts packs the matches too, since only here are imported ones in their place.
func (r *rebuild) saveVerdicts(ctx context.Context, tx *store.Tx, matches []model.JudgedMatch) error {
	if err := tx.SaveVerdicts(ctx, r.generation, matches); err != nil {
		return err
	}
	ids := make([]int64, len(matches))
	for i, m := range matches {
		ids[i] = m.ID
	}
	return tx.AddPack(ctx, r.generation, ids)
}

func (r *rebuild) saveRatings(ctx context.Context, rater *rater) error {
	for standings := range slices.Chunk(rater.changedStandings(), standingsPerStep) {
		err := r.write(ctx, func(tx *store.Tx, _ *store.Figures) error { return tx.SaveStandings(ctx, r.generation, standings) })
		if err != nil {
			return err
		}
	}
	oldest := firstPairingOf(model.DayOf(r.Now()) - pairingDays)
	maps.DeleteFunc(rater.pairings, func(pairing int64, _ int32) bool { return pairing < oldest })
	return r.write(ctx, func(tx *store.Tx, _ *store.Figures) error { return tx.SavePairings(ctx, r.generation, rater.pairings) })
}

func (r *rebuild) saveSummaries(ctx context.Context, builder *summary.Builder) error {
	return pipeline(ctx, func(_ context.Context, send func(summary.Part) bool) error {
		builder.Finish()(send)
		return nil
	}, func(ctx context.Context, part summary.Part) error {
		return r.write(ctx, func(tx *store.Tx, _ *store.Figures) error { return savePart(ctx, tx, r.generation, part) })
	})
}

// takeOver enters the matches that have arrived meanwhile. The transaction that enters the last of them puts the generation in use.
func (r *rebuild) takeOver(ctx context.Context) error {
	for inUse := false; !inUse; {
		after := r.entered
		err := r.write(ctx, func(tx *store.Tx, f *store.Figures) (err error) {
			if r.entered, err = r.enterNext(ctx, tx, r.generation, after); err != nil {
				return err
			}
			r.done = max(r.done, r.entered)
			if inUse = r.entered >= f.LastLive; inUse {
				f.Generation, f.Rules, f.Entered = r.generation, r.Rules.Version, r.entered
				f.Answered, f.Building, f.SweepAt = f.Requests, 0, r.Now().Add(keepReplaced).Unix()
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// pipeline runs produce beside consume, one item ahead. Send reports whether more is wanted.
func pipeline[T any](ctx context.Context, produce func(ctx context.Context, send func(T) bool) error, consume func(context.Context, T) error) error {
	group, running := errgroup.WithContext(ctx)
	items := make(chan T, 1)
	group.Go(func() error {
		defer close(items)
		return produce(running, func(item T) bool {
			select {
			case items <- item:
				return true
			case <-running.Done():
				return false
			}
		})
	})
	group.Go(func() error {
		for item := range items {
			if err := consume(running, item); err != nil {
				return err
			}
		}
		return running.Err()
	})
	return group.Wait()
}
