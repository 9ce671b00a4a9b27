package ops

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// MergeAccounts makes one account part of another for good, and returns both as they were. The first one's keys then log in
// to the second, and its links lead there. It leaves its clan, and its recovery code ends. Totals and ratings are due to be recomputed.
func (s *Service) MergeAccounts(ctx context.Context, actor Actor, name, intoName string) (from, into model.Account, err error) {
	from, err = s.changeAccount(ctx, actor, ToChooseWhatCounts, name, func(tx *store.Tx, a model.Account) (e model.LogEntry, err error) {
		if into, err = tx.AccountByName(ctx, intoName); err != nil {
			return e, err
		}
		if err := checkMergeable(ctx, tx.Queries, a, into); err != nil {
			return e, err
		}
		if a.ClanID != 0 {
			if err := s.quitClan(ctx, tx, a); err != nil {
				return e, err
			}
		}
		return about(into, model.EventAccountsMerged, a.Name), tx.MergeAccounts(ctx, a.ID, into.ID, s.cfg.Now())
	})
	return from, into, err
}

func checkMergeable(ctx context.Context, q store.Queries, from, into model.Account) error {
	if from.ID == into.ID {
		return model.Errorf(model.Invalid, "name two different accounts")
	}
	for _, a := range []model.Account{from, into} {
		if a.Banned {
			return refuse(IsBanned, a.Name, model.Conflict, "%s is banned: lift the ban first, and ban the merged account again", a.Name)
		}
	}
	staff, err := q.IsStaff(ctx, from.ID)
	if staff {
		return model.Errorf(model.Conflict, "%s is one of the staff: merge the other way, or have the host demote them first", from.Name)
	}
	return err
}
