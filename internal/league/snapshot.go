package league

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
)

// quickMatches is about as many matches as can be taken in, or loaded afresh, while a visitor waits.
const quickMatches = 10_000

// A snapshot is the part of the database that lists are ordered and filtered by, as of a revision.
// Nothing in it changes once it is in use, but for the cache of careers.
type snapshot struct {
	revision int64
	// figures is the database's state at that revision. The lists may be of an older generation.
	figures store.Figures
	names
	hidden  *hiddenAccounts
	hidings hidings
	lists
}

// lists is all that a snapshot has of one generation of figures.
type lists struct {
	generation store.Generation
	// entered is the last match that index holds.
	entered int64
	index   matchIndex
	boards  boards
	careers *careers
}

// lacking returns how many of the matches up to an id the index or the boards may lack.
func (l *lists) lacking(upTo int64) int64 { return upTo - min(l.entered, l.boards.entered) }

// needsLoad reports whether the lists must be loaded afresh, which takes seconds in a large league.
func (s *snapshot) needsLoad(today model.Day) bool {
	return s.generation != s.figures.Generation || s.boards.today != today || s.boards.withoutTotals || s.lacking(s.figures.Entered) > quickMatches
}

// current returns a snapshot that has every change committed before the call. The exception is a
// large league whose lists are being loaded afresh: until they are, it goes on with the old ones.
func (l *League) current(ctx context.Context) (*snapshot, error) {
	revision, err := l.store.CurrentRevision(ctx)
	if err != nil {
		return nil, err
	}
	for {
		now := l.Now()
		s := l.snapshot.Load()
		if s != nil && (s.revision < revision || s.rereadDue(now)) {
			if s, err = l.update(ctx, revision, nil); err != nil {
				return nil, err
			}
		}
		if s != nil && !s.needsLoad(model.DayOf(now)) {
			return s, nil
		}
		loaded := l.startLoad(ctx)
		if s != nil && s.figures.Entered > quickMatches && s.generation >= s.figures.Oldest {
			return s, nil
		}
		if err := awaitLoad(ctx, loaded); err != nil {
			return nil, err
		}
	}
}

// update replaces the snapshot with one of at least a revision, and lets putLoaded, if there is one, change its lists first.
func (l *League) update(ctx context.Context, revision int64, putLoaded func(*lists)) (*snapshot, error) {
	select {
	case l.updating <- struct{}{}:
		defer func() { <-l.updating }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var s snapshot
	if old := l.snapshot.Load(); old != nil {
		if putLoaded == nil && old.revision >= revision && !old.rereadDue(l.Now()) {
			return old, nil
		}
		s = *old
	}
	if putLoaded != nil {
		putLoaded(&s.lists)
	}

	// The revision is read first, so a change that commits meanwhile is read again by the next update.
	var err error
	if s.revision, err = l.store.CurrentRevision(ctx); err != nil {
		return nil, err
	}
	if s.figures, err = l.store.Figures(ctx); err != nil {
		return nil, err
	}
	hidings, err := s.hidings.updated(ctx, l.store.Queries)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(hidings.names, s.hidings.names) {
		s.readAt = time.Time{} // for the nicknames on servers' scoreboards
	}
	s.hidings = hidings
	reread := s.rereadDue(l.Now())
	if s.names, err = s.withNewNames(ctx, l.store.Queries, s.revision, s.hidings, l.Now()); err != nil {
		return nil, err
	}
	if err := l.accounts.Refresh(ctx); err != nil {
		return nil, err
	}
	if news := s.lacking(s.figures.Entered); s.generation == s.figures.Generation && news > 0 && news <= quickMatches {
		if s.lists, err = l.withNewMatches(ctx, s.lists, s.figures.Entered); err != nil {
			return nil, err
		}
	}
	if reread || s.hidden.outdated(l.accounts) {
		s.hidden = findHidden(l.accounts)
	}
	s.hideMaps()
	l.snapshot.Store(&s)
	return &s, nil
}

// withNewMatches returns lists that have taken in the matches up to an id.
func (l *League) withNewMatches(ctx context.Context, old lists, upTo int64) (lists, error) {
	next, d := old, newDraft()
	err := l.store.EachListedMatch(ctx, old.generation, old.entered, upTo, func(m *store.ListedMatch) { next.index.add(d, m) })
	if err != nil {
		return old, err
	}
	var changed subjects
	for id := old.boards.entered + 1; id <= upTo; id++ {
		if at := next.index.position(id); at != absent {
			changed.addPlaces(&next.index.heads[at])
		}
	}
	if changed.competitors, err = l.store.CompetitorsIn(ctx, old.boards.entered, upTo); err != nil {
		return old, err
	}
	next.entered, next.boards.entered = upTo, upTo
	if err := next.boards.readTotals(ctx, l.store.Queries, old.generation, d, &changed); err != nil {
		return old, err
	}
	err = l.repairing(ctx, old.generation, func() error { return next.boards.read(ctx, l.store.Queries, old.generation, d, &changed) })
	return next, err
}

// repairing runs read, and runs it again if it meets damaged summaries that can be repaired.
// Otherwise a rebuild is on its way, and they are done without.
func (l *League) repairing(ctx context.Context, g store.Generation, read func() error) error {
	err := read()
	damage, ok := errors.AsType[*store.DamagedError](err)
	if !ok {
		return err
	}
	if repaired, err := stats.Repair(ctx, l.store, g, damage.Keys); err != nil || !repaired {
		return err
	}
	return read()
}
