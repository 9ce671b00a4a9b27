package league

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

const loadTimeout = 2 * time.Minute

var errNoFigures = model.Errorf(model.Unavailable, "totals and ratings are being worked out after an upgrade")

// startLoad has the lists loaded afresh, unless that is under way. The load outlasts ctx.
func (l *League) startLoad(ctx context.Context) <-chan singleflight.Result {
	return l.loads.DoChan("", func() (any, error) { return nil, l.load(context.WithoutCancel(ctx)) })
}

func awaitLoad(ctx context.Context, loaded <-chan singleflight.Result) error {
	select {
	case result := <-loaded:
		return result.Err
	case <-ctx.Done():
		return &model.Error{Code: model.Unavailable, Message: "the pages are still being loaded", Cause: ctx.Err()}
	}
}

// awaitTotals returns once the snapshot has the boards of totals, as all later ones then do.
func (l *League) awaitTotals(ctx context.Context) error {
	for s := l.snapshot.Load(); s == nil || s.boards.withoutTotals; s = l.snapshot.Load() {
		if err := awaitLoad(ctx, l.startLoad(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// load reads the lists of the generation in use, and puts them in the snapshot. It needs no
// transaction: an update reads again whatever changes meanwhile.
func (l *League) load(ctx context.Context) error {
	old, today := l.snapshot.Load(), model.DayOf(l.Now())
	if old != nil && !old.needsLoad(today) { // Another load has ended since this one was asked for.
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	figures, err := l.store.Figures(ctx)
	if err != nil {
		return err
	}
	if figures.Generation == 0 {
		return errNoFigures
	}
	next := lists{generation: figures.Generation, entered: figures.Entered, careers: newCareers()}
	// The boards of totals take most of the time, and few pages need them. So a large league starts without, and then loads again.
	next.boards = boards{today: today, entered: figures.Entered, withoutTotals: old == nil && figures.Entered > quickMatches}
	group, running := errgroup.WithContext(ctx)
	putLoaded := func(in *lists) { *in = next }
	if old != nil && old.generation == next.generation && next.entered-old.entered <= quickMatches {
		putLoaded = func(in *lists) { in.boards = next.boards } // The index in use is good, and goes on growing meanwhile.
	} else {
		group.Go(func() error {
			d := newDraft()
			next.index = newMatchIndex(next.entered)
			return l.store.EachListedMatch(running, next.generation, 0, next.entered, func(m *store.ListedMatch) { next.index.add(d, m) })
		})
	}
	group.Go(func() error {
		return next.boards.readTotals(running, l.store.Queries, next.generation, newDraft(), nil)
	})
	group.Go(func() error {
		d := newDraft()
		return l.repairing(running, next.generation, func() error { return next.boards.read(running, l.store.Queries, next.generation, d, nil) })
	})
	if err := group.Wait(); err != nil {
		return err
	}
	_, err = l.update(ctx, 0, putLoaded)
	return err
}
