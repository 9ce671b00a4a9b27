package stats

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// A Hook acts on live matches in the transaction that stores them, and so exactly once for each: never
// for a repeat, an import, a backfill or a rebuild. It gets matches that do not count too, and must not
// change any. As with [store.Store.Write], it may be run again. Its error fails the report.
//
// A match whose figures must wait, as during a repair or an upgrade, comes without forecasts.
type Hook func(ctx context.Context, tx *store.Tx, matches []model.JudgedMatch) error

// runHooks tells the hooks of fresh matches. entered is nil if they could not be entered in the generation.
func (s *Service) runHooks(ctx context.Context, tx *store.Tx, g store.Generation, fresh []*model.Match, entered []model.JudgedMatch) error {
	if len(s.Hooks) == 0 || len(fresh) == 0 {
		return nil
	}
	if entered == nil {
		entered = s.judge(fresh)
		if _, err := rateAfterStored(ctx, tx.Queries, g, entered); err != nil {
			return err
		}
		for i := range entered {
			entered[i].Effect.Players, entered[i].Effect.Clans = nil, nil
		}
	}
	for _, hook := range s.Hooks {
		if err := hook(ctx, tx, entered); err != nil {
			return err
		}
	}
	return nil
}
