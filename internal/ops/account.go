package ops

import (
	"context"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// ClaimDays is how long a prepared name is kept.
const ClaimDays = 30

// Claim is a name with the code that lets someone take it, or set its key.
type Claim struct{ Name, Code string }

// PrepareName keeps a free name, or an unclaimed account, for whoever brings the code. Preparing it again ends
// the earlier code. If the code goes to a visitor, forNick is their nickname, for the log. Its refusal is NameTaken.
func (s *Service) PrepareName(ctx context.Context, actor Actor, text, forNick string) (Claim, error) {
	if err := actor.may(ToManageAccounts); err != nil {
		return Claim{}, err
	}
	name, err := account.ParseName(text)
	if err != nil {
		return Claim{}, err
	}
	claim, entry := Claim{Name: name.Display, Code: secret.NewCode()}, about(model.Account{Name: name.Display}, model.EventNamePrepared)
	if forNick != "" {
		entry.Event, entry.Params = model.EventNamePreparedFor, []string{forNick}
	}
	return claim, s.commit(ctx, actor, ToManageAccounts, func(tx *store.Tx) (model.LogEntry, error) {
		return entry, s.prepare(ctx, tx, name, claim.Code)
	})
}

func (s *Service) prepare(ctx context.Context, tx *store.Tx, name model.Name, code string) error {
	if _, err := checkNameIsToBeHad(ctx, tx.Queries, name); err != nil {
		return err
	}
	claims, err := tx.ClaimsLike(ctx, name, s.cfg.Now())
	if err != nil {
		return err
	}
	for _, claim := range claims {
		if model.FoldName(claim.Name) != name.Key {
			return account.Clash("name", name.Display, claim.Name)
		}
	}
	return tx.SetClaim(ctx, name, secret.Hash(code), s.cfg.Now(), ClaimDays*24*time.Hour)
}

// AddAccount makes an account, or hands over an unclaimed one, for a key that the actor vouches for. Its refusal is NameTaken.
func (s *Service) AddAccount(ctx context.Context, actor Actor, text string, key auth.PublicKey) (made Keyed, err error) {
	if err := actor.may(ToManageAccounts); err != nil {
		return made, err
	}
	name, err := account.ParseName(text)
	if err != nil {
		return made, err
	}
	if key.IsZero() {
		return made, model.Errorf(model.Invalid, "an account needs a public key")
	}
	err = s.commit(ctx, actor, ToManageAccounts, func(tx *store.Tx) (e model.LogEntry, err error) {
		if _, err := checkNameIsToBeHad(ctx, tx.Queries, name); err != nil {
			return e, err
		}
		made, err = s.create(ctx, tx, name, key)
		return model.LogEntry{Event: model.EventAccountAdded, TargetID: made.AccountID}, err
	})
	return made, err
}

// ResetKey ends an account's key and recovery code, and returns a new code for [Service.ReplaceKey].
func (s *Service) ResetKey(ctx context.Context, actor Actor, name string) (Claim, error) {
	code := secret.NewCode()
	reset, err := s.changeAccount(ctx, actor, ToManageAccounts, name, func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		if err := tx.EndSignIns(ctx, a.ID); err != nil {
			return model.LogEntry{}, err
		}
		_, err := tx.SetKey(ctx, a.ID, "", secret.Hash(code), s.cfg.Now())
		return about(a, model.EventKeyReset), err
	})
	return Claim{Name: reset.Name, Code: code}, err
}
