package ops

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// VoidMatch takes a match out of its event, and out of all totals and ratings. Those are then due to be recomputed.
func (s *Service) VoidMatch(ctx context.Context, actor Actor, id int64) error {
	return s.commit(ctx, actor, ToChooseWhatCounts, func(tx *store.Tx) (e model.LogEntry, err error) {
		if err := tx.VoidMatch(ctx, id); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventMatchVoided, MatchID: id}, tx.FollowVoid(ctx, id, true, s.cfg.Now())
	})
}

// UnvoidMatch undoes [Service.VoidMatch].
func (s *Service) UnvoidMatch(ctx context.Context, actor Actor, id int64) error {
	return s.commit(ctx, actor, ToChooseWhatCounts, func(tx *store.Tx) (e model.LogEntry, err error) {
		if err := tx.UnvoidMatch(ctx, id); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventMatchUnvoided, MatchID: id}, tx.FollowVoid(ctx, id, false, s.cfg.Now())
	})
}

// Recompute asks for all totals and ratings to be worked out again from the stored matches.
func (s *Service) Recompute(ctx context.Context, actor Actor) error {
	return s.commit(ctx, actor, ToChooseWhatCounts, func(tx *store.Tx) (model.LogEntry, error) {
		return model.LogEntry{Event: model.EventRecomputeAsked}, tx.RequestRebuild(ctx)
	})
}
