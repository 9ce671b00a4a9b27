package stats

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// Long work is cut into short transactions, so that reports are stored in between.
	matchesPerStep = store.PackSize
	// stepPause lets a writer of another process in, which SQLite does not queue.
	stepPause = 5 * time.Millisecond
	// lease is how long a rebuild may show no life before another process takes over.
	lease = 10 * time.Second
	// keepReplaced is how long a generation can still be read after the next has taken its place.
	keepReplaced = 30 * time.Second
)

// Open readies the figures of a database that has just been opened. After an upgrade that left it
// without any, it builds them, so that no page is ever served empty. It refuses figures of newer rules.
func (s *Service) Open(ctx context.Context) error {
	figures, err := s.store.Figures(ctx)
	switch {
	case err != nil:
		return err
	case figures.Rules > s.Rules.Version:
		return s.olderThan(figures.Rules)
	case figures.Generation == 0:
		return s.Settle(ctx, s.logProgress(ctx))
	}
	return nil
}

func (s *Service) olderThan(version int) error {
	return fmt.Errorf("the database has moved to version %d of the rules and this program has %d: run a newer sauerworld", version, s.Rules.Version)
}

// Settle returns once the figures reflect every match, rank and void so far, under this release's
// rules. It does what that takes, or waits for the process that is doing it. Meanwhile the old
// figures stay in use and keep taking new matches. progress may be nil.
func (s *Service) Settle(ctx context.Context, progress func(done, total int64)) error {
	if progress == nil {
		progress = func(int64, int64) {}
	}
	for {
		figures, err := s.store.Figures(ctx)
		switch {
		case err != nil:
		case figures.WantedRules < s.Rules.Version:
			err = s.step(ctx, s.announceRules)
		case s.sweepDue(figures):
			err = s.step(ctx, s.sweep)
		case s.mayRebuild(figures):
			err = s.rebuild(ctx, progress)
		case behind(figures) && s.mayEnter(figures):
			err = s.catchUp(ctx, figures.Generation)
		case !figures.Outdated():
			var done bool
			if done, err = s.tidy(ctx, figures); done {
				return nil
			}
		case s.leased(figures):
			progress(figures.Progress, figures.LastMatch)
			err = retry.Sleep(ctx, settleEvery/4)
		default:
			err = s.olderThan(figures.WantedRules)
		}
		if err != nil && !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

// behind reports whether there are live matches that the generation in use does not hold.
func behind(f store.Figures) bool { return f.Entered < f.LastLive }

// mayEnter reports whether this node may add matches to the generation in use.
func (s *Service) mayEnter(f store.Figures) bool {
	return f.Generation != 0 && f.Rules <= s.Rules.Version
}

func (s *Service) mayRebuild(f store.Figures) bool {
	return f.Outdated() && f.WantedRules == s.Rules.Version && !s.leased(f)
}

// leased reports whether a rebuild is alive. Here and for the sweep, a time far ahead is from a wrong clock, and holds nothing up.
func (s *Service) leased(f store.Figures) bool {
	return f.Building != 0 && s.Now().Sub(time.Unix(f.Heartbeat, 0)).Abs() < lease
}

func (s *Service) sweepDue(f store.Figures) bool {
	wait := time.Unix(f.SweepAt, 0).Sub(s.Now())
	return f.SweepAt != 0 && (wait <= 0 || wait > 2*keepReplaced)
}

// step runs one transaction of a longer work, which may change the state of the figures.
func (s *Service) step(ctx context.Context, work func(context.Context, *store.Tx, *store.Figures) error) error {
	err := s.store.Write(ctx, func(tx *store.Tx) error {
		figures, err := tx.Figures(ctx)
		if err != nil {
			return err
		}
		if err := work(ctx, tx, &figures); err != nil {
			return err
		}
		return tx.SaveFigures(ctx, figures)
	})
	if err != nil {
		return err
	}
	return retry.Sleep(ctx, stepPause)
}

// announceRules asks for a rebuild under this node's rules, and ends any under older ones.
func (s *Service) announceRules(_ context.Context, _ *store.Tx, f *store.Figures) error {
	switch {
	case f.WantedRules >= s.Rules.Version:
	case f.Generation != 0 && f.Entered == 0 && f.Building == 0: // there is nothing to rebuild
		f.Rules, f.WantedRules = s.Rules.Version, s.Rules.Version
	default:
		f.WantedRules, f.Requests, f.Building = s.Rules.Version, f.Requests+1, 0
	}
	return nil
}

func (s *Service) sweep(ctx context.Context, tx *store.Tx, f *store.Figures) error {
	if !s.sweepDue(*f) {
		return nil
	}
	f.Oldest = f.Generation
	done, err := tx.Sweep(ctx, *f)
	if done {
		f.SweepAt = 0
	}
	return err
}

// tidy takes one step of the work that changes no figure, or reports that none is left.
func (s *Service) tidy(ctx context.Context, f store.Figures) (done bool, err error) {
	ids, err := s.store.NextToPack(ctx, f.Generation, f.Entered)
	switch {
	case err != nil:
		return false, err
	case len(ids) > 0 && s.mayEnter(f):
		return false, s.step(ctx, s.pack)
	}
	return s.removeDroppedImports(ctx)
}

func (s *Service) pack(ctx context.Context, tx *store.Tx, f *store.Figures) error {
	ids, err := tx.NextToPack(ctx, f.Generation, f.Entered)
	if err != nil || !s.mayEnter(*f) {
		return err
	}
	return tx.AddPack(ctx, f.Generation, ids)
}

// removeDroppedImports takes one step in deleting imports that failed or were taken back, or reports that none is left.
func (s *Service) removeDroppedImports(ctx context.Context) (done bool, err error) {
	if id, err := s.store.ImportToRemove(ctx, s.Now()); err != nil || id == 0 {
		return err == nil, err
	}
	return false, s.step(ctx, func(ctx context.Context, tx *store.Tx, f *store.Figures) error {
		if f.Outdated() { // The figures in use may still hold the matches.
			return nil
		}
		return tx.RemoveSomeOfImport(ctx, s.Now())
	})
}

// catchUp enters some of the matches that were stored without being entered.
func (s *Service) catchUp(ctx context.Context, g store.Generation) error {
	err := s.step(ctx, func(ctx context.Context, tx *store.Tx, f *store.Figures) (err error) {
		if f.Generation == g {
			f.Entered, err = s.enterNext(ctx, tx, g, f.Entered)
		}
		return err
	})
	if damage, ok := errors.AsType[*store.DamagedError](err); ok {
		if repaired, failure := Repair(ctx, s.store, g, damage.Keys); failure != nil || repaired {
			return failure
		}
		return retry.Sleep(ctx, settleEvery) // for the rebuild that takes the place of a repair
	}
	return err
}

// enterNext enters the next live matches after an id, and returns the id to go on from.
func (s *Service) enterNext(ctx context.Context, tx *store.Tx, g store.Generation, after int64) (last int64, err error) {
	ids, err := tx.LiveMatchesAfter(ctx, after, matchesPerStep)
	if err != nil || len(ids) == 0 {
		return after, err
	}
	matches, err := s.judgeByID(ctx, tx.Queries, ids)
	if err != nil {
		return after, err
	}
	return ids[len(ids)-1], enter(ctx, tx, g, matches)
}
