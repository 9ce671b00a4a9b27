package stats

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// commit stores a group and answers it. If a match is at fault, and not the database, it finds that
// one by halves, so that it fails alone.
func (s *Service) commit(ctx context.Context, group []*request) {
	err := s.write(ctx, group)
	if err != nil && model.CodeOf(err) != model.Unavailable && len(group) > 1 {
		s.commit(ctx, group[:len(group)/2])
		s.commit(ctx, group[len(group)/2:])
		return
	}
	if err != nil {
		s.log.ErrorContext(ctx, "reports were not stored", "reports", len(group), "error", err)
	} else {
		s.commits.Add(1)
	}
	for _, r := range group {
		if r.err = err; err == nil && r.state.Load() == taken && !r.match.Repeat {
			s.matches.Add(1)
			s.rows.Add(int64(len(r.match.Players)))
		}
		close(r.done)
	}
}

// write runs a group's transaction. A panic fails it like any other error.
func (s *Service) write(ctx context.Context, group []*request) (err error) {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic while storing a match: %v\n%s", p, debug.Stack())
		}
	}()

	var committing bool
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		var matches []*model.JudgedMatch
		for _, r := range group {
			if r.take() {
				r.match = model.JudgedMatch{Match: r.match.Match} // as it was before any earlier attempt
				matches = append(matches, &r.match)
			}
		}
		err := s.insertAndEnter(ctx, tx, matches)
		committing = err == nil
		return err
	})
	if err != nil && committing {
		return errors.Join(ErrUnsure, err)
	}
	return err
}

// insertAndEnter stores matches, and fills in what has become of each.
func (s *Service) insertAndEnter(ctx context.Context, tx *store.Tx, matches []*model.JudgedMatch) error {
	figures, err := tx.Figures(ctx)
	if err != nil {
		return err
	}
	facts := make([]*model.Match, len(matches))
	for i, m := range matches {
		facts[i] = m.Match
	}
	fresh, err := insert(ctx, tx, facts)
	if err != nil {
		return err
	}
	entered, err := s.enterFresh(ctx, tx, figures, fresh)
	if err != nil {
		return err
	}
	if err := s.runHooks(ctx, tx, figures.Generation, fresh, entered); err != nil {
		return err
	}
	next := 0
	for _, m := range matches {
		if m.Repeat = next == len(fresh) || fresh[next] != m.Match; m.Repeat {
			continue
		}
		if entered != nil {
			*m = entered[next]
		}
		next++
	}
	return nil
}

// enterFresh enters the matches that this transaction has stored, after reading figures. It leaves them to
// [Service.Settle], here or on another node, if this node may not do it or a summary must be repaired first.
func (s *Service) enterFresh(ctx context.Context, tx *store.Tx, figures store.Figures, fresh []*model.Match) ([]model.JudgedMatch, error) {
	if len(fresh) == 0 || !s.mayEnter(figures) || behind(figures) {
		return nil, nil
	}
	judged := s.judge(fresh)
	switch err := enter(ctx, tx, figures.Generation, judged); {
	case isDamage(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	figures.Entered = fresh[len(fresh)-1].ID
	return judged, tx.SaveFigures(ctx, figures)
}
