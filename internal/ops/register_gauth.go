package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// checkGauthLeaves refuses a new name that registration keeps for someone else: its holder on the official master.
// That master knows each name in one spelling, so the usual ones are asked for. While it does not answer, no name is
// refused, or a community without it could rename nobody.
func (s *Service) checkGauthLeaves(ctx context.Context, actor Actor, name model.Name) error {
	if s.cfg.Registration == Open || s.cfg.GauthHas == nil {
		return nil
	}
	q := s.cfg.Store.Queries
	if own, err := isOwnName(ctx, q, actor.AccountID, name); own || err != nil {
		return err
	}
	// Only a rename that could succeed may cost the official master a question.
	if err := s.checkPace(ctx, q, actor, renamePace); err != nil {
		return err
	}
	if err := account.CheckNameIsFree(ctx, q, name, actor.AccountID); err != nil {
		return withReason(err, model.Conflict, NameTaken)
	}
	if err := s.checkRate(s.registrations, actor, "new names"); err != nil {
		return err
	}
	s.registrations.Allow(actor.Addr, s.cfg.Now())
	spellings := []string{name.Display, name.Key, strings.ToUpper(name.Key[:1]) + name.Key[1:]}
	slices.Sort(spellings)
	if has, _ := s.cfg.GauthHas(ctx, slices.Compact(spellings)...); has {
		return refuse(NameKept, name.Display, model.Conflict,
			"the name %s is kept for its gauth holder: if that is you, log in to the lobby, type /auth there, and try again", name.Display)
	}
	return nil
}

// isOwnName reports whether a name leads to an account already, or the account has passed gauth under it.
func isOwnName(ctx context.Context, q store.Queries, accountID int64, name model.Name) (bool, error) {
	names, err := q.NamesOf(ctx, accountID)
	if err != nil || placeOfKey(names, name.Key) >= 0 {
		return err == nil, err
	}
	return q.PassedGauthAs(ctx, accountID, name)
}
